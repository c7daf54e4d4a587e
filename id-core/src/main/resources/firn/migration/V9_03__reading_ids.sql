-- Taking IDs apart, and making them from a time. These functions read only the constants, so they need no right to a table.

DO $$ BEGIN PERFORM pg_advisory_xact_lock(1718186606); END $$;

-- Returns its argument, or fails if that has no layout.
CREATE OR REPLACE FUNCTION firn_ids._with_layout(c firn_ids.constant_values) RETURNS firn_ids.constant_values
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    IF c.tick_ms IS NULL THEN
        RAISE 'No layout is recorded yet' USING HINT = 'Start a generator on this schema once, or call record_layout().';
    END IF;
    RETURN c;
END
$$;

-- The number of bits below the timestamp.
CREATE OR REPLACE FUNCTION firn_ids._low_bits(c firn_ids.constant_values) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$ SELECT c.datacenter_bits + c.worker_bits + c.sequence_bits $$;

CREATE OR REPLACE FUNCTION firn_ids.decode_id(
    id bigint, OUT minted_at timestamptz, OUT datacenter integer, OUT worker integer, OUT sequence integer)
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    c     firn_ids.constant_values := firn_ids._with_layout(firn_ids.constants());
    ticks bigint := id >> firn_ids._low_bits(c);
BEGIN
    IF id < 0 OR ticks >> c.timestamp_bits <> 0 THEN
        RAISE '% is no ID of the recorded layout', id USING ERRCODE = 'invalid_parameter_value';
    END IF;
    minted_at := firn_ids._time_of(c.epoch_ms + ticks * c.tick_ms);
    datacenter := (id >> (c.worker_bits + c.sequence_bits)) & ((1 << c.datacenter_bits) - 1);
    worker := (id >> c.sequence_bits) & ((1 << c.worker_bits) - 1);
    sequence := id & ((1 << c.sequence_bits) - 1);
END
$$;

-- One expression, so that the planner inlines it and folds the constants. A float has the microsecond right up to the
-- year 2106. decode_id does the later dates, and refuses what is no ID.
CREATE OR REPLACE FUNCTION firn_ids.id_time(id bigint) RETURNS timestamptz
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE
        WHEN id >= 0 AND id >> firn_ids._low_bits(firn_ids.constants()) < least(
            1::bigint << (firn_ids.constants()).timestamp_bits,
            (4294967296000 - (firn_ids.constants()).epoch_ms) / (firn_ids.constants()).tick_ms)
        THEN to_timestamp(((id >> firn_ids._low_bits(firn_ids.constants())) * (firn_ids.constants()).tick_ms
                           + (firn_ids.constants()).epoch_ms)::float8 / 1000)
        ELSE (firn_ids.decode_id(id)).minted_at
    END
$$;

CREATE OR REPLACE FUNCTION firn_ids.id_worker(id bigint) RETURNS integer
LANGUAGE sql STABLE STRICT PARALLEL SAFE AS $$ SELECT (firn_ids.decode_id(id)).worker $$;

CREATE OR REPLACE FUNCTION firn_ids.min_id_at(moment timestamptz) RETURNS bigint
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    c       firn_ids.constant_values := firn_ids._with_layout(firn_ids.constants());
    elapsed numeric := floor(extract(epoch FROM moment) * 1000) - c.epoch_ms;
BEGIN
    IF elapsed < 0 OR elapsed >= c.tick_ms << c.timestamp_bits THEN
        RAISE 'No ID is dated %', moment USING ERRCODE = 'invalid_parameter_value',
            HINT = format('Use a time from the epoch, %s, to the last tick.', firn_ids.id_time(0));
    END IF;
    RETURN (elapsed::bigint / c.tick_ms) << firn_ids._low_bits(c);
END
$$;

-- Time before the first lease is unused on every worker, so n may fill all the bits below the timestamp.
CREATE OR REPLACE FUNCTION firn_ids.import_id(at timestamptz, n bigint) RETURNS bigint
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    c        firn_ids.constant_values := firn_ids._with_layout(firn_ids.constants());
    low_bits integer := firn_ids._low_bits(c);
    ticks    numeric := floor((extract(epoch FROM at) * 1000 - c.epoch_ms) / c.tick_ms);
    -- The first lease may have been recorded by a clock that was fast.
    until_ms bigint := least(c.first_lease_ms, date_part('epoch', statement_timestamp()) * 1000 - 4000);
BEGIN
    IF c.first_lease_ms IS NULL THEN
        RAISE 'This schema has no record of its first lease, so any time may be in use' USING ERRCODE = 'object_not_in_prerequisite_state',
            HINT = 'Call record_first_lease once, with a time before the oldest Firn ID.';
    ELSIF ticks < 0 THEN
        RAISE 'No ID is dated %, which is before the epoch, %', at, firn_ids.id_time(0) USING ERRCODE = 'invalid_parameter_value',
            HINT = 'The epoch cannot change. Give older rows its time, or begin a new firn.schema with an earlier firn.epoch.';
    ELSIF c.epoch_ms + (ticks + 1) * c.tick_ms > until_ms OR ticks >= 1::bigint << c.timestamp_bits THEN
        RAISE 'Leases may have used the time %', at USING ERRCODE = 'invalid_parameter_value',
            HINT = format('Import rows from before %s. Later ones take next_id().', to_timestamp((until_ms - c.tick_ms) / 1000));
    ELSIF n >> low_bits <> 0 THEN
        RAISE 'n is %, but must lie between 0 and %', n, (1::bigint << low_bits) - 1 USING ERRCODE = 'invalid_parameter_value',
            HINT = 'It need differ only among the rows of one tick, so number those.';
    END IF;
    RETURN (ticks::bigint << low_bits) | n;
END
$$;

GRANT EXECUTE ON FUNCTION firn_ids._with_layout, firn_ids._low_bits, firn_ids._time_of,
    firn_ids.decode_id, firn_ids.id_time, firn_ids.id_worker, firn_ids.min_id_at, firn_ids.import_id TO PUBLIC;
