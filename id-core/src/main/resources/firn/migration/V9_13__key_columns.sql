-- For readiness(): which columns hold a table's key, and what keeps each from holding an ID.
--
-- These functions read only the catalog, and never evaluate an expression of the application's. They run with the search path and
-- the planner's settings of readiness().

DO $$ BEGIN PERFORM pg_advisory_xact_lock(1718186606); END $$;

-- Whether the column is an identity or a serial.
CREATE OR REPLACE FUNCTION firn_ids._owns_sequence(relation oid, number smallint) RETURNS boolean
LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM pg_depend d JOIN pg_sequence s ON s.seqrelid = d.objid
                   WHERE d.refclassid = 'pg_class'::regclass AND d.refobjid = relation AND d.refobjsubid = number
                     AND d.classid = 'pg_class'::regclass)
$$;

-- The column that is to take IDs: the primary key. If that has several columns, or the table has none, it is the one with a
-- sequence, or else the one named id, or else the numbers in the primary key.
CREATE OR REPLACE FUNCTION firn_ids._key_of(relation oid) RETURNS SETOF smallint
LANGUAGE sql STABLE AS $$
    SELECT attnum FROM (
        SELECT a.attnum, CASE WHEN cardinality(k.conkey) = 1 OR firn_ids._owns_sequence(relation, a.attnum) THEN 1
                              WHEN lower(a.attname) = 'id' THEN 2
                              WHEN k.conkey IS NOT NULL AND t.typcategory = 'N' THEN 3 END AS choice
        FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
        LEFT JOIN pg_constraint k ON k.conrelid = relation AND k.contype = 'p'
        WHERE a.attrelid = relation AND a.attnum > 0 AND (k.conkey IS NULL OR a.attnum = ANY (k.conkey))
    ) candidates
    WHERE choice IS NOT NULL ORDER BY choice FETCH FIRST ROW WITH TIES
$$;

-- The copies of a column in audit tables. Those have no foreign key, so they are known by their names: customers_aud.id and
-- customers_history.customer_id hold customers.id. One in another schema belongs to that schema's own customers, if there is one.
CREATE OR REPLACE FUNCTION firn_ids._audit_columns(relation oid, number smallint) RETURNS TABLE (attrelid oid, attnum smallint)
LANGUAGE sql STABLE AS $$
    SELECT copy.attrelid, copy.attnum
    FROM pg_class t
    JOIN pg_attribute a ON a.attrelid = t.oid AND a.attnum = number
    JOIN pg_class audit ON audit.relkind IN ('r', 'p') AND audit.oid <> t.oid AND audit.relname = ANY (ARRAY(
        SELECT format(pattern, t.relname)::name
        FROM unnest('{%s_aud,%s_AUD,%s_audit,%s_AUDIT,%s_history,%s_hist,%s_log,%s_archive,aud_%s,AUD_%s,audit_%s}'::text[]) pattern))
    JOIN pg_attribute copy ON copy.attrelid = audit.oid
        AND (copy.attname = a.attname OR copy.attname = ANY (ARRAY(
            SELECT regexp_replace(t.relname, plural, singular) || '_' || a.attname
            FROM (VALUES ('$', ''), ('s$', ''), ('es$', ''), ('ies$', 'y')) endings (plural, singular))))
    WHERE t.oid = relation
      AND (audit.relnamespace = t.relnamespace
           OR NOT EXISTS (SELECT FROM pg_class WHERE relname = t.relname AND relnamespace = audit.relnamespace))
      AND (SELECT typcategory FROM pg_type WHERE oid = copy.atttypid) = (SELECT typcategory FROM pg_type WHERE oid = a.atttypid)
      -- A log numbers its own rows. An archive that was made with LIKE only seems to.
      AND (audit.relname ~ '_archive$' OR NOT firn_ids._owns_sequence(audit.oid, copy.attnum))
$$;

