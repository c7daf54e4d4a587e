-- All that Firn stores: three tables, seven sequences, and one function that holds constants.
--
-- The files V9_01 to V9_17 are the whole of today's schema. Run them in order, each in a transaction. They fill an empty
-- database, upgrade an older schema, and are safe to run again. For another firn.schema, replace the schema name throughout.
-- A function whose name begins with an underscore is internal, and may change in any release. Those in PL/pgSQL fix their
-- search path even if they run with the caller's rights, because a session resolves their types once, for its first caller.

DO $$ BEGIN PERFORM pg_advisory_xact_lock(1718186606); END $$;

-- CREATE SCHEMA IF NOT EXISTS would need the right to create one even when it exists.
DO $$
BEGIN
    IF to_regnamespace('firn_ids') IS NULL THEN
        CREATE SCHEMA firn_ids;
    END IF;
END
$$;

-- One row: the layout that every generator on this schema shares, and the state of the failover guard.
CREATE TABLE IF NOT EXISTS firn_ids.layout (
    only_row               boolean     PRIMARY KEY DEFAULT true CHECK (only_row),
    epoch_ms               bigint      NOT NULL,
    tick_ms                bigint      NOT NULL,
    timestamp_bits         integer     NOT NULL,
    datacenter_bits        integer     NOT NULL,
    worker_bits            integer     NOT NULL,
    sequence_bits          integer     NOT NULL,
    -- The extremes among the generators that have used this schema.
    longest_lease_ms       bigint      NOT NULL,
    shortest_quarantine_ms bigint      NOT NULL,
    -- The server and the storage of worker_leases, as they were at the first lease or the last loss.
    timeline               text,
    server_started         timestamptz NOT NULL,
    filenode               bigint      NOT NULL,
    worker_rows            integer     NOT NULL DEFAULT 0,
    -- When the last loss was recorded, in Unix microseconds.
    restamped_us           bigint      NOT NULL DEFAULT 0,
    -- All time that is granted from now on lies after this Unix time.
    not_before_ms          bigint      NOT NULL DEFAULT 0
);

-- Generators lock layout first, and do not wait for worker_leases. Taking the same order makes them queue instead of fail.
DO $$ BEGIN LOCK firn_ids.layout IN SHARE ROW EXCLUSIVE MODE; END $$;

-- Half-empty pages, and no index on the columns that a renewal changes, keep renewals HOT updates.
CREATE TABLE IF NOT EXISTS firn_ids.worker_leases (
    -- The datacenter and worker fields together.
    worker_id     integer PRIMARY KEY,
    holder        text,
    expires_at    timestamptz,
    -- The high-water mark: no ID of this worker is dated after this Unix time.
    last_seen_ms  bigint  NOT NULL DEFAULT 0,
    -- How long after its expiry the worker is still kept for its holder.
    quarantine_ms bigint  NOT NULL DEFAULT 0
) WITH (fillfactor = 50);

-- Serves the count of held workers. Without the expression, a planner that has no statistics would prefer the primary key.
CREATE INDEX IF NOT EXISTS worker_leases_held ON firn_ids.worker_leases ((worker_id + 0)) WHERE holder IS NOT NULL;

CREATE TABLE IF NOT EXISTS firn_ids.lease_history (
    worker_id integer     NOT NULL,
    holder    text        NOT NULL,
    -- The dates of the holder's IDs. The end is NULL while the lease is on.
    ids_after timestamptz NOT NULL,
    ids_until timestamptz,
    began_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    ended_at  timestamptz,
    -- released, expired, or loss. A lease that survives a loss goes on in a new entry.
    ending    text,
    -- A hash of the database and server that wrote the entry.
    place     bigint      NOT NULL,
    PRIMARY KEY (worker_id, ids_after, began_at)
);

CREATE INDEX IF NOT EXISTS lease_history_ended ON firn_ids.lease_history (ended_at);

