package dev.firn.internal.store.postgres;

import dev.firn.internal.clock.Time;
import dev.firn.internal.connect.Connections;
import dev.firn.internal.store.LeaseRow;
import dev.firn.internal.store.LeaseStore;
import dev.firn.internal.store.SqlWorkers;
import dev.firn.internal.store.StoreException;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import javax.sql.DataSource;

/** The lease tables in PostgreSQL. */
public final class PostgresLeaseStore implements LeaseStore {
    private static final long LONGEST_WATCH_PERIOD_MILLIS = 30_000;

    private final Migrations migrations;
    private final Failures failures;
    private final LeaseSql sql;
    private final Transactions transactions;
    /** Apart from the lease's own, so that a reader never delays a renewal. */
    private final Transactions reads;

    private final RestoreWatch restores;
    private final Minters minters;
    private final Time time;
    private boolean askedForFsync;

    public PostgresLeaseStore(
            Connections connections, List<DataSource> minting, Migrations migrations, Time time, long leaseMillis) {
        this.time = time;
        this.migrations = migrations;
        sql = new LeaseSql(migrations.schema());
        failures = new Failures(migrations.schema());
        restores = new RestoreWatch(failures);
        transactions = new Transactions(connections, failures, time, leaseMillis);
        reads = new Transactions(connections.occasional(), failures, time, leaseMillis);
        minters = new Minters(
                transactions,
                () -> new Transactions(connections.occasional(), failures, time, leaseMillis),
                minting.stream()
                        .<Supplier<Transactions>>map(
                                source -> () -> new Transactions(source, failures, time, leaseMillis))
                        .toList(),
                migrations,
                failures,
                Math.min(leaseMillis, LONGEST_WATCH_PERIOD_MILLIS));
    }

    @Override
    public void migrate() throws StoreException {
        migrations.apply(transactions, failures, restores);
    }

    @Override
    public <T> T transact(Work<T> work) throws StoreException {
        return transactions.run(transaction -> {
            warnOnceIfNotDurable(transaction);
            return work.run(new PostgresTables(transaction, sql, time, restores));
        });
    }

    private void warnOnceIfNotDurable(Transaction transaction) throws StoreException {
        if (!askedForFsync && transaction.queryOne(LeaseSql.LACKS_FSYNC, row -> row.getBoolean(1))) {
            migrations.log().log(
                    Level.WARNING,
                    "The lease database runs with fsync=off, so a power cut can lose leases unnoticed, and duplicate IDs. Set fsync=on, unless its data is for tests.");
        }
        askedForFsync = true;
    }

    @Override
    public boolean keep(SqlWorkers workers, boolean mayChangeSchema) throws StoreException {
        return minters.keep(workers, mayChangeSchema);
    }

    @Override
    public Optional<String> sqlMintingProblem() {
        return minters.problem();
    }

    @Override
    public List<LeaseRow> rows() throws StoreException {
        return reads.run(transaction -> transaction.query(
                sql.rows(),
                row -> new LeaseRow(
                        row.getInt(1), row.getString(2), row.getString(3), row.getLong(4), row.getLong(5))));
    }

    @Override
    public Optional<String> mintedBy(long id) throws StoreException {
        return reads.run(
                transaction -> transaction.queryOne(sql.mintedBy(id), row -> Optional.ofNullable(row.getString(1))));
    }

    @Override
    public Optional<Long> firstLeaseMillis() throws StoreException {
        return reads.run(transaction ->
                transaction.queryOne(sql.firstLease(), row -> Optional.ofNullable(row.getObject(1, Long.class))));
    }

    @Override
    public void close() {
        minters.close();
        transactions.close();
        reads.close();
    }
}
