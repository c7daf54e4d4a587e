-- States the schema's version. From here on, generators accept the schema.

DO $$ BEGIN PERFORM pg_advisory_xact_lock(1718186606); END $$;

CREATE OR REPLACE FUNCTION firn_ids.schema_version() RETURNS integer LANGUAGE sql STABLE PARALLEL SAFE AS 'SELECT 9';

GRANT EXECUTE ON FUNCTION firn_ids.schema_version TO PUBLIC;
