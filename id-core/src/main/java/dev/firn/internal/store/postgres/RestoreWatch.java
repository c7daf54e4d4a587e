package dev.firn.internal.store.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.firn.internal.store.StoreException;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a running generator may recreate its missing tables. In the database where it last saw them, they were
 * merely dropped, and it may. Another database that is still empty is probably about to receive a dump, whose restore
 * would fail if the tables existed.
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
