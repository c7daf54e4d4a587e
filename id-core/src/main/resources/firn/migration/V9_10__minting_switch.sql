-- Giving a database a worker to mint with, exchanging it, and switching minting off.
--
-- There are three steps, each of which may be repeated, by any number of processes:
--   1. _plan_minter, in the database that mints, decides whether its worker may stay, and names the reservation;
--   2. _reserve_worker, where the leases are, reserves a worker under that name;
--   3. _mint_as, in the database that mints, switches to it.
-- A worker that was exchanged stays reserved until an operator releases it, because a failover could undo the third step.
--
-- The plan goes by these constants:
--   chosen_in           The identity of the database for which the worker was chosen. A logical copy has another.
--   addresses           Hashes of the addresses by which processes have reached this database, and the start of its server at
--   server_started_us   that time. A new address of a server that has started since is taken for a physical copy.
--   chosen_from         The range that the worker was chosen from. It only narrows, unless a process has no worker in common with it.
--   ranges_left         The ranges that were given up for that reason. Going back to one would swap the worker for ever.

DO $$ BEGIN PERFORM pg_advisory_xact_lock(1718186606); END $$;

-- Waits for the transactions that have minted, keeps new ones out, and returns a time that no ID is dated after.
-- Unlike setval alone, a restart of a sequence and what follows it are undone by a rollback.
CREATE OR REPLACE FUNCTION firn_ids._reset_minter(c firn_ids.constant_values) RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    mark_ms bigint;
BEGIN
    -- This changes nothing, and takes the lock.
    PERFORM firn_ids._run_ddl('ALTER SEQUENCE firn_ids.mint_active_window OWNED BY NONE');
    IF c.worker IS NOT NULL THEN
        PERFORM firn_ids._leap_if_lost(c);
        mark_ms := greatest(c.mark_ms,
            c.epoch_ms + ((pg_sequence_last_value('firn_ids.mint_active_window') >> 10) + firn_ids._window_ticks(c) - 1) * c.tick_ms);
    END IF;
    PERFORM firn_ids._run_ddl(format('ALTER SEQUENCE firn_ids.%I RESTART CACHE 1 INCREMENT 1', name))
    FROM unnest(ARRAY['mint_active_window', 'mint_shift', 'mint_counter', 'mint_clock', 'mint_history']) name;
    RETURN mark_ms;
END
$$;

-- Returns the constants as they should be. If their holder is not the present one, the worker is to be exchanged.
-- An operator who names a range insists on it; a process that is merely configured with one does not.
CREATE OR REPLACE FUNCTION firn_ids._plan_minter(leases_elsewhere boolean, wanted int4range, address integer, insists boolean)
RETURNS firn_ids.constant_values
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    c          firn_ids.constant_values := firn_ids._lock_constants();
    home       text := (firn_ids._history()).home;
    started_us bigint := extract(epoch FROM pg_postmaster_start_time()) * 1000000;
    is_copy    boolean := c.chosen_in <> home OR (c.home IS NOT NULL) <> leases_elsewhere
                          OR leases_elsewhere AND address <> ALL (c.addresses) AND c.server_started_us <> started_us;
    exchanges  boolean := c.worker IS NULL OR is_copy OR NOT c.worker <@ wanted;
BEGIN
    IF c.holder IS NULL THEN
        -- Later names derive from this one. It is random, since servers made from one image are alike in all else.
        c.holder := gen_random_uuid();
        PERFORM firn_ids._set_constants(c);
    END IF;
    IF c.worker IS NULL OR is_copy OR insists THEN
        c.chosen_from := wanted;
        c.ranges_left := NULL;
    ELSIF exchanges AND coalesce(c.chosen_from && wanted, true) THEN
        c.chosen_from := coalesce(c.chosen_from * wanted, wanted);
    ELSIF exchanges AND c.ranges_left && wanted THEN
        RAISE 'This database mints as worker %, from % to %. It has already left this process''s range, % to %',
            c.worker, lower(c.chosen_from), upper(c.chosen_from) - 1, lower(wanted), upper(wanted) - 1 USING ERRCODE = 'FI003';
    ELSIF exchanges THEN
        c.ranges_left := coalesce(c.ranges_left, '{}') + int4multirange(c.chosen_from);
        c.chosen_from := wanted;
    END IF;
    IF exchanges THEN
        -- Processes that start together come to the same name, and so reserve one worker.
        c.holder := format('SQL in %s/%s', current_database(),
            left(encode(sha256(convert_to(concat_ws('/', c.holder, home, started_us, c.chosen_from), 'UTF8')), 'hex'), 12));
    END IF;
    IF leases_elsewhere AND (exchanges OR coalesce(address <> ALL (c.addresses), true)) THEN
        c.addresses := array_remove(c.addresses, address) || address;
        c.server_started_us := started_us;
    END IF;
    c.chosen_in := home;
    c.home := CASE WHEN leases_elsewhere THEN home END;
    RETURN c;
END
$$;

-- former is the holder that the plan was made for, and leases are the constants of the database in which the worker is reserved.
CREATE OR REPLACE FUNCTION firn_ids._mint_as(
    former text, plan firn_ids.constant_values, worker integer, mark_ms bigint, leases firn_ids.constant_values) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    old      firn_ids.constant_values := firn_ids._lock_constants();
    c        firn_ids.constant_values := plan;
    switches boolean := (old.holder = plan.holder AND old.worker = worker AND old.mark_ms >= mark_ms) IS NOT TRUE;
    used_ms  bigint;
