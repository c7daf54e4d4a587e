package dev.firn.internal.store.postgres;

import static dev.firn.internal.store.postgres.LeaseSql.quote;

import dev.firn.internal.store.StoreException;
import java.util.List;

/** What the catalog says of Firn's schema. */
enum SchemaState {
    /** A table is missing, so migrating would create it. */
    LACKS_TABLES,
    OUTDATED,
    /** It works, but its grants were left out of a restore, or older migration files have run over it. */
    NEEDS_REPAIR,
    CURRENT;

    private static final int VERSION = 9;

    private static final String NAMES = """
        WITH n AS (SELECT oid FROM pg_namespace WHERE nspname = %s)
        SELECT relname FROM pg_class, n WHERE relnamespace = n.oid
        UNION ALL SELECT 'grants' FROM pg_class, n WHERE relnamespace = n.oid AND relname = 'mint_active_window' AND relacl IS NOT NULL
        UNION ALL SELECT proname FROM pg_proc, n WHERE pronamespace = n.oid AND proname IN ('schema_version', 'remember')
        UNION ALL SELECT 'immutable id_time' FROM pg_proc, n WHERE pronamespace = n.oid AND proname = 'id_time' AND provolatile = 'i'
        """;

    static SchemaState of(String schema, Transaction transaction) throws StoreException {
        List<String> names = transaction.query(NAMES.formatted(quote(schema)), row -> row.getString(1));
        if (!names.containsAll(List.of("layout", "worker_leases", "lease_history"))) {
            return LACKS_TABLES;
        }
        // A restore adds keys and indexes last, so tables with no primary key are being restored. A table that has the
        // key but lacks the index was made by an older migration.
        boolean restoring = !names.contains("worker_leases_pkey");
        boolean complete = names.containsAll(List.of("lease_states", "schema_version"))
                && (restoring || names.contains("worker_leases_held"));
        if (!complete
                || transaction.queryOne("SELECT \"" + schema + "\".schema_version()", row -> row.getInt(1)) < VERSION) {
            return OUTDATED;
        }
        boolean sound = names.containsAll(List.of("grants", "immutable id_time")) && !names.contains("remember");
        return sound || restoring ? CURRENT : NEEDS_REPAIR;
    }
}
