package dev.firn.internal.lease;

import dev.firn.internal.clock.ManualTime;
import dev.firn.internal.store.Guard;
import dev.firn.internal.store.LeaseStore;
import dev.firn.internal.store.MemoryStore;
import dev.firn.internal.store.MemoryTable;
import dev.firn.internal.store.WorkerRow;

class StoreRegistrarInMemoryTest extends RegistrarContract {
    private final MemoryTable table = new MemoryTable(this::now);

    @Override
    protected LeaseStore store() {
        return new MemoryStore(table, new ManualTime(now()));
    }

    @Override
    protected AgreedTime agreedTime() {
        return new AgreedTime(now(), 0);
    }

    @Override
    protected long now() {
        return 1_800_000_000_000L;
    }

    @Override
    protected void age(long millis) {
        table.guard = new Guard(table.guard.longestLeaseMillis(), Math.max(0, table.guard.notBeforeMillis() - millis));
        table.rows.replaceAll((key, row) -> new WorkerRow(
                key, row.holder(), row.expiresMillis() - millis, row.quarantineMillis(), row.markMillis()));
    }

    @Override
    protected void failOver() {
        table.newTimeline();
    }

    @Override
    protected void truncate() {
        table.truncate();
    }

    @Override
    protected void delete(int rowKey) {
        table.delete(rowKey);
    }
}
