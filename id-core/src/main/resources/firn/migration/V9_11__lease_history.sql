-- Who held which worker when.
--
-- Invariant: every ID of a worker that is dated within an entry's range was minted by that entry's holder.

DO $$ BEGIN PERFORM pg_advisory_xact_lock(1718186606); END $$;

-- After a loss, any worker may have changed hands unseen, but not before the last renewal on record. No mark lay more than the
-- longest lease ahead of that renewal, and 5 s allow for clocks and a tick.
CREATE OR REPLACE FUNCTION firn_ids._remembered_until() RETURNS timestamptz
LANGUAGE sql STABLE AS $$
    SELECT firn_ids._time_of(coalesce(max(last_seen_ms) - (SELECT longest_lease_ms FROM firn_ids.layout) - 5000, 0))
    FROM firn_ids.worker_leases WHERE worker_id NOT IN (SELECT worker_id FROM firn_ids.reserved_workers)
$$;

-- How far an open entry reaches, given its worker's row, and any loss that no generator has recorded yet.
CREATE OR REPLACE FUNCTION firn_ids._held_until(entry firn_ids.lease_history, holder text, expires_at timestamptz, mark_ms bigint)
RETURNS timestamptz LANGUAGE sql AS $$
    SELECT CASE WHEN entry.holder = holder THEN least(
        CASE WHEN expires_at >= '9999-01-01Z' THEN 'infinity' ELSE firn_ids._time_of(mark_ms) END,
        CASE WHEN (firn_ids._read_guard()).lost AND NOT firn_ids._never_leased() THEN firn_ids._remembered_until() END)
    ELSE entry.ids_after END
$$;

CREATE OR REPLACE FUNCTION firn_ids.minted_by(id bigint) RETURNS text
LANGUAGE plpgsql STRICT SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    c firn_ids.constant_values := firn_ids.constants();
BEGIN
    IF (id >> (c.timestamp_bits + firn_ids._low_bits(c)) = 0) IS NOT TRUE THEN
        RETURN NULL;
    END IF;
    RETURN (SELECT h.holder FROM firn_ids.lease_history h LEFT JOIN firn_ids.worker_leases l USING (worker_id)
            WHERE worker_id = (id >> c.sequence_bits & ((1 << (c.datacenter_bits + c.worker_bits)) - 1))::integer
              AND ids_after < firn_ids.id_time(id)
              AND coalesce(ids_until, firn_ids._held_until(h, l.holder, l.expires_at, l.last_seen_ms)) >= firn_ids.id_time(id)
            ORDER BY ids_after DESC LIMIT 1);
END
$$;

-- A holder mints above the mark that it found and the guard's bound, and by a clock that is near the database's.
CREATE OR REPLACE FUNCTION firn_ids._open_entry(worker integer, name text, mark_ms bigint) RETURNS void
LANGUAGE sql AS $$
    INSERT INTO firn_ids.lease_history (worker_id, holder, ids_after, place)
    SELECT worker, name, firn_ids._time_of(greatest(mark_ms, (SELECT not_before_ms FROM firn_ids.layout), firn_ids._now_ms() - 5000,
                                                    (SELECT first_lease_ms - tick_ms FROM firn_ids.constants()))),
           (firn_ids._history()).token >> 20
    ON CONFLICT DO NOTHING
$$;

