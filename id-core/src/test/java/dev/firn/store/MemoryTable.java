package dev.firn.store;

import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/** The lease tables of a simulated database. */
public final class MemoryTable {
    record Row(String holder, long expiresMillis, long quarantineMillis, long markMillis) {}

    static final class LayoutRow {
        StoredLayout layout;
        long longestLeaseMillis;
        long shortestQuarantineMillis = Long.MAX_VALUE;
        long stamp;
        int workerRows;
        long history;
        long restampedMillis;
        long notBeforeMillis;

        LayoutRow copy() {
            LayoutRow copy = new LayoutRow();
            copy.layout = layout;
            copy.longestLeaseMillis = longestLeaseMillis;
            copy.shortestQuarantineMillis = shortestQuarantineMillis;
            copy.stamp = stamp;
            copy.workerRows = workerRows;
            copy.history = history;
            copy.restampedMillis = restampedMillis;
            copy.notBeforeMillis = notBeforeMillis;
            return copy;
        }
    }

    final LongSupplier clockMillis;
    final RandomGenerator random;
    NavigableMap<Integer, Row> rows = new TreeMap<>();
    LayoutRow layout = new LayoutRow();
    /** These two belong to the server, so no restore takes them back. */
    long stamp;

    long restamps;

    public MemoryTable(LongSupplier clockMillis, RandomGenerator random) {
        this.clockMillis = clockMillis;
        this.random = random;
    }

    /** Returns an action that fails over to the present state, forgetting every later commit. */
    public Runnable standby() {
        NavigableMap<Integer, Row> rowsThen = new TreeMap<>(rows);
        LayoutRow layoutThen = layout.copy();
        return () -> {
            rows = new TreeMap<>(rowsThen);
            layout = layoutThen.copy();
            stamp++;
        };
    }

    public void truncate() {
        rows.clear();
        stamp++;
    }

    public void delete(int rowKey) {
        rows.remove(rowKey);
    }

    /** Tells whether the guard has on record a lease this long and a quarantine this short. */
    public boolean knows(Terms terms) {
        return layout.longestLeaseMillis >= terms.leaseMillis()
                && layout.shortestQuarantineMillis <= terms.quarantineMillis();
    }
}
