-- Limiting a lease database to a range of workers, so that another lease database can have the rest.
--
-- The limit is one of the constants. Generators read it with the guard, and leave a worker outside it at their next renewal.
-- _mint_as refuses such a worker for SQL.

DO $$ BEGIN PERFORM pg_advisory_xact_lock(1718186606); END $$;

CREATE OR REPLACE FUNCTION firn_ids.limit_workers(first integer, last integer) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    old     firn_ids.constant_values := firn_ids._with_layout(firn_ids._lock_constants());
    c       firn_ids.constant_values := old;
    most    integer := (1 << (c.datacenter_bits + c.worker_bits)) - 1;
    for_sql int4range;
    outside text;
BEGIN
    IF (first BETWEEN 0 AND last AND last <= most) IS NOT TRUE THEN
        RAISE 'The workers % to % are no range within 0 to %', first, last, most USING ERRCODE = 'invalid_parameter_value',
            HINT = 'Name the first and the last worker_id, which is datacenter and worker together.';
    ELSIF c.home IS NOT NULL AND c.worker IS NOT NULL THEN
        RAISE 'This database''s leases are in another' USING ERRCODE = 'object_not_in_prerequisite_state',
            HINT = 'Call limit_workers there. To keep leases here instead, call stop_minting() here first.';
    END IF;
    c.worker_limit := int4range(first, last, '[]');
    PERFORM firn_ids._set_constants(c);
    -- Workers that are new to this database may have been leased elsewhere, and the marks here do not show it. That is a loss.
    -- The row makes generators wait for this commit before they record it. The seal shows it to older snapshots too.
    IF NOT c.worker_limit <@ old.worker_limit OR firn_ids._never_leased() THEN
        UPDATE firn_ids.layout SET timeline = 'lost', server_started = 'epoch';
        PERFORM setval('firn_ids.guard_seal', 0);
    END IF;
    IF NOT c.worker <@ c.worker_limit THEN
        for_sql := CASE WHEN c.chosen_from && c.worker_limit THEN c.chosen_from * c.worker_limit ELSE c.worker_limit END;
        PERFORM firn_ids.start_minting(lower(for_sql), upper(for_sql) - 1);
    END IF;
    IF (SELECT count(holder) FROM firn_ids.reserved_workers WHERE worker_id <@ c.worker_limit) > last - first THEN
        RAISE 'The workers % to % are all needed for SQL, which leaves none for a process', first, last
            USING ERRCODE = 'invalid_parameter_value', HINT = 'Name a wider range.';
    END IF;
    SELECT string_agg(format('%s for %L', worker_id, holder), ', ' ORDER BY worker_id) INTO outside FROM firn_ids.reserved_workers
    WHERE holder IS NOT NULL AND holder IS DISTINCT FROM old.holder AND NOT worker_id <@ c.worker_limit;
    IF outside IS NOT NULL THEN
        RAISE WARNING 'Workers outside the limit are reserved: %', outside USING HINT =
            'If another database still mints with one, start a process on it before any other lease database gets that worker.';
    END IF;
    IF current_setting('synchronous_commit') = 'off' THEN
        SET LOCAL synchronous_commit = on;
    END IF;
END
$$;

GRANT EXECUTE ON FUNCTION firn_ids.limit_workers TO PUBLIC;