-- Not waiting for the table, and only briefly for its rows, keeps a data cleaner from being the victim of a deadlock.
CREATE OR REPLACE FUNCTION firn_ids._record_hand_over() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = 300 AS $$
BEGIN
    IF NEW.expires_at < '9999-01-01Z' AND pg_sequence_last_value('firn_ids.guard_seal') >> 48 <> (firn_ids._history()).token >> 48 THEN
        RAISE 'This database is a copy or was restored, and no generator has recorded that loss yet' USING ERRCODE = 'serialization_failure';
    ELSIF to_regclass('firn_ids.lease_history') IS NULL THEN
        RETURN NULL;
    END IF;
    LOCK firn_ids.lease_history IN ROW EXCLUSIVE MODE NOWAIT;
    UPDATE firn_ids.lease_history h
    SET ids_until = firn_ids._held_until(h, OLD.holder, NULL, CASE WHEN NEW.holder IS NULL THEN NEW.last_seen_ms ELSE OLD.last_seen_ms END),
        ended_at = clock_timestamp(),
        ending = CASE WHEN h.holder IS DISTINCT FROM OLD.holder THEN 'loss' WHEN NEW.holder IS NULL THEN 'released' ELSE 'expired' END
    WHERE worker_id = NEW.worker_id AND ended_at IS NULL;
    IF NEW.holder IS NOT NULL THEN
        PERFORM firn_ids._open_entry(NEW.worker_id, NEW.holder,
            CASE WHEN NEW.expires_at >= '9999-01-01Z' THEN NEW.last_seen_ms ELSE OLD.last_seen_ms END);
        -- Entries last 90 days, and a worker keeps 1,000. Those that minted nothing go first.
        DELETE FROM firn_ids.lease_history WHERE ctid = ANY (
            ARRAY(SELECT ctid FROM firn_ids.lease_history WHERE ended_at < now() - interval '90 days'
                  ORDER BY ended_at LIMIT 100 FOR UPDATE SKIP LOCKED)
            || ARRAY(SELECT ctid FROM firn_ids.lease_history WHERE worker_id = NEW.worker_id
                     ORDER BY ids_until <= ids_after NULLS FIRST, ids_after DESC OFFSET 1000));
    END IF;
    RETURN NULL;
END
$$;

CREATE OR REPLACE FUNCTION firn_ids._split_entries() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = 300 AS $$
DECLARE
    until timestamptz := firn_ids._remembered_until();
BEGIN
    IF to_regclass('firn_ids.lease_history') IS NULL THEN
        RETURN NULL;
    END IF;
    LOCK firn_ids.lease_history IN ROW EXCLUSIVE MODE NOWAIT;
    UPDATE firn_ids.lease_history h SET ended_at = clock_timestamp(), ending = 'loss', ids_until = coalesce(
        (SELECT least(until, CASE WHEN expires_at < '9999-01-01Z' THEN firn_ids._time_of(last_seen_ms) END)
         FROM firn_ids.worker_leases l WHERE l.worker_id = h.worker_id AND l.holder = h.holder), ids_after)
    WHERE ended_at IS NULL;
    PERFORM firn_ids._open_entry(worker_id, holder, last_seen_ms) FROM firn_ids.worker_leases WHERE holder IS NOT NULL;
    RETURN NULL;
END
$$;

REVOKE EXECUTE ON FUNCTION firn_ids._open_entry, firn_ids._record_hand_over, firn_ids._split_entries FROM PUBLIC;
GRANT EXECUTE ON FUNCTION firn_ids.minted_by TO PUBLIC;

DO $$
BEGIN
    LOCK firn_ids.layout IN SHARE ROW EXCLUSIVE MODE;
    CREATE OR REPLACE TRIGGER record_loss AFTER UPDATE ON firn_ids.layout FOR EACH ROW
    WHEN (NEW.restamped_us <> OLD.restamped_us) EXECUTE FUNCTION firn_ids._split_entries();
    CREATE OR REPLACE TRIGGER record_hand_over AFTER UPDATE ON firn_ids.worker_leases FOR EACH ROW
    WHEN (NEW.holder IS DISTINCT FROM OLD.holder) EXECUTE FUNCTION firn_ids._record_hand_over();
    -- Nothing says when leases without an entry began, so they are known only from their marks on.
    PERFORM firn_ids._open_entry(worker_id, holder, last_seen_ms) FROM firn_ids.worker_leases l
    WHERE holder IS NOT NULL
      AND NOT EXISTS (SELECT FROM firn_ids.lease_history h WHERE h.worker_id = l.worker_id AND h.holder = l.holder AND ended_at IS NULL);
END
$$;
