-- How SQL mints: windows of time, and the slow path that opens them.
--
-- A position is an ID without its worker: the tick, then the sequence. A window is a run of ticks that lasts 10 ms, or one tick
-- if that is longer. To mint, a session
--   1. reads the open window from mint_active_window, and its shift from mint_shift;
--   2. adds the shift to the next number of mint_counter;
--   3. keeps that position if it lies in the window that it read.
-- A window has one shift, a number is given once, and windows never overlap. So no position is kept twice, and nobody takes a lock.
-- When a window has passed or is full, whoever gets an advisory lock opens the next. The others sleep 1 ms; nobody queues.
--
-- No window reaches further than _latest_date allows for the highest reading of the clock, which mint_clock holds. That is
-- normally a second. So when the sequences may be wrong, because the history is not the one in mint_history or a script has set
-- them, the next window leaps over that limit.

DO $$ BEGIN PERFORM pg_advisory_xact_lock(1718186606); END $$;

CREATE OR REPLACE FUNCTION firn_ids._window_ticks(c firn_ids.constant_values) RETURNS bigint
LANGUAGE sql IMMUTABLE AS $$ SELECT greatest(10 / c.tick_ms, 1) $$;

-- The value of mint_active_window: the first tick, and 10 bits of a hash that ties the window to its shift.
CREATE OR REPLACE FUNCTION firn_ids._pack_window(first_tick bigint, shift bigint) RETURNS bigint
LANGUAGE sql IMMUTABLE AS $$ SELECT (first_tick << 10) | (hashint8(shift) & 1023) $$;

CREATE OR REPLACE FUNCTION firn_ids._id_at(c firn_ids.constant_values, pos bigint) RETURNS bigint
LANGUAGE sql IMMUTABLE AS $$
    SELECT (pos >> c.sequence_bits << firn_ids._low_bits(c)) | (c.worker::bigint << c.sequence_bits) | (pos & ((1 << c.sequence_bits) - 1))
$$;

-- Names the setting by which a session remembers that it has checked the history. No session outlives a change of history.
CREATE OR REPLACE FUNCTION firn_ids._checked_setting(counter regclass) RETURNS text
LANGUAGE sql IMMUTABLE AS $$ SELECT 'firn.checked_' || counter::oid $$;

-- The shift goes first, so that whoever sees the window also sees its shift. A closed window has no position left.
CREATE OR REPLACE FUNCTION firn_ids._set_window(c firn_ids.constant_values, first_tick bigint, closed boolean) RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    next_tick bigint := first_tick + CASE WHEN closed THEN firn_ids._window_ticks(c) ELSE 0 END;
    shift     bigint := setval('firn_ids.mint_shift', (next_tick << c.sequence_bits) - nextval('firn_ids.mint_counter') - 1);
BEGIN
    RETURN firn_ids._store('firn_ids.mint_active_window', firn_ids._pack_window(first_tick, shift));
END
$$;

-- The highest reading of the clock. No window begins before the reading that opened it, so a later one came from a script.
CREATE OR REPLACE FUNCTION firn_ids._highest_reading(c firn_ids.constant_values, now_ms bigint) RETURNS bigint
LANGUAGE sql AS $$
    SELECT greatest(now_ms, CASE
        WHEN pg_sequence_last_value('firn_ids.mint_clock') < c.epoch_ms + ((pg_sequence_last_value('firn_ids.mint_active_window') >> 10) + 1) * c.tick_ms
        THEN pg_sequence_last_value('firn_ids.mint_clock') END)
$$;

-- The latest date that an ID may have at a reading of the clock. A worker whose mark lay ahead when it was reserved goes on
-- from there at half the clock's pace, so that the clock catches up.
CREATE OR REPLACE FUNCTION firn_ids._latest_date(c firn_ids.constant_values, reading_ms bigint) RETURNS bigint
LANGUAGE sql IMMUTABLE AS $$ SELECT greatest(reading_ms, c.mark_ms + greatest(reading_ms - c.marked_at_ms, 0) / 2) + 1000 $$;

-- Whether the sequences are as Firn left them, in this history.
CREATE OR REPLACE FUNCTION firn_ids._windows_hold() RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN pg_sequence_last_value('firn_ids.mint_active_window') IS NOT NULL AND (SELECT log_cnt > 0 FROM firn_ids.mint_active_window)
       AND pg_sequence_last_value('firn_ids.mint_shift') IS NOT NULL
       AND firn_ids._continues((firn_ids._history()).token, pg_sequence_last_value('firn_ids.mint_history'));
