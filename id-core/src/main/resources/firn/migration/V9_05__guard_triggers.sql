-- Triggers that keep the failover guard true when someone other than a generator writes to the tables.
-- They declare lost rows by setting layout.filenode to 0, which no table has.

DO $$ BEGIN PERFORM pg_advisory_xact_lock(1718186606); END $$;

-- The lock_timeout has the same reason as that of _read_guard().
CREATE OR REPLACE FUNCTION firn_ids._track_ceiling() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = 600 AS $$
BEGIN
    PERFORM firn_ids._raise_ceiling(NEW.last_seen_ms, NULL);
    RETURN NULL;
END
$$;

CREATE OR REPLACE FUNCTION firn_ids._declare_rows_lost() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    UPDATE firn_ids.layout SET filenode = 0 WHERE filenode <> 0;
    RETURN NULL;
END
$$;

-- A new layout row knows nothing of earlier leases, whether a generator, a restore or a fixture inserts it.
CREATE OR REPLACE FUNCTION firn_ids._admit_layout() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    c firn_ids.constant_values := firn_ids.constants();
BEGIN
    IF firn_ids._layout_of(NEW) <> firn_ids._layout_of(c) THEN
        RAISE 'The schema is in use with the layout [%], which cannot become [%]', firn_ids._layout_of(c), firn_ids._layout_of(NEW)
            USING ERRCODE = 'FI001';
    ELSIF c.worker IS NOT NULL AND c.home = (firn_ids._history()).home THEN
        -- The lease would come from a process that lacks firn.datasource.url, and know nothing of the fleet's workers.
        RAISE 'It mints in SQL with a worker from the leases of another database' USING ERRCODE = 'FI002';
    END IF;
    PERFORM setval('firn_ids.guard_seal', 0) WHERE pg_sequence_last_value('firn_ids.guard_seal') IS NULL;
    NEW.filenode := 0;
    NEW.longest_lease_ms := greatest(NEW.longest_lease_ms, c.longest_lease_ms);
    RETURN NEW;
END
$$;

-- An operator lowers longest_lease_ms to shorten the lead after a loss. That is safe once no mark lies further ahead.
CREATE OR REPLACE FUNCTION firn_ids._reset_longest_lease() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    c         firn_ids.constant_values := firn_ids._lock_constants();
    in_use_ms bigint;
BEGIN
    -- Waits for the renewals that have read the old value.
    LOCK firn_ids.worker_leases IN SHARE MODE;
    -- A generator's clock may be 2 s ahead.
    in_use_ms := firn_ids._highest_mark() - firn_ids._now_ms() - 2000;
    IF in_use_ms > NEW.longest_lease_ms THEN
        RAISE WARNING 'longest_lease_ms stays %, because a worker is leased % ms ahead', OLD.longest_lease_ms, in_use_ms
            USING HINT = 'Stop the processes with the longer lease, let the clock pass their last_seen_ms, and try again.';
        NEW.longest_lease_ms := OLD.longest_lease_ms;
    ELSE
        NEW.not_before_ms := least(NEW.not_before_ms, firn_ids._now_ms() + NEW.longest_lease_ms + 4000);
        c.longest_lease_ms := NEW.longest_lease_ms;
        PERFORM firn_ids._set_constants(c), setval('firn_ids.guard_ceiling', 0);
        IF NOT (firn_ids._read_guard()).lost AND (firn_ids._seal(0, 0)).tracks_ceiling THEN
            PERFORM firn_ids._raise_ceiling(greatest(NEW.not_before_ms, firn_ids._highest_mark()), (firn_ids._history()).token >> 20);
        END IF;
    END IF;
    RETURN NEW;
END
$$;

-- Otherwise any role could attach them to a table of its own. Firing a trigger needs no right.
REVOKE EXECUTE ON FUNCTION firn_ids._track_ceiling, firn_ids._declare_rows_lost, firn_ids._admit_layout, firn_ids._reset_longest_lease
FROM PUBLIC;

DO $$
BEGIN
    LOCK firn_ids.layout IN SHARE ROW EXCLUSIVE MODE;
    -- Replacing this trigger would break the seal.
    IF NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = 'firn_ids.worker_leases'::regclass AND tgname = 'track_ceiling') THEN
        CREATE TRIGGER track_ceiling AFTER UPDATE ON firn_ids.worker_leases FOR EACH ROW
        WHEN (NEW.last_seen_ms > OLD.last_seen_ms AND NEW.expires_at < '9999-01-01Z') EXECUTE FUNCTION firn_ids._track_ceiling();
        ALTER TABLE firn_ids.worker_leases ENABLE ALWAYS TRIGGER track_ceiling;
    END IF;

    -- Data cleaners often set session_replication_role, which would skip an ordinary trigger.
    CREATE OR REPLACE TRIGGER rows_deleted AFTER DELETE OR TRUNCATE ON firn_ids.worker_leases
    EXECUTE FUNCTION firn_ids._declare_rows_lost();
    ALTER TABLE firn_ids.worker_leases ENABLE ALWAYS TRIGGER rows_deleted;

    -- A generator lowers a mark when it releases a worker. Its transactions set firn.keeps_memory.
    CREATE OR REPLACE TRIGGER mark_lowered AFTER UPDATE ON firn_ids.worker_leases FOR EACH ROW
    WHEN (NEW.last_seen_ms < OLD.last_seen_ms AND current_setting('firn.keeps_memory', true) IS DISTINCT FROM 'on')
    EXECUTE FUNCTION firn_ids._declare_rows_lost();

    CREATE OR REPLACE TRIGGER admit_layout BEFORE INSERT ON firn_ids.layout FOR EACH ROW EXECUTE FUNCTION firn_ids._admit_layout();
    ALTER TABLE firn_ids.layout ENABLE ALWAYS TRIGGER admit_layout;

    CREATE OR REPLACE TRIGGER reset_longest_lease BEFORE UPDATE ON firn_ids.layout FOR EACH ROW
    WHEN (NEW.longest_lease_ms < OLD.longest_lease_ms) EXECUTE FUNCTION firn_ids._reset_longest_lease();
END
$$;