-- The key, and every column that gets its values: through foreign keys, inheritance, partitioning and auditing. A key that is itself
-- a foreign key brings in the key that it refers to.
CREATE OR REPLACE FUNCTION firn_ids._key_columns(relation oid) RETURNS TABLE (attrelid oid, attnum smallint)
LANGUAGE sql STABLE AS $$
    WITH RECURSIVE origin (attrelid, attnum) AS (
        SELECT relation, firn_ids._key_of(relation)
        UNION
        SELECT k.confrelid, k.confkey[array_position(k.conkey, o.attnum)]
        FROM origin o JOIN pg_constraint k ON k.conrelid = o.attrelid AND k.contype = 'f' AND o.attnum = ANY (k.conkey)
    ), holder (attrelid, attnum) AS (
        SELECT * FROM origin
        UNION
        SELECT next.* FROM holder h, LATERAL (
            -- pg_constraint has no index on the referenced table, and pg_depend does.
            SELECT k.conrelid, k.conkey[array_position(k.confkey, h.attnum)]
            FROM pg_depend d JOIN pg_constraint k ON k.oid = d.objid
            WHERE d.refclassid = 'pg_class'::regclass AND d.refobjid = h.attrelid AND d.refobjsubid = h.attnum
              AND d.classid = 'pg_constraint'::regclass AND k.confrelid = h.attrelid AND h.attnum = ANY (k.confkey)
            UNION ALL
            SELECT same.attrelid, same.attnum
            FROM (SELECT inhrelid FROM pg_inherits WHERE inhparent = h.attrelid
                  UNION ALL SELECT inhparent FROM pg_inherits WHERE inhrelid = h.attrelid) relative (oid)
            JOIN pg_attribute a ON a.attrelid = h.attrelid AND a.attnum = h.attnum
            JOIN pg_attribute same ON same.attrelid = relative.oid AND same.attname = a.attname
            UNION ALL
            SELECT * FROM firn_ids._audit_columns(h.attrelid, h.attnum)
        ) next
    )
    SELECT * FROM holder
$$;

-- What would refuse the ID sample in a column of any width. These are known by their text, so only the usual forms are found.
CREATE OR REPLACE FUNCTION firn_ids._value_limits(relation oid, number smallint, domains oid[], is_wide boolean, sample bigint)
RETURNS TABLE (problem text, advice text)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- The column's name as a pattern.
    name    text := (SELECT '[(.]' || regexp_replace(quote_ident(attname), '\W', E'\\\\\\&', 'g') FROM pg_attribute
                     WHERE attrelid = relation AND attnum = number);
    narrow  CONSTANT text := '\)::(integer|smallint)';
    setting CONSTANT text := '\(current_setting\([^)]*\)';
BEGIN
    RETURN QUERY
    SELECT format('The %s casts the column, or its value, to a narrow type', pg_describe_object(d.classid, d.objid, 0)), 'Make that a cast to bigint.'
    FROM (SELECT DISTINCT classid, objid FROM pg_depend WHERE refclassid = 'pg_class'::regclass AND refobjid = relation AND refobjsubid = number) d
    WHERE CASE d.classid
        WHEN 'pg_rewrite'::regclass THEN pg_get_ruledef(d.objid)
        WHEN 'pg_class'::regclass THEN pg_get_indexdef(d.objid)
        WHEN 'pg_constraint'::regclass THEN pg_get_constraintdef(d.objid)
        WHEN 'pg_policy'::regclass THEN (SELECT concat(pg_get_expr(polqual, polrelid), pg_get_expr(polwithcheck, polrelid)) FROM pg_policy WHERE oid = d.objid)
        WHEN 'pg_attrdef'::regclass THEN (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE oid = d.objid)
    END ~ format('(%1$s|(^|%1$s = )%2$s)%3$s', name, setting, narrow);

    -- A partition's own limits may be meant for old keys alone.
    IF (SELECT relispartition FROM pg_class WHERE oid = relation) THEN
        RETURN;
    END IF;

    RETURN QUERY
    SELECT format('The constraint %I sets a limit that IDs exceed', k.conname), 'Drop the constraint, or raise its limit.'
    FROM (SELECT oid, conname FROM pg_constraint WHERE conrelid = relation AND contype = 'c' AND conkey = ARRAY[number] AND conislocal
          UNION ALL SELECT oid, conname FROM pg_constraint WHERE contypid = ANY (domains)) k,
         pg_get_constraintdef(k.oid) definition
    WHERE definition !~ ' (OR|NOT) \(' AND substring(definition FROM '(?:\(VALUE|' || name || ') <=? \(?''?(\d+)')::numeric < sample;

    RETURN QUERY
    SELECT 'No partition takes today''s IDs', 'Add partitions by time, with bounds from min_id_at(), or a default partition.'
    FROM pg_partitioned_table p
    WHERE p.partrelid = relation AND p.partstrat <> 'h' AND p.partattrs[0] = number AND p.partdefid = 0 AND is_wide AND NOT EXISTS (
        SELECT FROM pg_inherits JOIN pg_class c ON c.oid = inhrelid,
            regexp_match(pg_get_expr(c.relpartbound, c.oid), 'FROM \(''?(-?\d+)?.* TO \(''?(-?\d+)?') bounds
        -- MINVALUE and MAXVALUE give NULL.
        WHERE inhparent = relation AND bounds IS NOT NULL AND sample::numeric <@ numrange(bounds[1]::numeric, bounds[2]::numeric, '[]'));
