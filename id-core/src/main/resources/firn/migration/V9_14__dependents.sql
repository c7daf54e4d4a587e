-- For readiness(): what keeps PostgreSQL from changing a column's type, and the statements that drop it and make it anew.
--
-- These functions only return text. They run with the search path of readiness(), so every name in it has its schema.

DO $$ BEGIN PERFORM pg_advisory_xact_lock(1718186606); END $$;

-- The objects that must go before these columns can change, in the table and its children, and all that depends on those in turn.
-- An object is given as in pg_depend, and with a column that it blocks. A view is deeper than every view that it reads.
CREATE OR REPLACE FUNCTION firn_ids._dependents(relation oid, columns name[])
RETURNS TABLE (classid regclass, objid oid, objsubid integer, blocked name, depth integer)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH RECURSIVE family (oid) AS (
        SELECT relation UNION SELECT inhrelid FROM family JOIN pg_inherits ON inhparent = family.oid
    ), found (classid, objid, objsubid, blocked, depth) AS (
        SELECT 'pg_class'::regclass, a.attrelid, a.attnum::integer, a.attname, 0
        FROM family JOIN pg_attribute a ON a.attrelid = family.oid AND a.attname = ANY (columns)
        UNION
        SELECT next.*, f.blocked, f.depth + 1 FROM found f, LATERAL (
            -- A view stands for its rule _RETURN.
            SELECT CASE WHEN r.oid IS NULL THEN d.classid::regclass ELSE 'pg_class' END, coalesce(r.ev_class, d.objid),
                   CASE WHEN d.objsubid > 0 AND (SELECT relkind IN ('v', 'm') FROM pg_class WHERE oid = d.objid) THEN 0 ELSE d.objsubid END
            FROM pg_depend d
            LEFT JOIN pg_rewrite r ON d.classid = 'pg_rewrite'::regclass AND r.oid = d.objid AND r.rulename = '_RETURN'
            WHERE d.refclassid = f.classid AND d.refobjid = f.objid AND r.ev_class IS DISTINCT FROM f.objid AND CASE
                -- PostgreSQL itself rebuilds a column's constraints, statistics, indexes, default and sequence.
                WHEN f.depth = 0 THEN d.refobjsubid = f.objsubid AND CASE d.classid
                    WHEN 'pg_class'::regclass THEN d.objsubid > 0
                    WHEN 'pg_attrdef'::regclass THEN (SELECT adnum <> f.objsubid FROM pg_attrdef WHERE oid = d.objid)
                    ELSE d.classid NOT IN ('pg_constraint'::regclass, 'pg_statistic_ext'::regclass) END
                WHEN f.classid = 'pg_class'::regclass THEN (SELECT relkind IN ('v', 'm') FROM pg_class WHERE oid = f.objid)
                    AND (d.deptype <> 'i' OR d.classid = 'pg_type'::regclass)
                -- A partition's copy of a trigger depends on the original, and not on the columns in its condition.
                WHEN f.classid = 'pg_trigger'::regclass THEN d.classid = 'pg_trigger'::regclass
                ELSE f.classid = 'pg_type'::regclass END
            OFFSET 0
        ) next
        -- Views can be made to read each other.
        WHERE f.depth < 100
    )
    SELECT classid, objid, objsubid, min(blocked)::name, max(depth) FROM found
    -- The row type of a view, and its array type, come and go with it.
    WHERE depth > 0 AND NOT (classid = 'pg_type'::regclass AND (SELECT typtype IN ('b', 'c') FROM pg_type WHERE oid = objid))
    GROUP BY classid, objid, objsubid;
END
$$;

CREATE OR REPLACE FUNCTION firn_ids._role_name(role oid) RETURNS text
LANGUAGE sql STABLE AS $$ SELECT CASE role WHEN 0 THEN 'PUBLIC' ELSE role::regrole::text END $$;

-- Gives a view that has been made anew the grants of today's, and none from default privileges.
CREATE OR REPLACE FUNCTION firn_ids._grant_statements(relation regclass) RETURNS text[]
LANGUAGE sql STABLE AS $$
    SELECT format('REVOKE ALL ON %s FROM %s', relation, concat_ws(', ', c.relowner::regrole, (
               SELECT string_agg(DISTINCT firn_ids._role_name(grantee), ', ')
               FROM pg_default_acl, aclexplode(defaclacl) WHERE defaclobjtype = 'r')))
        || ARRAY(
            SELECT format('GRANT %s ON %s TO %s', string_agg(privilege_type || of_column, ', '), relation, firn_ids._role_name(grantee))
                || CASE WHEN is_grantable THEN ' WITH GRANT OPTION' ELSE '' END
            FROM (SELECT '', coalesce(c.relacl, acldefault('r', c.relowner))
                  UNION ALL SELECT format(' (%I)', attname), attacl FROM pg_attribute WHERE attrelid = relation) lists (of_column, acl),
                 aclexplode(acl)
            GROUP BY grantee, is_grantable ORDER BY 1)
    FROM pg_class c WHERE c.oid = relation
