-- Reading IDs and leases in SQL. Safe to run twice. For another firn.schema, replace the schema name throughout.

DO $$ BEGIN PERFORM pg_advisory_xact_lock(1718186606); END $$;

CREATE OR REPLACE FUNCTION firn_ids.recorded_layout() RETURNS firn_ids.layout
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    l firn_ids.layout;
BEGIN
    SELECT * INTO l FROM firn_ids.layout;
    IF NOT FOUND THEN
        RAISE 'No layout is recorded yet' USING HINT = 'Start a generator on this schema once.';
    END IF;
    RETURN l;
END
$$;

CREATE OR REPLACE FUNCTION firn_ids.decode_id(
    id bigint, OUT minted_at timestamptz, OUT datacenter integer, OUT worker integer, OUT sequence integer)
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    l     firn_ids.layout := firn_ids.recorded_layout();
    ticks bigint := id >> (l.datacenter_bits + l.worker_bits + l.sequence_bits);
    ms    bigint;
BEGIN
    IF id < 0 OR ticks >> l.timestamp_bits <> 0 THEN
        RAISE '% is no ID of the recorded layout', id USING ERRCODE = 'invalid_parameter_value';
    END IF;
    ms := l.epoch_ms + ticks * l.tick_ms;
    -- Seconds and milliseconds apart, because to_timestamp takes a float.
    minted_at := to_timestamp(ms / 1000) + ms % 1000 * interval '1 ms';
    datacenter := (id >> (l.worker_bits + l.sequence_bits)) & ((1 << l.datacenter_bits) - 1);
    worker := (id >> l.sequence_bits) & ((1 << l.worker_bits) - 1);
    sequence := id & ((1 << l.sequence_bits) - 1);
END
$$;

CREATE OR REPLACE FUNCTION firn_ids.id_time(id bigint) RETURNS timestamptz
LANGUAGE sql STABLE STRICT PARALLEL SAFE AS $$ SELECT (firn_ids.decode_id(id)).minted_at $$;

CREATE OR REPLACE FUNCTION firn_ids.id_worker(id bigint) RETURNS integer
LANGUAGE sql STABLE STRICT PARALLEL SAFE AS $$ SELECT (firn_ids.decode_id(id)).worker $$;

CREATE OR REPLACE FUNCTION firn_ids.min_id_at(moment timestamptz) RETURNS bigint
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    l       firn_ids.layout := firn_ids.recorded_layout();
    elapsed numeric := floor(extract(epoch FROM moment) * 1000) - l.epoch_ms;
BEGIN
    IF elapsed < 0 OR elapsed >= l.tick_ms << l.timestamp_bits THEN
        RAISE 'No ID is dated %', moment USING ERRCODE = 'invalid_parameter_value',
            HINT = format('Use a time from the epoch, %s, to the last tick.', firn_ids.id_time(0));
    END IF;
    RETURN (elapsed::bigint / l.tick_ms) << (l.datacenter_bits + l.worker_bits + l.sequence_bits);
END
$$;

CREATE OR REPLACE VIEW firn_ids.lease_states AS
SELECT worker_id,
       worker_id >> worker_bits AS datacenter,
       worker_id & ((1 << worker_bits) - 1) AS worker,
       CASE
           WHEN holder IS NULL OR expires_at < statement_timestamp() - quarantine_ms * interval '1 ms' THEN 'free'
           WHEN expires_at <= statement_timestamp() THEN 'quarantined'
           ELSE 'held'
       END AS state,
       holder,
       expires_at,
       last_seen_ms
FROM firn_ids.worker_leases, firn_ids.layout;
