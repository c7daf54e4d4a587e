-- Changing the constants, and recording the layout in them.

DO $$ BEGIN PERFORM pg_advisory_xact_lock(1718186606); END $$;

CREATE OR REPLACE FUNCTION firn_ids._now_ms() RETURNS bigint
LANGUAGE sql AS $$ SELECT floor(date_part('epoch', clock_timestamp()) * 1000)::bigint $$;

-- Seconds and milliseconds apart, because to_timestamp takes a float.
CREATE OR REPLACE FUNCTION firn_ids._time_of(ms bigint) RETURNS timestamptz
LANGUAGE sql STABLE AS $$ SELECT to_timestamp(ms / 1000) + ms % 1000 * interval '1 ms' $$;

-- Takes any row that has the layout's columns. NULL if they are.
CREATE OR REPLACE FUNCTION firn_ids._layout_of(l anyelement) RETURNS text
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN 'epoch ' || l.epoch_ms || ', tick ' || l.tick_ms || 'ms, bits '
        || concat_ws(', ', l.timestamp_bits, l.datacenter_bits, l.worker_bits, l.sequence_bits);
END
$$;

-- Every function that writes with the owner's rights begins with this. The caller needs the rights of a generator.
CREATE OR REPLACE FUNCTION firn_ids._check_rights() RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF NOT has_table_privilege(coalesce(nullif(current_setting('role'), 'none'), session_user), 'firn_ids.layout', 'UPDATE') THEN
        RAISE 'permission denied for table layout' USING ERRCODE = 'insufficient_privilege';
    END IF;
END
$$;

-- Returns the constants, and keeps others from changing them until the transaction ends. Unlike an advisory lock, a
-- relation's lock also refreshes the session's view of the catalog.
CREATE OR REPLACE FUNCTION firn_ids._lock_constants() RETURNS firn_ids.constant_values
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM firn_ids._check_rights();
    LOCK firn_ids.reserved_workers IN SHARE UPDATE EXCLUSIVE MODE;
    RETURN firn_ids.constants();
END
$$;