END
$$;

-- What keeps one column from holding any ID of 19 digits, or the ID sample, which is of today's size. The cure is either an action
-- of ALTER TABLE, or advice where a person must decide. An inherited column's type is cured in its parent.
CREATE OR REPLACE FUNCTION firn_ids._column_problems(relation oid, number smallint, sample bigint)
RETURNS TABLE (problem text, action text, changes_type boolean, advice text)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    a        record;
    base     regtype;
    modifier integer;
    domains  oid[] := '{}';
    scale    integer;
    fits     boolean;
    wider    text;
BEGIN
    SELECT attname, atttypid, atttypmod, attcollation, attidentity, attinhcount, relispartition INTO a
    FROM pg_attribute JOIN pg_class ON oid = attrelid WHERE attrelid = relation AND attnum = number;
    base := a.atttypid;
    modifier := a.atttypmod;
    WHILE (SELECT typtype = 'd' FROM pg_type WHERE oid = base) LOOP
        domains := domains || base::oid;
        SELECT typbasetype, typtypmod INTO base, modifier FROM pg_type WHERE oid = base;
    END LOOP;

    -- A modifier is -1 for no limit. Otherwise it is 4 more than a length, or than precision * 65536 + scale.
    IF base IN ('int2'::regtype, 'int4'::regtype, 'int8'::regtype) THEN
        fits := base = 'int8'::regtype;
        wider := 'bigint';
    ELSIF base = 'numeric'::regtype THEN
        scale := (modifier - 4) % 65536;
        fits := modifier = -1 OR (modifier - 4) / 65536 - scale >= 19;
        wider := CASE scale WHEN 0 THEN 'numeric(19)' ELSE 'numeric' END;
    ELSIF (SELECT typcategory = 'S' FROM pg_type WHERE oid = base) THEN
        fits := modifier = -1 OR modifier - 4 >= 19;
        wider := format_type(base, 19 + 4) || ' COLLATE ' || a.attcollation::regcollation;
    ELSE
        fits := false;
    END IF;

    IF NOT fits AND a.attinhcount = 0 THEN
        problem := format('The type %s cannot hold an ID', format_type(a.atttypid, a.atttypmod));
        IF wider IS NULL THEN
            advice := 'Add a bigint column, and move the key and all references to it.';
        ELSIF EXISTS (SELECT FROM pg_constraint WHERE contypid = ANY (domains))
            OR EXISTS (SELECT FROM pg_type WHERE oid = ANY (domains) AND (typnotnull OR typdefault IS NOT NULL))
        THEN
            advice := 'Create a domain over bigint with the rules of this one, and change the column to it.';
        ELSE
            action := format('ALTER %I TYPE %s', a.attname, wider);
        END IF;
        changes_type := action IS NOT NULL;
        RETURN NEXT;
    END IF;

    IF a.attidentity = 'a' AND NOT (a.relispartition AND a.attinhcount > 0) THEN
        RETURN QUERY SELECT 'The column is GENERATED ALWAYS, so it refuses a given value',
            format('ALTER %I SET GENERATED BY DEFAULT', a.attname), false, NULL;
    END IF;

    RETURN QUERY SELECT l.problem, NULL, false, l.advice FROM firn_ids._value_limits(relation, number, domains, fits, sample) l;
END
$$;

GRANT EXECUTE ON FUNCTION firn_ids._owns_sequence, firn_ids._key_of, firn_ids._audit_columns, firn_ids._key_columns,
    firn_ids._value_limits, firn_ids._column_problems TO PUBLIC;
