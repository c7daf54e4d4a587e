-- A reservation is a worker that a database holds for good, to mint in SQL. These functions run where the leases are.
--
-- A reserved worker's row expires in the year 9999. The constants list it too, out of reach of data cleaners, and two triggers
-- keep the rows in line with that list. A released worker stays listed without a holder, so that its mark survives as well.

DO $$ BEGIN PERFORM pg_advisory_xact_lock(1718186606); END $$;

CREATE OR REPLACE FUNCTION firn_ids._list_reservation(worker integer, name text, mark_ms bigint) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    c firn_ids.constant_values := firn_ids.constants();
BEGIN
    c.reservations := (SELECT jsonb_agg(r ORDER BY worker_id) FROM (
        SELECT * FROM firn_ids.reserved_workers WHERE worker_id <> worker UNION ALL SELECT worker, name, mark_ms) r);
    PERFORM firn_ids._set_constants(c);
END
$$;

-- Returns the worker that is reserved under this name, and reserves one if there is none. Its IDs must be dated after mark_ms.
-- Returns NULL if none is free, or if fewer than `spare` workers of the range would be left for generators.
CREATE OR REPLACE FUNCTION firn_ids._reserve_worker(
    name text, workers int4range, spare integer, preferred integer, OUT worker integer, OUT mark_ms bigint)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    listed integer[];
    guard  record;
BEGIN
    PERFORM firn_ids._lock_constants();
    SELECT worker_id, last_seen_ms INTO worker, mark_ms FROM firn_ids.reserved_workers WHERE holder = name;
    IF FOUND THEN
        RETURN;
    END IF;
    listed := ARRAY(SELECT worker_id FROM firn_ids.reserved_workers WHERE holder IS NOT NULL AND worker_id <@ workers);
    IF upper(workers) - lower(workers) - cardinality(listed) <= spare THEN
        RETURN;
    ELSIF NOT EXISTS (SELECT FROM firn_ids.worker_leases WHERE worker_id <@ workers AND worker_id <> ALL (listed)) THEN
        -- No generator has used this range yet.
        UPDATE firn_ids.layout SET worker_rows = worker_rows + 1;
        INSERT INTO firn_ids.worker_leases (worker_id)
        SELECT max(id) FROM generate_series(greatest(lower(workers), upper(workers) - 1 - cardinality(listed)), upper(workers) - 1) id
        WHERE id <> ALL (listed) ON CONFLICT DO NOTHING;
    END IF;
    SELECT worker_id, last_seen_ms INTO worker, mark_ms FROM firn_ids.worker_leases
    WHERE worker_id <@ workers AND worker_id <> ALL (listed)
      AND (holder IS NULL OR holder = name OR expires_at < clock_timestamp() - quarantine_ms * interval '1 ms')
    ORDER BY worker_id IS DISTINCT FROM preferred, last_seen_ms >= firn_ids._now_ms(), random()
    LIMIT 1 FOR UPDATE SKIP LOCKED;
    IF FOUND THEN
        guard := firn_ids._read_guard();
        -- A loss that no generator has recorded yet is allowed for by this server's clock.
        mark_ms := greatest(mark_ms, guard.not_before_ms, CASE WHEN guard.lost AND NOT firn_ids._never_leased()
                                                               THEN firn_ids._now_ms() + coalesce(guard.longest_lease_ms, 30000) + 4000 END);
        PERFORM firn_ids._list_reservation(worker, name, mark_ms);
        UPDATE firn_ids.worker_leases SET holder = name, expires_at = '9999-01-01Z', last_seen_ms = mark_ms WHERE worker_id = worker;
    END IF;
END
$$;

-- No ID of that holder may be dated after the Unix time mark_ms.
CREATE OR REPLACE FUNCTION firn_ids.release_worker(holder text, mark_ms bigint) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    c firn_ids.constant_values := firn_ids._lock_constants();
    r record;
BEGIN
    -- A reservation that a running generator has put back after a loss is in its row alone.
    SELECT worker_id, greatest(last_seen_ms, mark_ms) AS mark INTO r
    FROM (TABLE firn_ids.reserved_workers
          UNION ALL SELECT worker_id, l.holder, last_seen_ms FROM firn_ids.worker_leases l WHERE expires_at >= '9999-01-01Z') w
    WHERE w.holder = release_worker.holder AND mark_ms IS NOT NULL;
    IF holder = c.holder THEN
        RAISE 'This database still mints as %', holder USING ERRCODE = 'object_in_use', HINT = 'Call stop_minting() first.';
    ELSIF NOT FOUND THEN
        RAISE 'No worker is reserved here for %, or the mark is NULL', holder USING ERRCODE = 'invalid_parameter_value',
            HINT = 'Run the statement that stop_minting() gave once, in the database of the leases.';
    END IF;
    PERFORM firn_ids._list_reservation(r.worker_id, NULL, r.mark);
    UPDATE firn_ids.worker_leases l SET holder = NULL, expires_at = NULL, last_seen_ms = greatest(last_seen_ms, r.mark)
    WHERE worker_id = r.worker_id AND coalesce(l.holder, release_worker.holder) = release_worker.holder;
END
$$;

CREATE OR REPLACE FUNCTION firn_ids._apply_reservations() RETURNS void
LANGUAGE sql AS $$
    UPDATE firn_ids.worker_leases l
    SET holder = coalesce(r.holder, l.holder), last_seen_ms = greatest(l.last_seen_ms, r.last_seen_ms),
        expires_at = CASE WHEN r.holder IS NULL THEN l.expires_at ELSE '9999-01-01Z' END
    FROM firn_ids.reserved_workers r
    WHERE l.worker_id = r.worker_id AND (l.last_seen_ms < r.last_seen_ms
        OR r.holder IS NOT NULL AND (l.holder = r.holder AND l.expires_at >= '9999-01-01Z') IS NOT TRUE)
$$;

CREATE OR REPLACE FUNCTION firn_ids._restore_reservations() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM firn_ids._apply_reservations();
    RETURN NULL;
END
$$;

CREATE OR REPLACE FUNCTION firn_ids._keep_reservation() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    name text := (SELECT holder FROM firn_ids.reserved_workers WHERE worker_id = NEW.worker_id);
BEGIN
    IF NEW.holder <> name THEN
        RAISE 'Worker % is reserved for %', NEW.worker_id, name USING ERRCODE = 'object_in_use';
    ELSIF name IS NOT NULL THEN
        NEW.holder := name;
        NEW.expires_at := '9999-01-01Z';
    END IF;
    RETURN NEW;
END
$$;

REVOKE EXECUTE ON FUNCTION firn_ids._restore_reservations, firn_ids._keep_reservation FROM PUBLIC;
GRANT EXECUTE ON FUNCTION firn_ids._reserve_worker, firn_ids.release_worker TO PUBLIC;

DO $$
BEGIN
    LOCK firn_ids.layout IN SHARE ROW EXCLUSIVE MODE;
    CREATE OR REPLACE TRIGGER keep_reservation BEFORE UPDATE ON firn_ids.worker_leases FOR EACH ROW
    WHEN (NEW.holder IS DISTINCT FROM OLD.holder OR NEW.expires_at < OLD.expires_at) EXECUTE FUNCTION firn_ids._keep_reservation();
    CREATE OR REPLACE TRIGGER restore_reservations AFTER INSERT ON firn_ids.worker_leases EXECUTE FUNCTION firn_ids._restore_reservations();
    PERFORM firn_ids._apply_reservations();
END
$$;