-- An event trigger runs with the search path of the function that issued the DDL, and may name its tables without a schema.
CREATE OR REPLACE FUNCTION firn_ids._run_ddl(statement text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, "$user", public, pg_temp AS $$
BEGIN
    EXECUTE statement;
END
$$;

-- Issues DDL only if something changes. The layout is fixed as soon as any ID, index or generated column relies on it.
CREATE OR REPLACE FUNCTION firn_ids._set_constants(c firn_ids.constant_values) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    old    firn_ids.constant_values := firn_ids.constants();
    in_row text := (SELECT firn_ids._layout_of(l) FROM firn_ids.layout l);
BEGIN
    IF in_row <> firn_ids._layout_of(c) OR firn_ids._layout_of(old) <> firn_ids._layout_of(c) AND (
        num_nonnulls(old.longest_lease_ms, old.worker, old.reservations, old.worker_limit) > 0
        OR EXISTS (SELECT FROM pg_depend WHERE refclassid = 'pg_proc'::regclass
                   AND refobjid IN ('firn_ids.id_time(bigint)'::regprocedure, 'firn_ids.decode_id(bigint)'::regprocedure)))
    THEN
        RAISE 'The schema is in use with the layout [%], which cannot become [%]',
            coalesce(in_row, firn_ids._layout_of(old)), firn_ids._layout_of(c)
            USING ERRCODE = 'FI001', HINT = 'Keep the layout. For an unrelated set of IDs, use another firn.schema.';
    END IF;
    IF c IS DISTINCT FROM old THEN
        PERFORM firn_ids._run_ddl(format(
            'CREATE OR REPLACE FUNCTION firn_ids.constants() RETURNS firn_ids.constant_values LANGUAGE sql IMMUTABLE PARALLEL SAFE AS %L',
            format('SELECT %L::firn_ids.constant_values', c)));
    END IF;
END
$$;

-- Any of the three signs survives something that erases the other two.
CREATE OR REPLACE FUNCTION firn_ids._never_leased() RETURNS boolean
LANGUAGE sql AS $$
    SELECT (firn_ids.constants()).longest_lease_ms IS NULL AND NOT EXISTS (SELECT FROM firn_ids.layout)
       AND pg_sequence_last_value('firn_ids.guard_seal') IS NULL
$$;

-- A generator records its layout by itself. This is for SQL that needs one before the first has started.
CREATE OR REPLACE FUNCTION firn_ids.record_layout(
    epoch timestamptz DEFAULT '2024-01-01Z', tick_ms bigint DEFAULT 1, timestamp_bits integer DEFAULT 41,
    datacenter_bits integer DEFAULT 0, worker_bits integer DEFAULT 10, sequence_bits integer DEFAULT 12) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    c firn_ids.constant_values := firn_ids._lock_constants();
BEGIN
    IF (epoch >= 'epoch' AND epoch < '10000-01-01Z' AND epoch = date_trunc('milliseconds', epoch) AND tick_ms BETWEEN 1 AND 1000
        AND timestamp_bits BETWEEN 1 AND 52 AND datacenter_bits >= 0 AND worker_bits >= 0 AND sequence_bits BETWEEN 1 AND 30
        AND datacenter_bits + worker_bits <= 30 AND timestamp_bits + datacenter_bits + worker_bits + sequence_bits <= 63) IS NOT TRUE
    THEN
        RAISE 'That is no layout' USING ERRCODE = 'invalid_parameter_value',
            HINT = 'Use an epoch from 1970 in whole milliseconds, a tick of 1 to 1000 ms, and at most 63 bits: 1 to 52 for the timestamp, '
                   '30 for datacenter and worker together, and 1 to 30 for the sequence.';
    END IF;
    c.epoch_ms := round(date_part('epoch', epoch) * 1000);
    c.tick_ms := tick_ms;
    c.timestamp_bits := timestamp_bits;
    c.datacenter_bits := datacenter_bits;
    c.worker_bits := worker_bits;
    c.sequence_bits := sequence_bits;
    IF c.first_lease_ms IS NULL AND c.home IS NULL AND firn_ids._never_leased() THEN
        -- A generator's clock may be behind the database's.
        c.first_lease_ms := firn_ids._now_ms() - 4000;
    END IF;
    PERFORM firn_ids._set_constants(c);
END
$$;

-- For a schema whose first lease is on no record. The time can later be moved back, but not forward.
CREATE OR REPLACE FUNCTION firn_ids.record_first_lease(moment timestamptz) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    c         firn_ids.constant_values := firn_ids._lock_constants();
    latest_ms bigint;
BEGIN
    SELECT least(c.first_lease_ms, firn_ids._now_ms(), min(last_seen_ms)) INTO latest_ms FROM firn_ids.worker_leases WHERE last_seen_ms > 0;
    IF (isfinite(moment) AND date_part('epoch', moment) * 1000 <= latest_ms) IS NOT TRUE THEN
        RAISE 'The first lease was not at %', moment USING ERRCODE = 'invalid_parameter_value',
            HINT = format('Use a time before the oldest Firn ID, and no later than %s.', to_timestamp(latest_ms / 1000));
    END IF;
    c.first_lease_ms := floor(date_part('epoch', moment) * 1000);
    PERFORM firn_ids._set_constants(c);
END
$$;

GRANT EXECUTE ON FUNCTION firn_ids.record_layout, firn_ids.record_first_lease TO PUBLIC;

-- The layout may so far be in the table alone.
DO $$
BEGIN
    PERFORM firn_ids.record_layout(firn_ids._time_of(epoch_ms), tick_ms, timestamp_bits, datacenter_bits, worker_bits, sequence_bits)
    FROM firn_ids.layout;
END
$$;
