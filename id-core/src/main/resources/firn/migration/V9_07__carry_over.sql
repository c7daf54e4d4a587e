-- Moves what schemas 1 to 8 stored into today's form. On a new schema it does nothing, and it defines nothing that lasts.
-- Whatever cannot be read or trusted is left unsealed, and so counts as a loss.

DO $$ BEGIN PERFORM pg_advisory_xact_lock(1718186606); END $$;

-- Minting in SQL. The old protocol had no windows, and its last position was the counter plus the shift.
DO $$
DECLARE
    c         firn_ids.constant_values;
    recorded  bigint;
    last_tick bigint;
BEGIN
    IF to_regproc('firn_ids.guard_history') IS NULL THEN
        RETURN;
    END IF;
    c := firn_ids._lock_constants();
    -- Waits for the transactions that have minted, and keeps new ones out.
    ALTER SEQUENCE firn_ids.mint_shift OWNED BY NONE;
    recorded := pg_sequence_last_value('firn_ids.mint_history');
    last_tick := (pg_sequence_last_value('firn_ids.mint_shift') + coalesce(pg_sequence_last_value('firn_ids.mint_counter'), 0)) >> c.sequence_bits;
    IF c.worker IS NOT NULL AND last_tick IS NOT NULL THEN
        IF (firn_ids.whereabouts()).history IN (recorded, recorded >> 32 << 32) OR firn_ids._windows_hold() THEN
            -- These two do not roll back. If this file fails, the old protocol goes on and finds a loss.
            PERFORM firn_ids._set_window(c, last_tick, true), setval('firn_ids.mint_history', (firn_ids._history()).token);
        ELSE
            PERFORM setval('firn_ids.mint_active_window', last_tick << 10);
        END IF;
    END IF;
    -- A server that has been through a recovery since it last minted may be a physical copy, so no address is taken for its own.
    IF c.home IS NOT NULL AND c.addresses IS NULL AND NOT firn_ids._windows_hold() THEN
        c.addresses := '{}';
        c.server_started_us := 0;
    END IF;
    IF c.worker IS NOT NULL AND c.marked_at_ms IS NULL THEN
        c.marked_at_ms := firn_ids._marked_at(c.mark_ms, (SELECT longest_lease_ms FROM firn_ids.layout));
    END IF;
    PERFORM firn_ids._set_constants(c);
    -- Calls that are waiting for the lock go on in the old next_id(). These make it take its ID from a window. V9_17 drops them.
    DROP FUNCTION firn_ids.guard_history;
    CREATE OR REPLACE FUNCTION firn_ids.pass_name(c firn_ids.constant_values, counter regclass) RETURNS text
    LANGUAGE sql IMMUTABLE AS 'SELECT NULL::text';
    CREATE OR REPLACE FUNCTION firn_ids.take_places(wanted bigint, OUT low bigint, OUT high bigint, OUT counted bigint)
    LANGUAGE sql AS 'SELECT NULL::bigint, NULL::bigint, firn_ids._take_position()';
END
$$;

-- The reservations were in the body of a view, and what the guard remembered was in the comment of remember().
DO $$
DECLARE
    c        firn_ids.constant_values := firn_ids._lock_constants();
    here     record := firn_ids._history();
    leases   oid := 'firn_ids.worker_leases'::regclass;
    place    text := concat_ws('/', (SELECT oid FROM pg_database WHERE datname = current_database()), leases, current_setting('neon.timeline_id', true));
    remember oid := to_regproc('firn_ids.remember');
    version  integer := 0;
    memory   record;
    l        record;
    unused   boolean;
    trusted  boolean;
BEGIN
    LOCK firn_ids.layout IN EXCLUSIVE MODE;
    LOCK firn_ids.worker_leases IN SHARE ROW EXCLUSIVE MODE;
    SELECT * INTO l FROM firn_ids.layout;
    IF to_regproc('firn_ids.schema_version') IS NOT NULL THEN
        version := firn_ids.schema_version();
    END IF;
    BEGIN
        SELECT * INTO memory FROM jsonb_to_record(obj_description(remember, 'pg_proc')::jsonb)
            AS m (place text, unused text, restamped_us bigint, longest_lease_ms bigint, tracked_ms bigint);
    EXCEPTION WHEN data_exception THEN
        SELECT NULL::text AS place, NULL::text AS unused, 0 AS restamped_us, 0 AS longest_lease_ms, 0 AS tracked_ms INTO memory;
    END;

    IF pg_get_viewdef('firn_ids.reserved_workers'::regclass) NOT LIKE '%constants()%' THEN
        c.reservations := (SELECT jsonb_agg(r) FROM (
            TABLE firn_ids.reserved_workers UNION ALL
            SELECT * FROM jsonb_to_recordset(c.reservations) AS r (worker_id integer, holder text, last_seen_ms bigint)
            WHERE worker_id NOT IN (SELECT worker_id FROM firn_ids.reserved_workers)) r);
        CREATE OR REPLACE VIEW firn_ids.reserved_workers AS
        SELECT * FROM jsonb_to_recordset((firn_ids.constants()).reservations) AS r (worker_id integer, holder text, last_seen_ms bigint);
    END IF;
    IF c.worker IS NOT NULL AND c.chosen_in IS NULL THEN
        c.chosen_in := coalesce(c.home, CASE WHEN memory.place <> place THEN memory.place ELSE here.home END);
    END IF;

    unused := l.only_row IS NULL AND CASE WHEN remember IS NULL THEN pg_relation_filenode(leases) = leases AND pg_relation_size(leases) = 0
                                          ELSE memory.unused = (SELECT xmin::text FROM pg_type WHERE typrelid = leases) END;
    IF version < 9 AND c.longest_lease_ms IS NULL AND unused IS NOT TRUE THEN
        -- A database whose leases are elsewhere has had none of its own.
        c.longest_lease_ms := coalesce(nullif(greatest(l.longest_lease_ms, memory.longest_lease_ms), 0), CASE WHEN c.home IS NULL THEN 30000 END);
        trusted := l.timeline IS NOT DISTINCT FROM here.timeline AND (l.timeline IS NOT NULL OR l.server_started = pg_postmaster_start_time())
            AND l.filenode = pg_relation_filenode(leases)::bigint AND l.worker_rows = (SELECT count(*) FROM firn_ids.worker_leases)
            AND (remember IS NULL OR memory.place = place AND coalesce(memory.restamped_us, l.restamped_us) = l.restamped_us);
    END IF;
    PERFORM firn_ids._set_constants(c);
    IF trusted THEN
        PERFORM firn_ids._stamp();
    END IF;

    -- These would go on writing to the old places.
    DROP TRIGGER IF EXISTS remember_older_lease ON firn_ids.worker_leases;
    DROP TRIGGER IF EXISTS follow_layout ON firn_ids.layout;
    DROP TRIGGER IF EXISTS refuse_stray_leases ON firn_ids.layout;
    DROP FUNCTION IF EXISTS firn_ids.remember, firn_ids.list_reservation, firn_ids.set_constants;
END
$$;