END
$$;

-- Closes all that may have been minted, even by a server whose clock was 4 s faster. The caller keeps other writers out.
CREATE OR REPLACE FUNCTION firn_ids._leap_if_lost(c firn_ids.constant_values) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    reading_ms bigint;
BEGIN
    IF NOT firn_ids._windows_hold() THEN
        reading_ms := setval('firn_ids.mint_clock', firn_ids._highest_reading(c, firn_ids._now_ms()));
        PERFORM firn_ids._set_window(c, (firn_ids._latest_date(c, reading_ms + 4000) - c.epoch_ms) / c.tick_ms, true);
        PERFORM setval('firn_ids.mint_history', (firn_ids._history()).token);
    END IF;
END
$$;

-- The present window. room is how many positions it has left, or 0 if it has passed or cannot be trusted.
CREATE OR REPLACE FUNCTION firn_ids._read_window(
    c firn_ids.constant_values, now_ms bigint, OUT first_tick bigint, OUT shift bigint, OUT intact boolean, OUT room bigint)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    stored   bigint;
    end_tick bigint;
    taken    numeric;
BEGIN
    SELECT last_value, log_cnt > 0 INTO stored, intact FROM firn_ids.mint_active_window;
    first_tick := stored >> 10;
    end_tick := first_tick + firn_ids._window_ticks(c);
    shift := pg_sequence_last_value('firn_ids.mint_shift');
    intact := intact AND shift IS NOT NULL;
    taken := shift::numeric + pg_sequence_last_value('firn_ids.mint_counter') + 1;
    room := CASE WHEN intact AND stored = firn_ids._pack_window(first_tick, shift) AND now_ms < c.epoch_ms + end_tick * c.tick_ms
                      AND taken BETWEEN first_tick << c.sequence_bits AND end_tick << c.sequence_bits
                 THEN (end_tick << c.sequence_bits) - taken ELSE 0 END;
END
$$;

-- Tries once to see to it that a window is open. Returns how many milliseconds to sleep before looking again.
CREATE OR REPLACE FUNCTION firn_ids._open_window(c firn_ids.constant_values, checked boolean) RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    now_ms     bigint := firn_ids._now_ms();
    w          record;
    reading_ms bigint;
    next_tick  bigint;
    last_ms    bigint;
    wait_ms    bigint := 0;
BEGIN
    IF now_ms - c.epoch_ms NOT BETWEEN 0 AND (c.tick_ms << c.timestamp_bits) - 1 THEN
        RAISE 'The database''s clock, %, is outside the layout', clock_timestamp() USING ERRCODE = 'object_not_in_prerequisite_state',
            HINT = 'Correct the clock, or move to a layout that covers it.';
    ELSIF NOT pg_try_advisory_xact_lock(1718186606, 'firn_ids.mint_counter'::regclass::oid::integer) THEN
        RETURN 1;
    END IF;
    w := firn_ids._read_window(c, now_ms);
    IF NOT (checked AND w.intact) THEN
        PERFORM firn_ids._leap_if_lost(c);
    ELSIF w.room = 0 THEN
        reading_ms := firn_ids._highest_reading(c, now_ms);
        next_tick := greatest(w.first_tick + firn_ids._window_ticks(c), (now_ms - c.epoch_ms) / c.tick_ms);
        last_ms := c.epoch_ms + (next_tick + firn_ids._window_ticks(c) - 1) * c.tick_ms;
        IF last_ms - c.epoch_ms >= c.tick_ms << c.timestamp_bits THEN
            RAISE 'The layout has no time left' USING ERRCODE = 'object_not_in_prerequisite_state', HINT = 'Move to a layout that ends later.';
        ELSIF EXISTS (SELECT FROM pg_sequence WHERE seqrelid = 'firn_ids.mint_counter'::regclass AND (seqcache > 1 OR seqincrement < 0)) THEN
            RAISE 'The sequence mint_counter has been altered, so its numbers no longer rise across sessions'
                USING ERRCODE = 'object_not_in_prerequisite_state', HINT = 'Run: ALTER SEQUENCE firn_ids.mint_counter CACHE 1 INCREMENT 1;';
        ELSIF last_ms <= firn_ids._latest_date(c, reading_ms) THEN
            PERFORM setval('firn_ids.mint_clock', reading_ms), firn_ids._set_window(c, next_tick, false);
        ELSE
            wait_ms := least(last_ms - 1000, c.marked_at_ms + 2 * (last_ms - 1000 - c.mark_ms)) - now_ms;
            IF wait_ms > 10000 THEN
                RAISE 'The database''s clock is % behind the last ID', (wait_ms + 1000) * interval '1 ms'
                    USING ERRCODE = 'object_not_in_prerequisite_state',
                        HINT = 'Correct the clock. If it is right, call stop_minting() and start_minting() for another worker.';
            END IF;
        END IF;
    END IF;
    -- Rolls this block back, which frees the lock at once and leaves the sequences as they are.
    RAISE SQLSTATE 'FI000';
