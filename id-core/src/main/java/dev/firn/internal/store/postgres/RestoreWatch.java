package dev.firn.internal.store.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.firn.internal.store.StoreException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a running generator from recreating its tables where a restore is about to, which would make that fail. In the
 * database that it knows they were merely dropped. Another one that is still empty is waiting for its dump.
 */
final class RestoreWatch implements Migrations.Consent {
    /** Outlasts the moment between a script's DROP and its CREATE. */
    private static final long CALM_NANOS = 1_500_000_000;

    private static final String SIGNS_OF_RESTORE = """
        SELECT %s AS database,
               EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'pg_restore') AS restoring,
               EXISTS (SELECT FROM pg_tables WHERE schemaname !~ '^(pg_|information_schema$)') AS has_tables
        """.formatted(LeaseSql.DATABASE);

    private final Failures failures;
    private @Nullable String knownDatabase;
    private @Nullable Long calmSinceNanos;

    RestoreWatch(Failures failures) {
        this.failures = failures;
    }

    /** Records the database in which the tables were last seen. */
    void sawTablesIn(String database) {
        knownDatabase = database;
        calmSinceNanos = null;
    }

    @Override
    public boolean require(Transaction transaction) throws StoreException {
        String known = knownDatabase;
        if (known == null) {
            return false;
        }
        boolean calm = transaction.queryOne(
                SIGNS_OF_RESTORE,
                row -> !row.getBoolean("restoring")
                        && (known.equals(row.getString("database")) || row.getBoolean("has_tables")));
        long nowNanos = transaction.clock().receivedNanos();
        calmSinceNanos = calm ? requireNonNullElse(calmSinceNanos, (Long) nowNanos) : null;
        if (calmSinceNanos == null || nowNanos - calmSinceNanos < CALM_NANOS) {
            throw failures.awaitingRestore();
        }
        return true;
    }
}
