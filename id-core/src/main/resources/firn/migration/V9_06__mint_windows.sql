-- How SQL mints: windows of time, and the slow path that opens them.
--
-- A position is an ID without its worker: the tick, then the sequence. A window is a run of ticks that lasts up to 25 ms, or one tick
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
LANGUAGE sql IMMUTABLE AS $$ SELECT greatest(25 / c.tick_ms, 1) $$;

-- mint_active_window holds the window's first tick, and below it 10 bits that tie the window to its shift.
CREATE OR REPLACE FUNCTION firn_ids._is_tied(stored bigint, shift bigint) RETURNS boolean
LANGUAGE sql IMMUTABLE AS $$ SELECT (stored # hashint8(shift)) & 1023 = 0 $$;

-- Dividing needs fewer operators than BETWEEN, and each is set up anew in every transaction.
CREATE OR REPLACE FUNCTION firn_ids._contains(c firn_ids.constant_values, stored bigint, pos bigint) RETURNS boolean
LANGUAGE sql IMMUTABLE AS $$
    SELECT ((pos >> c.sequence_bits) - (stored >> 10) + firn_ids._window_ticks(c)) / firn_ids._window_ticks(c) = 1
$$;

-- Moves the tick up, and puts the worker in the gap.
CREATE OR REPLACE FUNCTION firn_ids._id_at(c firn_ids.constant_values, pos bigint) RETURNS bigint
LANGUAGE sql IMMUTABLE AS $$
    SELECT pos + (pos >> c.sequence_bits) * ((1::bigint << firn_ids._low_bits(c)) - (1 << c.sequence_bits)) + (c.worker::bigint << c.sequence_bits)
$$;

-- Names the setting by which a session remembers that it has checked the history. No session outlives a change of history.
CREATE OR REPLACE FUNCTION firn_ids._checked_setting(counter regclass) RETURNS text
LANGUAGE sql IMMUTABLE AS $$ SELECT 'firn.checked_' || counter::oid $$;

-- The shift goes first, so that whoever sees the window also sees its shift. A closed window is not tied to its shift, so
-- it gives no position even if a script sets the counter back.
CREATE OR REPLACE FUNCTION firn_ids._set_window(c firn_ids.constant_values, first_tick bigint, closed boolean) RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    next_tick bigint := first_tick + CASE WHEN closed THEN firn_ids._window_ticks(c) ELSE 0 END;
    shift     bigint := setval('firn_ids.mint_shift', (next_tick << c.sequence_bits) - nextval('firn_ids.mint_counter') - 1);
BEGIN
    RETURN firn_ids._store('firn_ids.mint_active_window', (first_tick << 10) | ((hashint8(shift) # closed::integer) & 1023));
END
$$;

-- The highest reading of the clock. No window begins before the reading that opened it, so a later one came from a script.
CREATE OR REPLACE FUNCTION firn_ids._highest_reading(c firn_ids.constant_values, now_ms bigint) RETURNS bigint
LANGUAGE sql AS $$
    SELECT greatest(now_ms, CASE
        WHEN pg_sequence_last_value('firn_ids.mint_clock') < c.epoch_ms + ((pg_sequence_last_value('firn_ids.mint_active_window') >> 10) + 1) * c.tick_ms
        THEN pg_sequence_last_value('firn_ids.mint_clock') END)
$$;

-- When a mark counts as set. No loss puts one further ahead than this, so a larger gap means that the clock is slow.
CREATE OR REPLACE FUNCTION firn_ids._marked_at(mark_ms bigint, longest_lease_ms bigint) RETURNS bigint
LANGUAGE sql AS $$ SELECT greatest(firn_ids._now_ms(), mark_ms - coalesce(longest_lease_ms, 30000) - 9000) $$;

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

-- Tries once to replace the window that a session could not use. Returns how many milliseconds to sleep before looking again.
CREATE OR REPLACE FUNCTION firn_ids._open_window(seen bigint, checked boolean) RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    c          firn_ids.constant_values;
    now_ms     bigint;
    intact     boolean;
    altered    boolean;
    reading_ms bigint;
    next_tick  bigint;
    last_ms    bigint;
    wait_ms    bigint := 0;
BEGIN
    IF NOT pg_try_advisory_xact_lock(1718186606, 'firn_ids.mint_counter'::regclass::oid::integer) THEN
        RETURN 1;
    END IF;
    c := firn_ids.constants();
    now_ms := firn_ids._now_ms();
    SELECT log_cnt > 0 AND pg_sequence_last_value('firn_ids.mint_shift') IS NOT NULL,
           EXISTS (SELECT FROM pg_sequence WHERE seqrelid = 'firn_ids.mint_counter'::regclass
                   AND (seqcache > 1 OR seqincrement NOT BETWEEN 1 AND firn_ids._window_ticks(c) << c.sequence_bits))
    INTO intact, altered FROM firn_ids.mint_active_window;
    IF now_ms - c.epoch_ms NOT BETWEEN 0 AND (c.tick_ms << c.timestamp_bits) - 1 THEN
        RAISE 'The database''s clock, %, is outside the layout', clock_timestamp() USING ERRCODE = 'object_not_in_prerequisite_state',
            HINT = 'Correct the clock, or move to a layout that covers it.';
    ELSIF altered THEN
        RAISE 'The sequence mint_counter has been altered, so it no longer counts up in small steps across sessions'
            USING ERRCODE = 'object_not_in_prerequisite_state', HINT = 'Run: ALTER SEQUENCE firn_ids.mint_counter CACHE 1 INCREMENT 1;';
    ELSIF NOT (checked AND intact) THEN
        PERFORM firn_ids._leap_if_lost(c);
    ELSIF seen = pg_sequence_last_value('firn_ids.mint_active_window') THEN
        reading_ms := firn_ids._highest_reading(c, now_ms);
        next_tick := greatest((seen >> 10) + firn_ids._window_ticks(c), (now_ms - c.epoch_ms) / c.tick_ms);
        last_ms := c.epoch_ms + (next_tick + firn_ids._window_ticks(c) - 1) * c.tick_ms;
        IF last_ms - c.epoch_ms >= c.tick_ms << c.timestamp_bits THEN
            RAISE 'The layout has no time left' USING ERRCODE = 'object_not_in_prerequisite_state', HINT = 'Move to a layout that ends later.';
        ELSIF last_ms <= firn_ids._latest_date(c, reading_ms) THEN
            -- Assigning spares the executor that PERFORM would start.
            reading_ms := setval('firn_ids.mint_clock', reading_ms);
            seen := firn_ids._set_window(c, next_tick, false);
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

-- Whether the window is still the open one, and no script has set it. Asked after numbers were taken from the counter, this
-- shows that none came from a script that sets all sequences back. It warns a session of a lead, at most once a minute.
CREATE OR REPLACE FUNCTION firn_ids._is_still_open(stored bigint) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    begins_ms bigint;
BEGIN
    IF NOT (SELECT last_value = stored AND log_cnt > 0 FROM firn_ids.mint_active_window) THEN
        RETURN false;
    END IF;
    begins_ms := (firn_ids.constants()).epoch_ms + (stored >> 10) * (firn_ids.constants()).tick_ms;
    IF begins_ms > firn_ids._now_ms() + 1000 AND begins_ms > coalesce(nullif(current_setting('firn.warned', true), '')::bigint, 0) + 60000 THEN
        RAISE WARNING 'IDs from SQL are dated ahead until %', to_timestamp(set_config('firn.warned', begins_ms::text, false)::bigint / 1000)
            USING DETAIL = 'The clock has stepped back, or the worker may have been in use until then.';
    END IF;
    RETURN true;
END
$$;

-- The slow path: takes one position, opening a window or waiting for one if it must.
CREATE OR REPLACE FUNCTION firn_ids._take_position() RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- Reading the window keeps the worker from changing until the transaction ends, so the constants are read after it.
    stored   bigint := pg_sequence_last_value('firn_ids.mint_active_window');
    checked  boolean := current_setting(firn_ids._checked_setting('firn_ids.mint_counter'), true) IS NOT DISTINCT FROM 'on';
    shift    bigint;
    pos      bigint;
    wait_ms  bigint;
BEGIN
    IF (firn_ids.constants()).worker IS NULL THEN
        RAISE 'Minting in SQL is off. Set firn.sql-minting=true, or call start_minting()' USING ERRCODE = 'object_not_in_prerequisite_state';
    ELSIF to_regclass('firn_ids.worker_leases_held') IS NULL THEN
        RAISE 'The lease tables are being restored, or were replaced by ones that do not guard the worker for SQL'
            USING ERRCODE = 'object_not_in_prerequisite_state', HINT = 'Finish the restore, or start a process that may migrate them.';
    ELSIF NOT checked AND (firn_ids.constants()).home <> (firn_ids._history()).home THEN
        RAISE 'This database is a copy, and the worker for SQL belongs to its original' USING ERRCODE = 'object_not_in_prerequisite_state',
            HINT = 'Start one process on it with firn.sql-minting=true, which reserves another.';
    END IF;
    LOOP
        IF NOT checked AND firn_ids._windows_hold() THEN
            checked := set_config(firn_ids._checked_setting('firn_ids.mint_counter'), 'on', false) = 'on';
        END IF;
        stored := pg_sequence_last_value('firn_ids.mint_active_window');
        shift := pg_sequence_last_value('firn_ids.mint_shift');
        IF checked AND firn_ids._is_tied(stored, shift) AND (stored >> 10) + firn_ids._window_ticks(firn_ids.constants())
            > (firn_ids._now_ms() - (firn_ids.constants()).epoch_ms) / (firn_ids.constants()).tick_ms
        THEN
            pos := shift + nextval('firn_ids.mint_counter');
            IF firn_ids._contains(firn_ids.constants(), stored, pos) AND firn_ids._is_still_open(stored) THEN
                RETURN pos;
            END IF;
        END IF;
        wait_ms := firn_ids._open_window(stored, checked);
        IF wait_ms > 0 THEN
            PERFORM pg_sleep(wait_ms / 1000.0);
        END IF;
    END LOOP;
END
$$;

REVOKE EXECUTE ON FUNCTION firn_ids._leap_if_lost, firn_ids._open_window FROM PUBLIC;
GRANT EXECUTE ON FUNCTION firn_ids._window_ticks, firn_ids._is_tied, firn_ids._contains, firn_ids._id_at, firn_ids._checked_setting,
    firn_ids._take_position TO PUBLIC;
