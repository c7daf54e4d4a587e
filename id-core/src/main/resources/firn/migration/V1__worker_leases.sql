-- The lease tables. Safe to run twice. For another firn.schema, replace the schema name throughout.

DO $$ BEGIN PERFORM pg_advisory_xact_lock(1718186606); END $$;

-- CREATE SCHEMA IF NOT EXISTS would need the right to create one even when it exists.
DO $$
BEGIN
    IF to_regnamespace('firn_ids') IS NULL THEN
        CREATE SCHEMA firn_ids;
    END IF;
END
$$;

-- One row: the layout that every generator on this table shares, and the state of the failover guard.
CREATE TABLE IF NOT EXISTS firn_ids.layout (
    only_row               boolean     PRIMARY KEY DEFAULT true CHECK (only_row),
    epoch_ms               bigint      NOT NULL,
    tick_ms                bigint      NOT NULL,
    timestamp_bits         integer     NOT NULL,
    datacenter_bits        integer     NOT NULL,
    worker_bits            integer     NOT NULL,
    sequence_bits          integer     NOT NULL,
    -- The extremes among the generators that have used this table.
    longest_lease_ms       bigint      NOT NULL,
    shortest_quarantine_ms bigint      NOT NULL,
    -- The stamp of the database's history. Another stamp, or fewer rows, means that commits may be forgotten.
    timeline               text,
    server_started         timestamptz NOT NULL,
    filenode               bigint      NOT NULL,
    worker_rows            integer     NOT NULL DEFAULT 0,
    restamped_us           bigint      NOT NULL DEFAULT 0,
    -- Every new lease mints only after this Unix time.
    not_before_ms          bigint      NOT NULL DEFAULT 0
);

-- Half-empty pages and no index on what changes keep renewals in place.
CREATE TABLE IF NOT EXISTS firn_ids.worker_leases (
    -- The datacenter and worker fields together.
    worker_id     integer PRIMARY KEY,
    holder        text,
    expires_at    timestamptz,
    -- The mark: no ID of this worker is dated after this Unix time. Lowering it, or deleting the row, risks duplicates.
    last_seen_ms  bigint  NOT NULL DEFAULT 0,
    quarantine_ms bigint  NOT NULL DEFAULT 0
) WITH (fillfactor = 50);
