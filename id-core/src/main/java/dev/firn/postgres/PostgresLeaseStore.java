package dev.firn.postgres;

import dev.firn.store.Acquisition;
import dev.firn.store.ClockReading;
import dev.firn.store.Confirmation;
import dev.firn.store.LeaseRow;
import dev.firn.store.LeaseStore;
import dev.firn.store.Mark;
import dev.firn.store.Reservation;
import dev.firn.store.StoreException;
import dev.firn.store.StoredLayout;
import dev.firn.store.Terms;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The lease table in PostgreSQL, with the failover guard. */
public final class PostgresLeaseStore implements LeaseStore {
    /**
     * The layout row.
     *
     * @param history when the guard last restamped, in Unix microseconds, or 0
     */
    private record LayoutRow(
            StoredLayout layout,
            boolean stampDiffers,
            boolean termsUnknown,
            long history,
            long shortestQuarantineMillis,
            long notBeforeMillis) {}

    private final Terms terms;
    private final Migrations migrations;
    private final Failures failures;
    private final Transactions transactions;
    /** Apart from the lease's own, so that a reader never delays a renewal. */
    private final Transactions reads;

    private @Nullable LeaseSql sql;

    public PostgresLeaseStore(DataSource dataSource, Terms terms, Migrations migrations, LongSupplier localMillis) {
        this.terms = terms;
        this.migrations = migrations;
        failures = new Failures(migrations.schema());
        transactions = new Transactions(dataSource, failures, localMillis, terms.leaseMillis());
        reads = new Transactions(dataSource, failures, localMillis, terms.leaseMillis());
    }

    @Override
    public ClockReading readClock() throws StoreException {
        return transactions.run(Transaction::clock);
    }

    @Override
    public void register(boolean returning) throws StoreException {
        migrations.apply(transactions, failures);
        transactions.run(transaction -> {
            LeaseSql sql = sql(transaction);
            boolean inserted = transaction.update(sql.insertLayout()) == 1;
            boolean forgotten =
                    inserted && (returning || transaction.queryOne(sql.tableWasUsed(), row -> row.getBoolean(1)));
            requireLayout(transaction);
            if (!transaction.queryOne(sql.rowsAreComplete(), row -> row.getBoolean(1))) {
                int recorded = transaction.queryOne(sql.lockLayout(), row -> row.getInt(1));
                int created = transaction.update(sql.insertMissingRows());
                forgotten |= transaction.queryOne(sql.recordRowCount(), row -> row.getInt(1)) < recorded + created;
            }
            // Recorded even with the guard off: these rows cannot show their loss to a generator that has it on.
            if (forgotten) {
                transaction.update(sql.restamp(true));
            }
            return true;
        });
    }

    @Override
    public Acquisition acquire(String holder, Reservation reservation, Consumer<List<Mark>> beforeCommit)
            throws StoreException {
        return transactions.run(transaction -> {
            LeaseSql sql = sql(transaction);
            LayoutRow layout = requireLayout(transaction);
            if (layout.notBeforeMillis()
                    >= Math.min(
                            reservation.localMillis() + terms.maxWaitMillis(),
                            transaction.clock().databaseMillis())) {
                return new Acquisition.Guarded(layout.notBeforeMillis());
            }
            record Free(Mark mark, long notBeforeMillis) {}
            List<Free> free = transaction.query(
                    sql.lockFreeWorkers(reservation.localMillis()),
                    row -> new Free(new Mark(row.getInt(1), row.getLong(2)), row.getLong(3)));
            if (free.size() < terms.workers()) {
                return transaction.queryOne(
                        sql.census(reservation.localMillis()),
                        row -> new Acquisition.Shortage(
                                row.getInt("held"),
                                row.getInt("quarantined"),
                                row.getInt("marked_ahead"),
                                row.getInt("free"),
                                row.getLong("next_free_ms")));
            }
            List<Mark> found = free.stream()
                    .map(Free::mark)
                    .sorted(Comparator.comparingInt(Mark::rowKey))
                    .toList();
            long ceilingMillis = reservation.ceilingMillis(transaction.clock().databaseMillis());
            transaction.update(sql.take(holder, found.stream().map(Mark::rowKey).toList(), ceilingMillis));
            beforeCommit.accept(found);
            return new Acquisition.Granted(
                    found, free.get(0).notBeforeMillis(), confirm(transaction, ceilingMillis, layout));
        });
    }