-- All but mint_counter are registers: they hold one number, which changes without DDL and survives emptied tables.
-- V9_04 explains the first two, and V9_06 the rest.
CREATE SEQUENCE IF NOT EXISTS firn_ids.guard_seal MINVALUE -9223372036854775808 START 0;
CREATE SEQUENCE IF NOT EXISTS firn_ids.guard_ceiling MINVALUE -9223372036854775808 START 0;
-- This comes before the counter, also by name. So a script or a restore that sets them all closes the window first.
CREATE SEQUENCE IF NOT EXISTS firn_ids.mint_active_window MINVALUE -9223372036854775808 START 0;
CREATE SEQUENCE IF NOT EXISTS firn_ids.mint_counter CACHE 1;
CREATE SEQUENCE IF NOT EXISTS firn_ids.mint_shift MINVALUE -9223372036854775807;
CREATE SEQUENCE IF NOT EXISTS firn_ids.mint_clock MINVALUE 0;
CREATE SEQUENCE IF NOT EXISTS firn_ids.mint_history MINVALUE -9223372036854775808;

-- The constants are written into the body of constants(). So the planner folds them, no data cleaner reaches them, and a
-- dump of the schema alone has them. Changing them is DDL, which only a start or an operator does.
DO $$
DECLARE
    kept jsonb := '{}';
    field text;
BEGIN
    IF to_regprocedure('firn_ids.constants()') IS NULL THEN
        CREATE TYPE firn_ids.constant_values AS ();
    ELSE
        kept := to_jsonb(firn_ids.constants());
    END IF;
    FOREACH field IN ARRAY ARRAY[
        -- The layout.
        'epoch_ms bigint', 'tick_ms bigint',
        'timestamp_bits integer', 'datacenter_bits integer', 'worker_bits integer', 'sequence_bits integer',
        -- No minted ID is dated earlier. NULL if that is not known.
        'first_lease_ms bigint',
        -- What this database mints as in SQL: its name among the leases, its worker_id, and the mark that it found there.
        'holder text', 'worker integer', 'mark_ms bigint',
        -- Set only if the leases are in another database: the identity of this one.
        'home text',
        -- How the worker for SQL was chosen. V9_10 explains these.
        'chosen_in text', 'chosen_from int4range', 'ranges_left int4multirange', 'addresses integer[]', 'server_started_us bigint',
        -- When mark_ms was set.
        'marked_at_ms bigint',
        -- NULL until the first generator has started.
        'longest_lease_ms bigint',
        -- The rows of the view reserved_workers.
        'reservations jsonb',
        -- What limit_workers has set, or NULL.
        'worker_limit int4range']
    LOOP
        IF NOT kept ? split_part(field, ' ', 1) THEN
            EXECUTE 'ALTER TYPE firn_ids.constant_values ADD ATTRIBUTE ' || field;
        END IF;
    END LOOP;
    EXECUTE format('CREATE OR REPLACE FUNCTION firn_ids.constants() RETURNS firn_ids.constant_values LANGUAGE sql IMMUTABLE PARALLEL SAFE AS %L',
                   format('SELECT %L::firn_ids.constant_values', jsonb_populate_record(NULL::firn_ids.constant_values, kept)));
END
$$;

-- Replacing a view would wait for its readers, so these are only created.
DO $$
BEGIN
    IF to_regclass('firn_ids.lease_states') IS NULL THEN
        CREATE VIEW firn_ids.lease_states AS
        SELECT worker_id,
               worker_id >> worker_bits AS datacenter,
               worker_id & ((1 << worker_bits) - 1) AS worker,
               CASE
                   WHEN holder IS NULL OR expires_at < statement_timestamp() - quarantine_ms * interval '1 ms' THEN 'free'
                   WHEN expires_at <= statement_timestamp() THEN 'quarantined'
                   ELSE 'held'
               END AS state,
               holder,
               expires_at,
               last_seen_ms
        FROM firn_ids.worker_leases, firn_ids.layout;
    END IF;
    -- Only ever locked. Unlike an advisory lock, that takes a right, so no stranger can hold up renewals.
    IF to_regclass('firn_ids.guard_lock') IS NULL THEN
        CREATE VIEW firn_ids.guard_lock AS SELECT;
    END IF;
    IF to_regclass('firn_ids.reserved_workers') IS NULL THEN
        CREATE VIEW firn_ids.reserved_workers AS
        SELECT * FROM jsonb_to_recordset((firn_ids.constants()).reservations) AS r (worker_id integer, holder text, last_seen_ms bigint);
    END IF;
END
$$;

GRANT EXECUTE ON FUNCTION firn_ids.constants TO PUBLIC;
GRANT SELECT ON firn_ids.reserved_workers TO PUBLIC;
