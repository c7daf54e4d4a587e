package dev.firn.store;

import java.util.SplittableRandom;

class MemoryStoreTest extends LeaseStoreContract {
    private final MemoryTable table = new MemoryTable(this::now, new SplittableRandom(1));

    @Override
    protected LeaseStore open(Terms terms) {
        return new MemoryStore(table, terms, this::now, Defect.NONE);
    }

    @Override
    protected long now() {
        return 1_800_000_000_000L;
    }

    @Override
    protected void age(long millis) {
        table.layout.notBeforeMillis = Math.max(0, table.layout.notBeforeMillis - millis);
        table.rows.replaceAll((key, row) -> new MemoryTable.Row(
                row.holder(), row.expiresMillis() - millis, row.quarantineMillis(), row.markMillis()));
    }

    @Override
    protected void failOver() {
        table.standby().run();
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