BEGIN
    IF (old.holder IN (former, plan.holder)) IS NOT TRUE
        OR NOT worker <@ (CASE WHEN plan.home IS NULL THEN old.worker_limit ELSE leases.worker_limit END)
        OR plan.home IS NULL AND NOT EXISTS (SELECT FROM firn_ids.reserved_workers WHERE holder = plan.holder AND worker_id = worker)
    THEN
        RAISE 'The reservation of worker % has just changed', worker USING ERRCODE = 'serialization_failure';
    END IF;
    c.epoch_ms := leases.epoch_ms;
    c.tick_ms := leases.tick_ms;
    c.timestamp_bits := leases.timestamp_bits;
    c.datacenter_bits := leases.datacenter_bits;
    c.worker_bits := leases.worker_bits;
    c.sequence_bits := leases.sequence_bits;
    c.first_lease_ms := CASE WHEN old.tick_ms IS NULL THEN leases.first_lease_ms
                             WHEN old.first_lease_ms + leases.first_lease_ms IS NOT NULL THEN least(old.first_lease_ms, leases.first_lease_ms) END;
    c.longest_lease_ms := old.longest_lease_ms;
    c.reservations := old.reservations;
    c.worker_limit := old.worker_limit;
    c.worker := worker;
    c.mark_ms := old.mark_ms;
    c.marked_at_ms := old.marked_at_ms;
    IF switches THEN
        -- Going on above the last ID keeps a session's IDs rising. A copy that was refusing to mint has no such ID.
        used_ms := firn_ids._reset_minter(old);
        c.mark_ms := greatest(mark_ms, CASE WHEN old.home IS NULL OR old.home = plan.chosen_in THEN used_ms END);
        c.marked_at_ms := firn_ids._marked_at(c.mark_ms, leases.longest_lease_ms);
        PERFORM firn_ids._set_window(c, greatest(c.mark_ms - c.epoch_ms, 0) / c.tick_ms - firn_ids._window_ticks(c) + 1, true),
                setval('firn_ids.mint_history', (firn_ids._history()).token);
    END IF;
    PERFORM firn_ids._set_constants(c);
END
$$;

-- For a database that has its own leases. Without arguments it chooses among the workers that generators use. Returns the worker_id.
CREATE OR REPLACE FUNCTION firn_ids.start_minting(first_worker_id integer DEFAULT NULL, last_worker_id integer DEFAULT NULL) RETURNS integer
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    c       firn_ids.constant_values := firn_ids._with_layout(firn_ids._lock_constants());
    most    integer := (1 << (c.datacenter_bits + c.worker_bits)) - 1;
    lowest  integer := coalesce(first_worker_id, 0);
    highest integer := coalesce(last_worker_id, first_worker_id, most);
    wanted  int4range;
    plan    firn_ids.constant_values;
    got     record;
BEGIN
    IF c.home IS NOT NULL THEN
        RAISE 'This database''s leases are in another' USING ERRCODE = 'object_not_in_prerequisite_state',
            HINT = 'Start one process on it with firn.sql-minting=true.';
    ELSIF lowest NOT BETWEEN 0 AND highest OR highest > most
        OR first_worker_id IS NULL AND c.datacenter_bits > 0 AND NOT EXISTS (SELECT FROM firn_ids.worker_leases)
    THEN
        RAISE 'Name a range within 0 to %, of datacenter and worker together', most USING ERRCODE = 'invalid_parameter_value';
    END IF;
    wanted := int4range(lowest, highest, '[]') * coalesce(c.worker_limit, '(,)');
    IF isempty(wanted) THEN
        RAISE 'This database is limited to the workers % to %', lower(c.worker_limit), upper(c.worker_limit) - 1
            USING ERRCODE = 'invalid_parameter_value', HINT = 'Name a range among them, or none.';
    END IF;
    plan := firn_ids._plan_minter(false, wanted, NULL, first_worker_id IS NOT NULL);
    got := firn_ids._reserve_worker(plan.holder, wanted, 0, NULL);
    IF got.worker IS NULL THEN
        RAISE 'No worker from % to % is free', lower(wanted), upper(wanted) - 1
            USING ERRCODE = 'object_in_use', HINT = 'Name another range, or stop a process.';
    END IF;
    PERFORM firn_ids._mint_as((firn_ids.constants()).holder, plan, got.worker, got.mark_ms, firn_ids.constants());
    RETURN got.worker;
END
$$;

-- Returns the statement that frees the worker. That is a step of its own, because a database that goes back to before this
-- call mints with the worker again.
CREATE OR REPLACE FUNCTION firn_ids.stop_minting() RETURNS text
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    c    firn_ids.constant_values := firn_ids._lock_constants();
    rest text;
BEGIN
    IF c.worker IS NOT NULL THEN
        rest := format('SELECT firn_ids.release_worker(%L, %s)', c.holder, firn_ids._reset_minter(c));
    END IF;
    c.holder := NULL;
    c.worker := NULL;
    c.mark_ms := NULL;
    PERFORM firn_ids._set_constants(c);
    -- A copy has no say over its original's worker.
    RETURN CASE WHEN c.home IS NULL OR c.home = (firn_ids._history()).home THEN rest END;
END
$$;

-- What this database mints as, and whether it inherited that from the database that it is a logical copy of.
CREATE OR REPLACE FUNCTION firn_ids._read_minter(
    OUT holder text, OUT worker integer, OUT mark_ms bigint, OUT leases_elsewhere boolean, OUT inherited boolean)
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT holder, worker, mark_ms, home IS NOT NULL, chosen_in <> (firn_ids._history()).home FROM firn_ids.constants()
$$;

REVOKE EXECUTE ON FUNCTION firn_ids._reset_minter FROM PUBLIC;
GRANT EXECUTE ON FUNCTION firn_ids._plan_minter, firn_ids._mint_as, firn_ids._read_minter, firn_ids.start_minting, firn_ids.stop_minting TO PUBLIC;