$$;

-- Gives a materialized view, or one of its indexes, the settings that its definition does not show.
CREATE OR REPLACE FUNCTION firn_ids._tuning_statements(relation regclass) RETURNS text[] LANGUAGE sql STABLE AS $$
    SELECT array_agg(statement) FROM pg_class c, LATERAL (
        SELECT format('ALTER MATERIALIZED VIEW %s SET (toast.%s)', relation, option)
        FROM pg_class toast, unnest(toast.reloptions) option WHERE toast.oid = c.reltoastrelid
        UNION ALL
        SELECT format('ALTER MATERIALIZED VIEW %s ALTER %I SET %s', relation, attname, setting)
        FROM pg_attribute JOIN pg_type t ON t.oid = atttypid, unnest(ARRAY[
            'STATISTICS ' || nullif(attstattarget, -1),
            -- A server may keep options of its own here, such as pg_attver.
            (SELECT '(' || string_agg(option, ', ') || ')' FROM unnest(attoptions) option WHERE option ~ '^n_distinct'),
            'STORAGE ' || ('{"p": "PLAIN", "e": "EXTERNAL", "m": "MAIN", "x": "EXTENDED"}'::jsonb ->> nullif(attstorage, typstorage)::text),
            'COMPRESSION ' || ('{"p": "pglz", "l": "lz4"}'::jsonb ->> attcompression::text)]) setting
        WHERE attrelid = relation AND attnum > 0 AND c.relkind = 'm' AND setting IS NOT NULL
        UNION ALL
        SELECT format('ALTER INDEX %s ALTER %s SET STATISTICS %s', relation, attnum, attstattarget)
        FROM pg_attribute WHERE attrelid = relation AND c.relkind = 'i' AND attstattarget >= 0
        UNION ALL
        SELECT format('ALTER INDEX %s SET TABLESPACE %I', relation, spcname) FROM pg_tablespace WHERE oid = c.reltablespace AND c.relkind = 'i'
        UNION ALL
        SELECT format('ALTER MATERIALIZED VIEW %s CLUSTER ON %I', indrelid::regclass, c.relname)
        FROM pg_index WHERE indexrelid = relation AND indisclustered
    ) statements (statement)
    WHERE c.oid = relation
$$;

-- How to drop a dependent object, and to make it as it is today, though a materialized view stays empty. It
-- returns no row for a kind that a person must handle.
-- What belongs to a view, such as its indexes and triggers, is a dependent object of its own.
CREATE OR REPLACE FUNCTION firn_ids._remake(catalog regclass, object oid) RETURNS TABLE (is_view boolean, dropping text, making text[])
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- Such as 'materialized view' and 'shop.totals', or 'trigger' and 'stamp on shop.orders'.
    named   record := pg_identify_object(catalog, object, 0);
    subject text := upper(named.type) || ' ' || named.identity;
    states  jsonb := '{"D": "DISABLE", "R": "ENABLE REPLICA", "A": "ENABLE ALWAYS"}';