    @Override
    public Optional<Confirmation> renew(String holder, List<Integer> rowKeys, long history, Reservation reservation)
            throws StoreException {
        return transactions.run(transaction -> {
            LayoutRow layout = readLayout(transaction);
            if (layout == null || !layout.layout().equals(terms.layout())) {
                return Optional.empty();
            }

            boolean inDoubt = terms.failoverGuard() && layout.history() != history;
            long expiresAfterMillis = inDoubt
                    ? Terms.survivesIfExpiringAfter(layout.history() / 1000, layout.shortestQuarantineMillis())
                    : 0;
            long ceilingMillis = reservation.ceilingMillis(transaction.clock().databaseMillis());
            int renewed =
                    transaction.update(sql(transaction).renew(holder, rowKeys, ceilingMillis, expiresAfterMillis));
            return renewed == rowKeys.size()
                    ? Optional.of(confirm(transaction, ceilingMillis, layout))
                    : Optional.empty();
        });
    }

    @Override
    public void release(String holder, List<Mark> marks) throws StoreException {
        transactions.run(transaction -> transaction.update(sql(transaction).release(holder, marks)));
    }

    @Override
    public List<LeaseRow> rows() throws StoreException {
        return reads.run(transaction -> transaction.query(
                LeaseSql.rows(migrations.schema()),
                row -> new LeaseRow(
                        row.getInt(1), row.getString(2), row.getString(3), row.getLong(4), row.getLong(5))));
    }

    @Override
    public void close() {
        transactions.close();
        reads.close();
    }

    private Confirmation confirm(Transaction transaction, long ceilingMillis, LayoutRow layout) throws SQLException {
        int free = transaction.queryOne(sql(transaction).countFree(), row -> row.getInt(1));
        return new Confirmation(ceilingMillis, layout.history(), free, transaction.clock());
    }

    private LayoutRow requireLayout(Transaction transaction) throws SQLException, StoreException {
        LayoutRow row = readLayout(transaction);
        if (row == null) {
            throw new StoreException(
                    StoreException.Kind.UNAVAILABLE,
                    "The layout row has just been removed.",
                    "It will be recreated.",
                    null);
        }
        if (!row.layout().equals(terms.layout())) {
            throw StoreException.otherLayout(row.layout(), terms.layout());
        }
        return row;
    }

    /** Also brings the guard up to date, unless the row is another layout's. */
    private @Nullable LayoutRow readLayout(Transaction transaction) throws SQLException {
        LayoutRow row = selectLayout(transaction);
        if (row == null || !row.layout().equals(terms.layout()) || !(row.termsUnknown() || row.stampDiffers())) {
            return row;
        }
        transaction.update(sql(transaction).recordTerms());
        if (row.stampDiffers()) {
            transaction.update(sql(transaction).restamp(false));
        }
        return selectLayout(transaction);
    }

    private @Nullable LayoutRow selectLayout(Transaction transaction) throws SQLException {
        List<LayoutRow> rows = transaction.query(
                sql(transaction).readLayout(),
                row -> new LayoutRow(
                        new StoredLayout(
                                row.getLong(1),
                                row.getLong(2),
                                row.getInt(3),
                                row.getInt(4),
                                row.getInt(5),
                                row.getInt(6)),
                        row.getBoolean("stamp_differs"),
                        row.getBoolean("terms_unknown"),
                        row.getLong("restamped_us"),
                        row.getLong("shortest_quarantine_ms"),
                        row.getLong("not_before_ms")));
        return rows.isEmpty() ? null : rows.get(0);
    }

    private LeaseSql sql(Transaction transaction) throws SQLException {
        if (sql == null) {
            sql = new LeaseSql(migrations.schema(), terms, canReadTimeline(transaction));
        }
        return sql;
    }

    private static boolean canReadTimeline(Transaction transaction) throws SQLException {
        try {
            transaction.execute("SAVEPOINT timeline; SELECT " + LeaseSql.TIMELINE + "; RELEASE timeline");
            return true;
        } catch (SQLException refused) {
            // If the connection itself failed, so does this.
            transaction.execute("ROLLBACK TO timeline");
            return false;
        }
    }
}
