-- readiness(table): what keeps a table from taking IDs as its keys, and the cures.
--
-- Every cure can be executed. It is one statement that does all for one table or else nothing, or it is a comment. A comment never
-- contains a name, since a name may contain a line break.

DO $$ BEGIN PERFORM pg_advisory_xact_lock(1718186606); END $$;

-- Joins statements into one. NULLs are left out.
CREATE OR REPLACE FUNCTION firn_ids._atomically(statements text[]) RETURNS text
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    body text := array_to_string(statements, E';\n') || ';';
    tag  text := '$cure$';
BEGIN
    IF cardinality(array_remove(statements, NULL)) = 1 THEN
        RETURN body;
    END IF;
    WHILE strpos(body, tag) > 0 LOOP
        tag := rtrim(tag, '$') || '_$';
    END LOOP;
    RETURN format(E'DO %1$s BEGIN\n%2$s\nEND %1$s;', tag, body);
END
$$;

-- The rows for these columns of one table. A single statement changes them all, because each change of a type rewrites the table.
CREATE OR REPLACE FUNCTION firn_ids._table_readiness(target regclass, numbers smallint[], sample bigint)
RETURNS TABLE (relation regclass, column_name text, problem text, cure text)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    included CONSTANT text := '-- The statement in the first row for this table cures this too.';
    actions  text;
    retyped  name[];
    drops    text[];
    makes    text[];
    fills    text[];
    stuck    boolean;
BEGIN
    SELECT string_agg(p.action, ', ' ORDER BY a.attnum), array_agg(a.attname) FILTER (WHERE p.changes_type) INTO actions, retyped
    FROM pg_attribute a, firn_ids._column_problems(target, a.attnum, sample) p WHERE a.attrelid = target AND a.attnum = ANY (numbers);

    -- Triggers, policies and the like may read any view, so they go first and come back last. A partition's come after its parent's.
    -- Materialized views are filled after all that, or they would show rows that a policy hides.
    SELECT array_agg(r.dropping ORDER BY r.is_view, d.depth DESC),
           array_agg(nullif(array_to_string(r.making, E';\n'), '') ORDER BY r.is_view DESC, r.dropping IS NULL, d.depth),
           array_agg((SELECT 'REFRESH MATERIALIZED VIEW ' || oid::regclass FROM pg_class
                      WHERE oid = d.objid AND r.is_view AND relkind = 'm' AND relispopulated) ORDER BY d.depth),
           bool_or(r.making IS NULL) OR EXISTS (SELECT FROM firn_ids._obstacles(target, retyped))
    INTO drops, makes, fills, stuck
    FROM firn_ids._dependents(target, retyped) d LEFT JOIN firn_ids._remake(d.classid, d.objid) r ON true;

    RETURN QUERY
    SELECT target, a.attname::text, p.problem,
           CASE WHEN p.action IS NULL THEN '-- ' || p.advice
                WHEN stuck THEN '-- Remove what blocks the change, as the next rows say. Then call readiness again.'
                WHEN row_number() OVER in_order > 1 THEN included
                ELSE firn_ids._atomically(drops || format('ALTER TABLE %s %s', target, actions) || makes || fills) END
    FROM pg_attribute a, firn_ids._column_problems(target, a.attnum, sample) WITH ORDINALITY p
    WHERE a.attrelid = target AND a.attnum = ANY (numbers)
    WINDOW in_order AS (ORDER BY p.action IS NULL, a.attnum, p.ordinality)
    ORDER BY row_number() OVER in_order;

    RETURN QUERY SELECT target, o.blocked::text, o.problem, '-- ' || o.advice FROM firn_ids._obstacles(target, retyped) o;

    -- What merely belongs to a view, such as its index, is not worth a row.
    RETURN QUERY
    SELECT CASE WHEN r.is_view THEN d.objid::regclass ELSE target END, CASE WHEN r.is_view IS NOT TRUE THEN d.blocked::text END,
           format('The %s depends on %s.%I, and blocks changing its type', pg_describe_object(d.classid, d.objid, d.objsubid), target, d.blocked),
           CASE WHEN r.making IS NULL THEN '-- Drop it, and create it anew after the change.'
                WHEN stuck THEN '-- Once nothing else blocks the change, the statement for the table will drop it and create it anew.'
                ELSE included END
    FROM firn_ids._dependents(target, retyped) d LEFT JOIN firn_ids._remake(d.classid, d.objid) r ON true
    WHERE r.is_view IS NOT FALSE OR d.depth = 1 AND r.dropping IS NOT NULL
    ORDER BY d.depth, 3;
END
$$;

-- The catalog's statistics are often far behind, as after a restore. The planner's settings keep every lookup on its index all
-- the same. The others make the constants in a view's text mean the same to every session.
CREATE OR REPLACE FUNCTION firn_ids.readiness(target regclass)
RETURNS TABLE (relation regclass, column_name text, problem text, cure text)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
SET datestyle = ISO SET intervalstyle = postgres SET extra_float_digits = 3
SET jit = off SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    sample bigint := 1e17;
    t      record;
BEGIN
    IF NOT EXISTS (SELECT FROM pg_class WHERE oid = target AND relkind IN ('r', 'p')) THEN
        RAISE '% is not a table', coalesce(target::text, 'NULL') USING ERRCODE = 'wrong_object_type',
            HINT = 'Name the table whose key is to take IDs, as in readiness(''shop.customers'').';
    ELSIF NOT EXISTS (SELECT FROM firn_ids._key_of(target)) THEN
        RETURN QUERY SELECT target, NULL, 'The table has no primary key with a number in it, no serial column and none named id',
            '-- Add a bigint column as its primary key.';
    END IF;
    RETURN QUERY SELECT target, attname::text, 'The key is a generated column, so it refuses a given value', '-- Drop its expression.'
    FROM pg_attribute WHERE attrelid = target AND attgenerated <> '' AND attnum IN (SELECT firn_ids._key_of(target));
    IF (firn_ids.constants()).epoch_ms IS NOT NULL THEN
        sample := firn_ids.min_id_at(now());
    END IF;
    -- The table itself comes last, so that in the order of the cures it takes no ID before its references can.
    FOR t IN SELECT attrelid::regclass, array_agg(attnum) AS numbers FROM firn_ids._key_columns(target)
             GROUP BY attrelid ORDER BY attrelid = target, attrelid::regclass::text
    LOOP
        -- Reading a view's text locks its tables. Rolling back frees them, so that thousands do not fill the table of locks.
        BEGIN
            RETURN QUERY SELECT * FROM firn_ids._table_readiness(t.attrelid, t.numbers, sample);
            RAISE SQLSTATE 'FI000';
        EXCEPTION WHEN SQLSTATE 'FI000' THEN
            NULL;
        END;
    END LOOP;
END
$$;

GRANT EXECUTE ON FUNCTION firn_ids._atomically, firn_ids._table_readiness, firn_ids.readiness TO PUBLIC;
