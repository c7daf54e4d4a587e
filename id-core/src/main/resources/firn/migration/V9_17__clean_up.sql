-- Drops the functions of schemas 1 to 8 that are no longer used. Run it in another transaction than V9_07, so
-- that calls of next_id() which waited for that one can finish first.

DO $$ BEGIN PERFORM pg_advisory_xact_lock(1718186606); END $$;

DO $$
DECLARE
    obsolete regprocedure;
BEGIN
    IF to_regproc('firn_ids.take_places') IS NOT NULL THEN
        -- Waits for the calls that began in the old next_id(). This is the first lock that they take.
        ALTER SEQUENCE firn_ids.mint_shift OWNED BY NONE;
    END IF;
    FOR obsolete IN SELECT oid FROM pg_proc WHERE pronamespace = 'firn_ids'::regnamespace AND proname IN (
        'recorded_layout', 'remember_older_lease', 'now_ms', 'time_of', 'never_leased', 'begin_change', 'reserve_worker', 'end_reservation',
        'keep_reservation', 'restore_reservations', 'layout_of', 'follow_layout', 'id_at', 'is_current', 'pass_name', 'whereabouts',
        'take_places', 'reset_minter', 'name_minter', 'mint_as', 'refuse_stray_leases', 'remembered_until', 'held_until', 'open_entry',
        'record_hand_over', 'record_loss')
    LOOP
        BEGIN
            EXECUTE format('DROP FUNCTION %s', obsolete);
        EXCEPTION WHEN dependent_objects_still_exist THEN
            RAISE WARNING 'Firn no longer uses %, and has left it because another object depends on it', obsolete;
        END;
    END LOOP;
END
$$;
