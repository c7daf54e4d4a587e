-- The functions that mint. V9_06 explains windows, and has the slow path.

DO $$ BEGIN PERFORM pg_advisory_xact_lock(1718186606); END $$;

-- Whether the clock lies within a window. abs reads the clock once, and BETWEEN would twice.
CREATE OR REPLACE FUNCTION firn_ids._is_current(c firn_ids.constant_values, stored bigint) RETURNS boolean
LANGUAGE sql AS $$
    SELECT abs(date_part('epoch', clock_timestamp()) * (1000.0 / c.tick_ms)::float8
               - (c.epoch_ms::numeric / c.tick_ms + firn_ids._window_ticks(c) / 2.0)::float8 - (stored >> 10))
           < (firn_ids._window_ticks(c) / 2.0)::float8
$$;

-- The fast path runs with the caller's rights, which is much cheaper. This is _checked_setting, or NULL if the grants below are
-- missing, as after a restore with --no-acl. It is folded into the plan of next_id(), and a change of grants renews that plan.
CREATE OR REPLACE FUNCTION firn_ids._fast_path_setting(active_window regclass, shift regclass, counter regclass) RETURNS text
LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN has_sequence_privilege('public', active_window, 'SELECT') AND has_sequence_privilege('public', shift, 'SELECT')
                 AND has_sequence_privilege('public', counter, 'USAGE') THEN firn_ids._checked_setting(counter) END
$$;

-- Each use of constants() is folded when its expression is planned. A variable would be read at every call.
CREATE OR REPLACE FUNCTION firn_ids.next_id() RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
    stored bigint := CASE
        WHEN current_setting(firn_ids._fast_path_setting('firn_ids.mint_active_window', 'firn_ids.mint_shift', 'firn_ids.mint_counter'), true) = 'on'
        THEN pg_sequence_last_value('firn_ids.mint_active_window') END;
    shift  bigint := CASE WHEN firn_ids._is_current(firn_ids.constants(), stored) THEN pg_sequence_last_value('firn_ids.mint_shift') END;
    pos    bigint := CASE WHEN firn_ids._is_tied(stored, shift) THEN shift + nextval('firn_ids.mint_counter') END;
BEGIN
    IF firn_ids._contains(firn_ids.constants(), stored, pos) IS NOT TRUE THEN
        pos := firn_ids._take_position();
    END IF;
    RETURN firn_ids._id_at(firn_ids.constants(), pos);
END
$$;

-- Takes one position by the slow path, and then more from the same window. Batches are small, since one is dropped if
-- its window closes meanwhile.
CREATE OR REPLACE FUNCTION firn_ids.next_ids(count bigint) RETURNS SETOF bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    first  bigint;
    stored bigint;
    shift  bigint;
    batch  bigint[];
BEGIN
    IF (count BETWEEN 0 AND 1000000) IS NOT TRUE THEN
        RAISE 'count is %, but must lie between 0 and 1000000', count USING ERRCODE = 'invalid_parameter_value';
    END IF;
    WHILE count > 0 LOOP
        first := firn_ids._take_position();
        RETURN NEXT firn_ids._id_at(firn_ids.constants(), first);
        count := count - 1;
        stored := pg_sequence_last_value('firn_ids.mint_active_window');
        shift := pg_sequence_last_value('firn_ids.mint_shift');
        IF count > 0 AND firn_ids._is_tied(stored, shift) AND firn_ids._contains(firn_ids.constants(), stored, first) THEN
            SELECT array_agg(firn_ids._id_at(firn_ids.constants(), pos)) INTO batch FROM (
                SELECT shift + nextval('firn_ids.mint_counter') FROM generate_series(1, least(count, 2000,
                    (((stored >> 10) + firn_ids._window_ticks(firn_ids.constants())) << (firn_ids.constants()).sequence_bits) - first - 1))
            ) AS taken (pos) WHERE firn_ids._contains(firn_ids.constants(), stored, pos);
            IF batch IS NOT NULL AND firn_ids._is_still_open(stored) THEN
                RETURN QUERY SELECT unnest(batch);
                count := count - cardinality(batch);
            END IF;
        END IF;
    END LOOP;
END
$$;

GRANT EXECUTE ON FUNCTION firn_ids._is_current, firn_ids._fast_path_setting, firn_ids.next_id, firn_ids.next_ids TO PUBLIC;
GRANT SELECT ON SEQUENCE firn_ids.mint_active_window, firn_ids.mint_shift TO PUBLIC;
GRANT USAGE ON SEQUENCE firn_ids.mint_counter TO PUBLIC;
