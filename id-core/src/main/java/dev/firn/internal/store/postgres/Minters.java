package dev.firn.internal.store.postgres;

import dev.firn.internal.store.SqlWorkers;
import dev.firn.internal.store.StoreException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The databases that one process has switched SQL minting on for. It sets them up at the start. After that the lease's thread
 * talks only to the lease database, so that no other can delay a renewal, and a {@link MinterWatch} looks at the rest.
 */
final class Minters implements AutoCloseable {
    private final Transactions leases;
    private final Supplier<Transactions> leaseDatabase;
    private final List<Supplier<Transactions>> databases;
    private final Migrations migrations;
    private final MinterSql sql;
    private final MinterSetup setup;
    private final Failures failures;
    private final long watchPeriodMillis;
    private final Logger log;

    /** Null until the start has set every database up. */
    private volatile @Nullable MinterWatch watch;

    private boolean failing;

    /**
     * Connects to nothing yet.
     *
     * @param leaseDatabase makes a way to the lease database that is apart from the lease's own
     * @param databases the same for each database that is to mint, or empty if that is the lease database
     */
    Minters(
            Transactions leases,
            Supplier<Transactions> leaseDatabase,
            List<Supplier<Transactions>> databases,
            Migrations migrations,
            Failures failures,
            long watchPeriodMillis) {
        this.leases = leases;
        this.leaseDatabase = leaseDatabase;
        this.databases = databases;
        this.migrations = migrations.withoutMigrator();
        this.log = migrations.log();
        this.sql = new MinterSql(migrations.schema());
        this.setup = new MinterSetup(leases, sql, log);
        this.failures = failures;
        this.watchPeriodMillis = watchPeriodMillis;
    }

    /** See {@link dev.firn.internal.store.LeaseStore#keep}. */
    boolean keep(SqlWorkers workers, boolean mayChangeSchema) throws StoreException {
        MinterWatch started = watch;
        if (started == null) {
            MinterWatch fresh = new MinterWatch(start(workers), setup, log);
            fresh.start(watchPeriodMillis);
            watch = fresh;
            return true;
        }
        try {
            for (Minter minter : started.minters()) {
                putBack(minter, workers, mayChangeSchema);
            }
            failing = false;
        } catch (StoreException e) {
            if (!failing) {
                log.log(Level.WARNING, "Cannot make sure that the worker for SQL is still reserved. " + e.getMessage());
            }
            failing = true;
        }
        return !failing;
    }

    private List<MinterWatch.Watched> start(SqlWorkers workers) throws StoreException {
        if (!workers.wanted()) {
            checkUnasked(workers);
            return List.of();
        }
        if (databases.isEmpty()) {
            return List.of(new MinterWatch.Watched(leaseDatabase, setup.run(leases, false, workers)));
        }
        String home = identify(leases);
        List<MinterWatch.Watched> watched = new ArrayList<>();
        for (Supplier<Transactions> opener : databases) {
            try (Transactions database = opener.get()) {
                boolean elsewhere = !identify(database).equals(home);
                migrations.apply(database, failures, transaction -> false);
                watched.add(new MinterWatch.Watched(opener, setup.run(database, elsewhere, workers)));
            } catch (StoreException e) {
                throw failures.ofMintingDatabase(e);
            }
        }
        return watched;
    }

    /** Minting may have been switched on in SQL, or by another service, whose range is its own business. */
    private void checkUnasked(SqlWorkers workers) throws StoreException {
        Minter minter = setup.read(leases);
        Integer worker = minter.worker();
        if (worker == null || minter.leasesElsewhere()) {
            return;
        }
        if (minter.inherited()) {
            setup.run(leases, false, workers);
        } else if (!workers.includes(worker)) {
            log.log(
                    Level.WARNING,
                    "The lease database mints in SQL as worker " + worker + ", outside this process's range, "
                            + workers.firstRowKey() + " to " + workers.lastRowKey()
                            + ". If another database uses that worker, call start_minting with this range.");
        }
    }

    /** A database that has its own leases forgets its reservation and its minting together, so only other ones are at risk. */
    private void putBack(Minter minter, SqlWorkers workers, boolean mayChangeSchema) throws StoreException {
        String name = minter.name();
        Integer worker = minter.worker();
        if (!minter.leasesElsewhere()) {
            if (mayChangeSchema) {
                setup.run(leases, false, workers);
            }
        } else if (name != null && worker != null) {
            boolean forgotten = leases.run(transaction -> {
                boolean held = transaction.update(sql.holdRow(minter)) > 0;
                if (held && mayChangeSchema) {
                    transaction.execute(sql.reserve(name, worker, worker, 0, worker));
                }
                return held;
            });
            if (forgotten) {
                log.log(
                        Level.WARNING,
                        "The lease database had forgotten that worker " + worker + " is reserved for " + name
                                + ". It is reserved again. If it was forgotten for longer than a lease, a generator may have shared it.");
            }
        }
    }

    private static String identify(Transactions database) throws StoreException {
        return database.run(transaction -> transaction.queryOne(MinterSql.DATABASE, row -> row.getString(1)));
    }

    Optional<String> problem() {
        MinterWatch started = watch;
        return started == null ? Optional.empty() : started.problem();
    }

    @Override
    public void close() {
        MinterWatch started = watch;
        if (started != null) {
            started.close();
        }
    }
}