BEGIN
    IF EXISTS (SELECT FROM pg_depend WHERE classid = catalog AND objid = object AND deptype = 'e')
        OR EXISTS (SELECT FROM pg_seclabel WHERE classoid = catalog AND objoid = object) OR named.schema ~ '^pg_temp'
    THEN
        RETURN;
    END IF;
    is_view := named.type IN ('view', 'materialized view');
    dropping := 'DROP ' || subject;
    IF is_view THEN
        SELECT ARRAY[
            concat('CREATE ', subject, ' USING ' || quote_ident(m.amname), ' WITH (' || array_to_string(c.reloptions, ', ') || ')',
                   ' TABLESPACE ' || quote_ident(s.spcname), ' AS', rtrim(pg_get_viewdef(object), ';'),
                   CASE c.relkind WHEN 'm' THEN ' WITH NO DATA' END),
            format('ALTER %s OWNER TO %s', subject, c.relowner::regrole)]
            || firn_ids._grant_statements(object) || firn_ids._tuning_statements(object)
            || ARRAY(SELECT format('COMMENT ON COLUMN %s.%I IS %L', named.identity, attname, col_description(object, attnum))
                     FROM pg_attribute WHERE attrelid = object AND col_description(object, attnum) IS NOT NULL)
        INTO making
        FROM pg_class c LEFT JOIN pg_am m ON m.oid = c.relam LEFT JOIN pg_tablespace s ON s.oid = c.reltablespace WHERE c.oid = object;
    ELSIF named.type = 'index' THEN
        making := pg_get_indexdef(object) || firn_ids._tuning_statements(object);
    ELSIF named.type = 'trigger' THEN
        -- A partition's copy of a trigger comes and goes with the original.
        SELECT CASE tgparentid WHEN 0 THEN dropping END, ARRAY[CASE tgparentid WHEN 0 THEN pg_get_triggerdef(object) END,
               'ALTER TABLE ONLY ' || tgrelid::regclass || ' ' || (states ->> tgenabled::text) || ' TRIGGER ' || quote_ident(tgname)]
        INTO dropping, making FROM pg_trigger WHERE oid = object;
    ELSIF named.type = 'rule' THEN
        -- The statements inside a rule would end the statement of PL/pgSQL.
        SELECT ARRAY['EXECUTE ' || quote_literal(pg_get_ruledef(object)),
               'ALTER TABLE ' || ev_class::regclass || ' ' || (states ->> ev_enabled::text) || ' RULE ' || quote_ident(rulename)]
        INTO making FROM pg_rewrite WHERE oid = object;
    ELSIF named.type = 'policy' THEN
        SELECT ARRAY[concat('CREATE ', subject, CASE WHEN NOT polpermissive THEN ' AS RESTRICTIVE' END,
               ' FOR ', '{"r": "SELECT", "a": "INSERT", "w": "UPDATE", "d": "DELETE", "*": "ALL"}'::jsonb ->> polcmd::text,
               ' TO ', (SELECT string_agg(firn_ids._role_name(role), ', ') FROM unnest(polroles) role),
               ' USING (' || pg_get_expr(polqual, polrelid) || ')', ' WITH CHECK (' || pg_get_expr(polwithcheck, polrelid) || ')')]
        INTO making FROM pg_policy WHERE oid = object;
    ELSIF named.type = 'default value' THEN
        SELECT NULL, ARRAY[format('ALTER VIEW %s ALTER %I SET DEFAULT %s', adrelid::regclass, attname, pg_get_expr(adbin, adrelid))]
        INTO dropping, making FROM pg_attrdef d JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum JOIN pg_class c ON c.oid = adrelid
        WHERE d.oid = object AND c.relkind = 'v';
    END IF;
    IF making IS NOT NULL THEN
        making := making || ARRAY(SELECT format('COMMENT ON %s IS %L', subject, description) FROM pg_description
                                  WHERE objoid = object AND classoid = catalog AND objsubid = 0);
        RETURN NEXT;
    END IF;
END
$$;

-- What else keeps these columns from changing. No statement cures any of it safely.
CREATE OR REPLACE FUNCTION firn_ids._obstacles(relation oid, columns name[]) RETURNS TABLE (blocked name, problem text, advice text)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN QUERY
    WITH RECURSIVE family (oid) AS (
        SELECT relation UNION SELECT inhrelid FROM family JOIN pg_inherits ON inhparent = family.oid
    )
    SELECT a.attname, o.* FROM family
    JOIN pg_class c ON c.oid = family.oid
    JOIN pg_attribute a ON a.attrelid = c.oid AND a.attname = ANY (columns), LATERAL (
        SELECT format('The table %s is partitioned by this column, which therefore cannot change', c.oid::regclass),
               'Create a table that is partitioned by a bigint, and move the rows to it.'
        FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND objsubid = a.attnum AND deptype = 'i'
        UNION ALL
        SELECT format('The table %s inherits this column from several tables, so it cannot change', c.oid::regclass),
               'Detach that table with NO INHERIT, change the column in each table, and attach it again.'
        WHERE a.attinhcount > 1
        UNION ALL
        SELECT format('The change would rebuild the index that is the replica identity of %s, and forget that it is', c.oid::regclass),
               'Set REPLICA IDENTITY FULL on that partition until after the change.'
        FROM pg_index i JOIN pg_inherits ON inhrelid = i.indexrelid WHERE i.indrelid = c.oid AND i.indisreplident AND a.attnum = ANY (i.indkey)
        UNION ALL
        SELECT format('The table %s has its columns from the type %s', c.oid::regclass, c.reloftype::regtype),
               'Change the attribute of that type, with CASCADE.'
        WHERE c.reloftype <> 0
        UNION ALL
        SELECT format('The column %s.%I stores whole rows of %s, and blocks the change', u.oid::regclass, stored.attname, c.oid::regclass),
               'Change that column to another type, such as jsonb.'
        FROM pg_type t
        JOIN pg_depend d ON d.refclassid = 'pg_type'::regclass AND d.refobjid = ANY (ARRAY[t.oid, t.typarray]) AND d.classid = 'pg_class'::regclass
        JOIN pg_class u ON u.oid = d.objid AND u.relkind IN ('r', 'p', 'm')
        JOIN pg_attribute stored ON stored.attrelid = u.oid AND stored.attnum = d.objsubid
        WHERE t.oid = c.reltype
    ) o;
END
$$;

GRANT EXECUTE ON FUNCTION firn_ids._dependents, firn_ids._role_name, firn_ids._grant_statements, firn_ids._tuning_statements,
    firn_ids._remake, firn_ids._obstacles TO PUBLIC;
