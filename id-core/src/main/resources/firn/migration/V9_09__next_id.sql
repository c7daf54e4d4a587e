-- The functions that mint. V9_06 explains windows, and has the slow path.

DO $$ BEGIN PERFORM pg_advisory_xact_lock(1718186606); END $$;

-- Whether the clock lies within a window. abs reads the clock once, and BETWEEN would twice.
CREATE OR REPLACE FUNCTION firn_ids._is_current(c firn_ids.constant_values, first_tick bigint) RETURNS boolean
LANGUAGE sql AS $$
    SELECT abs(first_tick * c.tick_ms + (c.epoch_ms + firn_ids._window_ticks(c) * c.tick_ms / 2.0)::float8
               - date_part('epoch', clock_timestamp()) * 1000) < (firn_ids._window_ticks(c) * c.tick_ms / 2.0)::float8
$$;

-- The fast path runs with the caller's rights, which is several times cheaper. Without the grants below, as after a restore with
-- --no-acl, every call takes the slow path. Each use of constants() is folded when its expression is planned.
CREATE OR REPLACE FUNCTION firn_ids.next_id() RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
    stored bigint := CASE WHEN current_setting(firn_ids._checked_setting('firn_ids.mint_counter'), true) = 'on'
                           AND has_sequence_privilege('firn_ids.mint_active_window'::regclass, 'SELECT')
                          THEN pg_sequence_last_value('firn_ids.mint_active_window') END;
    shift  bigint := CASE WHEN firn_ids._is_current(firn_ids.constants(), stored >> 10) THEN pg_sequence_last_value('firn_ids.mint_shift') END;
    pos    bigint := CASE WHEN stored = firn_ids._pack_window(stored >> 10, shift) THEN shift + nextval('firn_ids.mint_counter') END;
BEGIN
    RETURN CASE WHEN (pos >> (firn_ids.constants()).sequence_bits) - (stored >> 10) BETWEEN 0 AND firn_ids._window_ticks(firn_ids.constants()) - 1
                THEN firn_ids._id_at(firn_ids.constants(), pos)
                ELSE firn_ids._take_id() END;
END
$$;

-- A subquery in next_id() would keep PL/pgSQL from evaluating that expression directly.
CREATE OR REPLACE FUNCTION firn_ids._take_id() RETURNS bigint
LANGUAGE plpgsql AS $$
BEGIN
    RETURN (SELECT firn_ids._take_ids(1));
END
$$;

CREATE OR REPLACE FUNCTION firn_ids.next_ids(count bigint) RETURNS SETOF bigint
LANGUAGE sql AS $$ SELECT firn_ids._take_ids(count) $$;

GRANT EXECUTE ON FUNCTION firn_ids._is_current, firn_ids._take_id, firn_ids.next_id, firn_ids.next_ids TO PUBLIC;
GRANT SELECT ON SEQUENCE firn_ids.mint_active_window, firn_ids.mint_shift TO PUBLIC;
GRANT USAGE ON SEQUENCE firn_ids.mint_counter TO PUBLIC;
