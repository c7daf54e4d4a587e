-- The failover guard: how the database tells that it may have forgotten a lease. That is called a loss. Generators decide
-- what follows from one, and record it here without DDL.
--
-- guard_seal holds a hash of the database's history and of the layout row, taken when the last loss was recorded. While it
-- matches, nothing has been forgotten since. A seal that is missing or was set by a script does not match, and so is a loss.
--
-- guard_ceiling holds the highest mark ever written in this history, with a checksum. When only rows are lost, as when a test
-- empties every table, it is a tighter bound than "now plus the longest lease". It counts for nothing if the checksum fails.

DO $$ BEGIN PERFORM pg_advisory_xact_lock(1718186606); END $$;

-- Names the database's history.
--   home      changes with every logical copy or restore.
--   timeline  is the cluster and its WAL timeline, or NULL where the host hides them.
--   token     has 16 bits for home, 28 for the server, and 20 for the recovery that the server came up from, which are 0
--             after a clean start.
CREATE OR REPLACE FUNCTION firn_ids._history(OUT home text, OUT timeline text, OUT token bigint)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    cluster  text;
    server   text := current_setting('neon.timeline_id', true);
    recovery text;
BEGIN
    BEGIN
        cluster := (pg_control_system()).system_identifier;
        recovery := pg_last_wal_replay_lsn();
        timeline := cluster || '/' || left(pg_walfile_name(pg_current_wal_lsn()), 8);
    EXCEPTION WHEN OTHERS THEN
        -- Some hosts hide the WAL. There nothing shows that a restart was clean, so every one counts.
        server := concat(server, date_part('epoch', pg_postmaster_start_time()));
    END;
    -- Every recovery resets the statistics, and that still shows after a later clean restart. On PostgreSQL 14, reading them
    -- waits for another process.
    IF timeline IS NULL OR current_setting('server_version_num')::integer >= 150000 THEN
        server := concat(server, '/', date_part('epoch', (pg_stat_get_archiver()).stats_reset));
    END IF;
    home := concat_ws('/', (SELECT oid FROM pg_database WHERE datname = current_database()), 'firn_ids.mint_counter'::regclass::oid, cluster);
    token := (hashtext(home)::bigint << 48) | ((hashtext(concat_ws('/', home, timeline, server)) & 268435455)::bigint << 20)
             | coalesce((hashtext(recovery) & 1048575) | 1, 0);
END
$$;

-- Whether a history is the recorded one, or follows from it by clean restarts.
CREATE OR REPLACE FUNCTION firn_ids._continues(token bigint, recorded bigint) RETURNS boolean
LANGUAGE sql IMMUTABLE AS $$ SELECT coalesce(token IN (recorded, recorded >> 20 << 20), false) $$;

-- Writes a register so that a reader can tell it from a value that a script or a restore has set: setval leaves the
-- sequence's log_cnt at 0, and nextval does not.
CREATE OR REPLACE FUNCTION firn_ids._store(register regclass, value bigint) RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- How far nextval moves on, if a script has given every sequence a cache. An old snapshot may not show the row.
    skipped bigint := coalesce((SELECT (seqcache - 1) * seqincrement FROM pg_sequence WHERE seqrelid = register), 0);
BEGIN
    RETURN CASE WHEN setval(register, value - skipped, false) IS NOT NULL THEN nextval(register) END;
END
$$;

