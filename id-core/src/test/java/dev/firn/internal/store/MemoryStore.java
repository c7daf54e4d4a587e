package dev.firn.internal.store;

import dev.firn.internal.clock.Time;
import java.util.List;
import java.util.Objects;

/** One generator's way to a {@link MemoryTable}. A transaction runs at once and alone, so nothing is locked. */
public record MemoryStore(MemoryTable table, Time time) implements LeaseStore {
    @Override
    public void migrate() {}

    @Override
    public <T> T transact(Work<T> work) throws StoreException {
        MemoryTable.Backup before = table.backUp();
        long local = time.wallMillis();
        try {
            return work.run(new Open(table, new ClockReading(local, table.nowMillis(), local, time.monotonicNanos())));
        } catch (StoreException e) {
            before.restoreSilently();
            throw e;
        }
    }

    @Override
    public List<LeaseRow> rows() {
        long now = table.nowMillis();
        return table.rows.values().stream()
                .map(row -> {
                    boolean free = row.isFreeAt(now);
                    return new LeaseRow(
                            row.rowKey(),
                            free ? "free" : row.expiresMillis() <= now ? "quarantined" : "held",
                            row.holder(),
                            row.expiresMillis(),
                            row.markMillis());
                })
                .toList();
    }

    @Override
    public void close() {}

    private record Open(MemoryTable table, ClockReading clock) implements Tables {
        @Override
        public Snapshot read() {
            return table.snapshot(clock);
        }

        @Override
        public Snapshot readLocked() {
            return read();
        }

        @Override
        public void register(Member member, boolean hadLease) {
            table.register(member, hadLease);
        }

        @Override
        public void addRows(Member member) {
            table.addRows(member);
        }

        @Override
        public void recordLoss(Guard guard, long nowMillis) {
            table.recordLoss(guard);
        }

        @Override
        public void update(List<WorkerRow> rows) {
            table.update(rows);
        }

        @Override
        public Census census(int first, int last, long nowMillis) {
            table.censuses++;
            List<WorkerRow> leased = scan(first, last).stream()
                    .filter(row -> !row.isFreeAt(nowMillis))
                    .toList();
            int held = (int) leased.stream()
                    .filter(row -> row.expiresMillis() > nowMillis)
                    .count();
            return new Census(held, leased.size() - held, last - first + 1 - leased.size(), table.censusMillis);
        }

        @Override
        public List<WorkerRow> scan(int first, int last) {
            return List.copyOf(table.rows.subMap(first, true, last, true).values());
        }

        @Override
        public List<WorkerRow> lock(List<Integer> rowKeys) {
            return rowKeys.stream()
                    .map(table.rows::get)
                    .filter(Objects::nonNull)
                    .toList();
        }

        @Override
        public List<WorkerRow> lockUnlessLocked(List<Integer> rowKeys, int most) {
            return lock(rowKeys).stream().limit(most).toList();
        }
    }
}