EXCEPTION WHEN SQLSTATE 'FI000' THEN
    RETURN wait_ms;
END
$$;

-- The slow path of next_id(), and all of next_ids().
CREATE OR REPLACE FUNCTION firn_ids._take_ids(wanted bigint) RETURNS SETOF bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- Reading the window keeps the worker from changing until the transaction ends, so the constants are read after it.
    stored  bigint := pg_sequence_last_value('firn_ids.mint_active_window');
    c       firn_ids.constant_values := firn_ids.constants();
    setting text := firn_ids._checked_setting('firn_ids.mint_counter');
    checked boolean := current_setting(setting, true) IS NOT DISTINCT FROM 'on';
    w       record;
    got     bigint;
    wait_ms bigint;
BEGIN
    IF (wanted BETWEEN 0 AND 1000000) IS NOT TRUE THEN
        RAISE 'count is %, but must lie between 0 and 1000000', wanted USING ERRCODE = 'invalid_parameter_value';
    ELSIF c.worker IS NULL THEN
        RAISE 'Minting in SQL is off. Set firn.sql-minting=true, or call start_minting()' USING ERRCODE = 'object_not_in_prerequisite_state';
    ELSIF to_regclass('firn_ids.worker_leases_held') IS NULL THEN
        RAISE 'The lease tables are being restored, or were replaced by ones that do not guard the worker for SQL'
            USING ERRCODE = 'object_not_in_prerequisite_state', HINT = 'Finish the restore, or start a process that may migrate them.';
    ELSIF NOT checked AND c.home <> (firn_ids._history()).home THEN
        RAISE 'This database is a copy, and the worker for SQL belongs to its original' USING ERRCODE = 'object_not_in_prerequisite_state',
            HINT = 'Start one process on it with firn.sql-minting=true, which reserves another.';
    END IF;
    WHILE wanted > 0 LOOP
        IF NOT checked AND firn_ids._windows_hold() THEN
            checked := set_config(setting, 'on', false) = 'on';
        END IF;
        w := firn_ids._read_window(c, firn_ids._now_ms());
        IF checked AND w.room > 0 THEN
            RETURN QUERY SELECT firn_ids._id_at(firn_ids.constants(), pos)
            FROM (SELECT w.shift + nextval('firn_ids.mint_counter') FROM generate_series(1, least(wanted, w.room))) AS taken (pos)
            WHERE (pos >> c.sequence_bits) - w.first_tick BETWEEN 0 AND firn_ids._window_ticks(firn_ids.constants()) - 1;
            GET DIAGNOSTICS got = ROW_COUNT;
            wanted := wanted - got;
        ELSE
            wait_ms := firn_ids._open_window(c, checked);
            IF wait_ms > 0 THEN
                PERFORM pg_sleep(wait_ms / 1000.0);
            END IF;
        END IF;
    END LOOP;
    stored := greatest(c.mark_ms, pg_sequence_last_value('firn_ids.mint_clock'));
    IF stored > firn_ids._now_ms() + 1000 AND current_setting('firn.warned', true) IS DISTINCT FROM stored::text THEN
        RAISE WARNING 'IDs from SQL are dated ahead until %', to_timestamp(set_config('firn.warned', stored::text, false)::bigint / 1000)
            USING DETAIL = 'The clock has stepped back, or the worker may have been in use until then.';
    END IF;
END
$$;

REVOKE EXECUTE ON FUNCTION firn_ids._leap_if_lost, firn_ids._open_window FROM PUBLIC;
GRANT EXECUTE ON FUNCTION firn_ids._window_ticks, firn_ids._pack_window, firn_ids._id_at, firn_ids._checked_setting, firn_ids._take_ids TO PUBLIC;