-- The value of guard_ceiling for a mark: 42 bits of Unix milliseconds, and 21 of a checksum that mixes in a key.
CREATE OR REPLACE FUNCTION firn_ids._pack_ceiling(mark_ms bigint, key bigint) RETURNS bigint
LANGUAGE sql IMMUTABLE AS $$ SELECT (mark_ms << 21) | ((hashint8(mark_ms) # key) & 2097151) $$;

-- Raises guard_ceiling to a mark, and returns it, or NULL if a script has set it. A key other than NULL replaces the one in it.
CREATE OR REPLACE FUNCTION firn_ids._raise_ceiling(mark_ms bigint, key bigint) RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    stored bigint;
BEGIN
    -- The block is rolled back, which frees the lock at once and leaves the sequence as it is.
    BEGIN
        LOCK firn_ids.guard_lock IN SHARE UPDATE EXCLUSIVE MODE;
        SELECT last_value INTO stored FROM firn_ids.guard_ceiling WHERE log_cnt > 0;
        IF key IS NOT NULL AND (stored = firn_ids._pack_ceiling(stored >> 21, key)) IS NOT TRUE THEN
            stored := firn_ids._store('firn_ids.guard_ceiling', firn_ids._pack_ceiling(mark_ms, key));
        ELSIF mark_ms > stored >> 21 THEN
            stored := firn_ids._store('firn_ids.guard_ceiling', firn_ids._pack_ceiling(mark_ms, stored # hashint8(stored >> 21)));
        END IF;
        RAISE SQLSTATE 'FI000';
    EXCEPTION WHEN SQLSTATE 'FI000' THEN
        RETURN stored;
    END;
END
$$;

-- What guard_seal must hold. A sequence is not transactional, so the seal depends on restamped_us: it then matches only once
-- the loss has committed. It also depends on the trigger's row in the catalog, which changes when triggers are switched off or on.
CREATE OR REPLACE FUNCTION firn_ids._seal(token bigint, restamped_us bigint, OUT seal bigint, OUT tracks_ceiling boolean)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    version xid;
BEGIN
    SELECT xmin, tgenabled = 'A' OR tgenabled = 'O' AND current_setting('session_replication_role') <> 'replica'
    INTO version, tracks_ceiling FROM pg_trigger WHERE tgrelid = 'firn_ids.worker_leases'::regclass AND tgname = 'track_ceiling';
    seal := token # ((hashtext(concat_ws('/', restamped_us, version, tracks_ceiling)) & 268435455)::bigint << 20);
END
$$;

-- The one definition of a loss. With one, ceiling_ms is the highest mark ever written, if that is known.
-- The caller holds locks that an administrator's script may be waiting for. The short lock_timeout makes the caller give way
-- before the server looks for a deadlock, and perhaps ends the script.
CREATE OR REPLACE FUNCTION firn_ids._read_guard(
    OUT layout bigint[], OUT registered_lease_ms bigint, OUT longest_lease_ms bigint, OUT not_before_ms bigint,
    OUT lost boolean, OUT ceiling_ms bigint, OUT database text, OUT first_worker_id integer, OUT last_worker_id integer)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = 600 AS $$
DECLARE
    here   record := firn_ids._history();
    l      record;
    sealed bigint;
    stored bigint;
BEGIN
    -- The limit is read first, so that a wider one is never seen without the loss that comes with it.
    first_worker_id := lower((firn_ids.constants()).worker_limit);
    last_worker_id := upper((firn_ids.constants()).worker_limit) - 1;
    SELECT * INTO l FROM firn_ids.layout;
    SELECT last_value INTO sealed FROM firn_ids.guard_seal WHERE log_cnt > 0;
    layout := CASE WHEN (firn_ids.constants()).tick_ms IS NOT NULL THEN ARRAY[
        (firn_ids.constants()).epoch_ms, (firn_ids.constants()).tick_ms, (firn_ids.constants()).timestamp_bits,
        (firn_ids.constants()).datacenter_bits, (firn_ids.constants()).worker_bits, (firn_ids.constants()).sequence_bits] END;
    IF l.only_row AND layout <> ARRAY[l.epoch_ms, l.tick_ms, l.timestamp_bits, l.datacenter_bits, l.worker_bits, l.sequence_bits] THEN
        RAISE 'The table layout has [%], but the schema is in use with [%]', firn_ids._layout_of(l), firn_ids._layout_of(firn_ids.constants())
            USING ERRCODE = 'FI001';
    END IF;
    registered_lease_ms := (firn_ids.constants()).longest_lease_ms;
    longest_lease_ms := greatest(registered_lease_ms, l.longest_lease_ms);
    not_before_ms := l.not_before_ms;
    database := concat(split_part(here.home, '/', 1), '/', date_part('epoch', pg_postmaster_start_time()));
    lost := l.timeline IS DISTINCT FROM here.timeline
        OR NOT firn_ids._continues((firn_ids._seal(here.token, l.restamped_us)).seal, sealed);
    -- VACUUM FULL changes the filenode too. It is harmless, and can be told from a TRUNCATE while a trigger reports those.
    IF NOT lost AND l.filenode IS DISTINCT FROM pg_relation_filenode('firn_ids.worker_leases')::bigint THEN
        lost := coalesce(l.filenode, 0) = 0
            OR NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = 'firn_ids.worker_leases'::regclass AND tgname = 'rows_deleted' AND tgenabled = 'A');
    END IF;
    -- The ceiling holds unless an operator has declared the loss, or the server has been through a recovery.
    IF lost AND (l.only_row IS NULL OR l.timeline IS NOT DISTINCT FROM here.timeline)
        AND firn_ids._continues(here.token & 1048575, sealed & 1048575)
    THEN
        stored := firn_ids._raise_ceiling(NULL, NULL);
        ceiling_ms := CASE WHEN stored = firn_ids._pack_ceiling(stored >> 21, here.token >> 20) AND stored >= 0 THEN stored >> 21 END;
    END IF;
END
$$;

-- The highest mark that only the rows hold. Those of reservations are in the constants too.
CREATE OR REPLACE FUNCTION firn_ids._highest_mark() RETURNS bigint
LANGUAGE sql AS $$
    SELECT max(l.last_seen_ms) FROM firn_ids.worker_leases l LEFT JOIN firn_ids.reserved_workers r USING (worker_id)
    WHERE l.last_seen_ms > coalesce(r.last_seen_ms, 0)
$$;

-- Records that nothing is forgotten up to now, beyond what not_before_ms covers. The caller has locked the layout row.
CREATE OR REPLACE FUNCTION firn_ids._stamp() RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    here record := firn_ids._history();
    l    record;
    s    record;
BEGIN
    UPDATE firn_ids.layout SET timeline = here.timeline, server_started = pg_postmaster_start_time(),
        filenode = pg_relation_filenode('firn_ids.worker_leases'), worker_rows = (SELECT count(*) FROM firn_ids.worker_leases)
    RETURNING * INTO l;
    s := firn_ids._seal(here.token, l.restamped_us);
    -- The ceiling goes first, because the new seal would vouch for the old ceiling.
    IF s.tracks_ceiling THEN
        PERFORM firn_ids._raise_ceiling(greatest(l.not_before_ms, firn_ids._highest_mark()), here.token >> 20);
    ELSE
        PERFORM setval('firn_ids.guard_ceiling', 0);
    END IF;
    PERFORM firn_ids._store('firn_ids.guard_seal', s.seal);
END
$$;

-- now_ms is the generator's time, which does not rest on this server's clock alone.
CREATE OR REPLACE FUNCTION firn_ids._record_loss(bound_ms bigint, lease_ms bigint, now_ms bigint) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM firn_ids._check_rights();
    UPDATE firn_ids.layout SET not_before_ms = greatest(not_before_ms, bound_ms), longest_lease_ms = greatest(longest_lease_ms, lease_ms),
        restamped_us = greatest(restamped_us + 1, now_ms * 1000);
    PERFORM firn_ids._stamp();
    PERFORM firn_ids._apply_reservations();
    -- Leaping now spares the first caller of next_id() the wait. It is left to that caller if this server's clock is wrong.
    IF (firn_ids.constants()).worker IS NOT NULL AND abs(firn_ids._now_ms() - now_ms) <= 2000 THEN
        PERFORM firn_ids._leap_if_lost(firn_ids.constants()) WHERE CASE WHEN NOT firn_ids._windows_hold()
            THEN pg_try_advisory_xact_lock(1718186606, 'firn_ids.mint_counter'::regclass::oid::integer) END;
    END IF;
END
$$;

-- Makes the rows that a generator needs, and puts its lease on record in the layout row. Locks nothing if all is there.
CREATE OR REPLACE FUNCTION firn_ids._add_rows(lowest integer, highest integer, lease_ms bigint, quarantine_ms bigint) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    added integer;
BEGIN
    PERFORM firn_ids._check_rights();
    PERFORM FROM firn_ids.layout l, (SELECT count(*) AS total, count(*) FILTER (WHERE worker_id BETWEEN lowest AND highest) AS in_range
                                     FROM firn_ids.worker_leases) w
    WHERE longest_lease_ms >= lease_ms AND shortest_quarantine_ms <= _add_rows.quarantine_ms
      AND worker_rows = total AND in_range = highest - lowest + 1;
    IF FOUND THEN
        RETURN;
    END IF;
    -- The conflict targets fail until a restore has rebuilt the primary keys, which keeps generators out of it.
    INSERT INTO firn_ids.layout
    SELECT true, epoch_ms, tick_ms, timestamp_bits, datacenter_bits, worker_bits, sequence_bits, lease_ms, quarantine_ms,
           (firn_ids._history()).timeline, 'epoch', 0
    FROM firn_ids.constants() WHERE NOT EXISTS (SELECT FROM firn_ids.layout) ON CONFLICT (only_row) DO NOTHING;
    PERFORM FROM firn_ids.layout FOR UPDATE;
    -- NOT EXISTS keeps this from waiting for rows that others are updating.
    INSERT INTO firn_ids.worker_leases (worker_id)
    SELECT id FROM generate_series(lowest, highest) id WHERE NOT EXISTS (SELECT FROM firn_ids.worker_leases WHERE worker_id = id)
    ORDER BY id ON CONFLICT (worker_id) DO NOTHING;
    GET DIAGNOSTICS added = ROW_COUNT;
    -- Fewer rows than there should be are a loss, and no table has the filenode 0.
    UPDATE firn_ids.layout SET worker_rows = total, filenode = CASE WHEN total < worker_rows + added THEN 0 ELSE filenode END,
        longest_lease_ms = greatest(longest_lease_ms, lease_ms), shortest_quarantine_ms = least(shortest_quarantine_ms, quarantine_ms)
    FROM (SELECT count(*) AS total FROM firn_ids.worker_leases) w;
    -- A trigger has done this too, unless triggers are off.
    PERFORM firn_ids._apply_reservations();
END
$$;

-- Puts a generator's layout and lease into the constants. Only the first generator of a new schema finds no loss, and only if
-- it has not had a lease before.
CREATE OR REPLACE FUNCTION firn_ids._register(
    epoch_ms bigint, tick_ms bigint, timestamp_bits integer, datacenter_bits integer, worker_bits integer, sequence_bits integer,
    lease_ms bigint, quarantine_ms bigint, had_lease boolean) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    c      firn_ids.constant_values := firn_ids._lock_constants();
    is_new boolean;
BEGIN
    IF had_lease AND firn_ids._never_leased() THEN
        PERFORM setval('firn_ids.guard_seal', 0);
    END IF;
    is_new := firn_ids._never_leased();
    PERFORM firn_ids.record_layout(firn_ids._time_of(epoch_ms), tick_ms, timestamp_bits, datacenter_bits, worker_bits, sequence_bits);
    c := firn_ids.constants();
    -- Where leases may have been in use and their length is on no record, the default is assumed.
    c.longest_lease_ms := greatest(lease_ms, coalesce((firn_ids._read_guard()).longest_lease_ms, CASE WHEN NOT is_new THEN 30000 END));
    PERFORM firn_ids._set_constants(c);
    PERFORM firn_ids._add_rows(0, -1, c.longest_lease_ms, quarantine_ms);
    IF is_new THEN
        PERFORM firn_ids._stamp();
    END IF;
END
$$;

REVOKE EXECUTE ON FUNCTION firn_ids._raise_ceiling, firn_ids._stamp FROM PUBLIC;
GRANT EXECUTE ON FUNCTION firn_ids._read_guard, firn_ids._record_loss, firn_ids._add_rows, firn_ids._register TO PUBLIC;
