package dev.firn.internal.store.postgres;

import dev.firn.internal.clock.Time;
import dev.firn.internal.store.Census;
import dev.firn.internal.store.ClockReading;
import dev.firn.internal.store.Guard;
import dev.firn.internal.store.Member;
import dev.firn.internal.store.Snapshot;
import dev.firn.internal.store.StoreException;
import dev.firn.internal.store.StoredLayout;
import dev.firn.internal.store.Tables;
import dev.firn.internal.store.WorkerLimit;
import dev.firn.internal.store.WorkerRow;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Turns the rows of {@link LeaseSql}'s statements into values. */
final class PostgresTables implements Tables {
    private final Transaction transaction;
    private final LeaseSql sql;
    private final Time time;
    private final RestoreWatch restores;
    private boolean holdsTables;
    private boolean holdsWorkers;

    PostgresTables(Transaction transaction, LeaseSql sql, Time time, RestoreWatch restores) {
        this.transaction = transaction;
        this.sql = sql;
        this.time = time;
        this.restores = restores;
    }

    @Override
    public ClockReading clock() {
        return transaction.clock();
    }

    @Override
    public Snapshot read() throws StoreException {
        long sentMillis = time.wallMillis();
        return transaction.queryOne(withTables(sql.read()), row -> {
            restores.sawTablesIn(row.getString("database"));
            Long ceiling = row.getObject("ceiling_ms", Long.class);
            Integer first = row.getObject("first_worker_id", Integer.class);
            return new Snapshot(
                    layout(row.getArray("layout")),
                    row.getLong("registered_lease_ms"),
                    new Guard(row.getLong("longest_lease_ms"), row.getLong("not_before_ms")),
                    row.getBoolean("lost"),
                    ceiling == null ? OptionalLong.empty() : OptionalLong.of(ceiling),
                    first == null ? WorkerLimit.NONE : new WorkerLimit(first, row.getInt("last_worker_id")),
                    new ClockReading(sentMillis, row.getLong("now_ms"), time.wallMillis(), time.monotonicNanos()));
        });
    }

    @Override
    public Snapshot readLocked() throws StoreException {
        onLayoutRow(sql.lockLayout());
        return read();
    }

    @Override
    public void register(Member member, boolean hadLease) throws StoreException {
        onLayoutRow(sql.register(member, hadLease));
    }

    @Override
    public void addRows(Member member) throws StoreException {
        onLayoutRow(sql.addRows(member));
    }

    @Override
    public void recordLoss(Guard guard, long nowMillis) throws StoreException {
        transaction.execute(sql.recordLoss(guard, nowMillis));
    }

    @Override
    public void update(List<WorkerRow> locked) throws StoreException {
        transaction.execute(sql.update(locked));
    }

    @Override
    public Census census(int firstRowKey, int lastRowKey, long nowMillis) throws StoreException {
        return transaction.queryOne(sql.census(firstRowKey, lastRowKey, nowMillis), row -> {
            int taken = row.getInt(1);
            int held = row.getInt(2);
            return new Census(held, taken - held, lastRowKey - firstRowKey + 1 - taken, row.getLong(3));
        });
    }

    @Override
    public List<WorkerRow> scan(int firstRowKey, int lastRowKey) throws StoreException {
        return transaction.query(sql.scan(firstRowKey, lastRowKey), PostgresTables::workerRow);
    }

    @Override
    public List<WorkerRow> lock(List<Integer> rowKeys) throws StoreException {
        holdsWorkers = true;
        return transaction.query(withTables(sql.lock(rowKeys)), PostgresTables::workerRow);
    }

    @Override
    public List<WorkerRow> lockUnlessLocked(List<Integer> rowKeys, int most) throws StoreException {
        holdsWorkers = true;
        return transaction.query(sql.lockUnlessLocked(rowKeys, most), PostgresTables::workerRow);
    }

    private String withTables(String statement) {
        String locks = holdsTables ? "" : sql.lockTables();
        holdsTables = true;
        return locks + statement;
    }

    private void onLayoutRow(String statement) throws StoreException {
        transaction.execute((holdsWorkers ? LeaseSql.GIVE_WAY : "") + statement);
    }

    private static WorkerRow workerRow(ResultSet row) throws SQLException {
        return new WorkerRow(row.getInt(1), row.getString(2), row.getLong(3), row.getLong(4), row.getLong(5));
    }

    private static @Nullable StoredLayout layout(@Nullable Array array) throws SQLException {
        if (array == null) {
            return null;
        }
        Long[] fields = (Long[]) array.getArray();
        return new StoredLayout(
                fields[0],
                fields[1],
                fields[2].intValue(),
                fields[3].intValue(),
                fields[4].intValue(),
                fields[5].intValue());
    }
}
