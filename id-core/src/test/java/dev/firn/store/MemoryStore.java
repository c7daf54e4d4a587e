package dev.firn.store;

import dev.firn.store.MemoryTable.LayoutRow;
import dev.firn.store.MemoryTable.Row;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** The simulator's store. It passes the same contract as the PostgreSQL one, unless it is given a defect. */
public final class MemoryStore implements LeaseStore {
    private final MemoryTable table;
    private final Terms terms;
    private final LongSupplier localMillis;
    private final Defect defect;

    public MemoryStore(MemoryTable table, Terms terms, LongSupplier localMillis, Defect defect) {
        this.table = table;
        this.terms = terms;
        this.localMillis = localMillis;
        this.defect = defect;
    }

    @Override
    public ClockReading readClock() {
        long local = localMillis.getAsLong();
        return new ClockReading(local, now(), local);
    }

    @Override
    public void register(boolean returning) throws StoreException {
        LayoutRow layout = table.layout;
        boolean forgotten = false;
        if (layout.layout == null) {
            layout.layout = terms.layout();
            layout.stamp = table.stamp;
            forgotten = returning || table.stamp != 0;
        }
        requireLayout();
        forgotten |= table.rows.size() < layout.workerRows;
        for (int key = terms.firstRowKey(); key <= terms.lastRowKey(); key++) {
            table.rows.putIfAbsent(key, new Row(null, 0, 0, 0));
        }
        layout.workerRows = table.rows.size();
        if (forgotten) {
            restamp();
        }
    }

    @Override
    public Acquisition acquire(String holder, Reservation reservation, Consumer<List<Mark>> beforeCommit)
            throws StoreException {
        requireLayout();
        long notBefore = terms.failoverGuard() ? table.layout.notBeforeMillis : 0;
        long limit = reservation.localMillis() + terms.maxWaitMillis();
        if (notBefore >= Math.min(limit, now())) {
            return new Acquisition.Guarded(notBefore);
        }
        List<Mark> free = new ArrayList<>();
        range().forEach((key, row) -> {
            if (isFree(row) && row.markMillis() < limit) {
                free.add(table.random.nextInt(free.size() + 1), new Mark(key, row.markMillis()));
            }
        });
        if (free.size() < terms.workers()) {
            return census(limit);
        }
        free.sort(Comparator.comparing(mark -> mark.millis() >= reservation.localMillis()));
        List<Mark> found = free.stream()
                .limit(terms.workers())
                .sorted(Comparator.comparingInt(Mark::rowKey))
                .toList();
        found.forEach(mark -> extend(mark.rowKey(), holder, reservation, false));
        beforeCommit.accept(found);
        return new Acquisition.Granted(found, notBefore, confirm(reservation));
    }

    @Override
    public Optional<Confirmation> renew(String holder, List<Integer> rowKeys, long history, Reservation reservation) {
        LayoutRow layout = table.layout;
        if (!terms.layout().equals(layout.layout)) {
            return Optional.empty();
        }
        updateGuard();
        boolean inDoubt = terms.failoverGuard() && layout.history != history && defect != Defect.SURVIVOR_ALWAYS_RENEWS;
        long expiresAfter =
                inDoubt ? Terms.survivesIfExpiringAfter(layout.restampedMillis, layout.shortestQuarantineMillis) : 0;
        int renewed = 0;
        for (int key : rowKeys) {
            Row row = table.rows.get(key);
            if (isHeldBy(row, holder) && !isFree(row) && row.expiresMillis() > expiresAfter) {
                extend(key, holder, reservation, defect == Defect.RENEWAL_LOWERS_MARK);
                renewed++;
            }
        }
        return renewed == rowKeys.size() ? Optional.of(confirm(reservation)) : Optional.empty();
    }

    @Override
    public void release(String holder, List<Mark> marks) {
        for (Mark mark : marks) {
            if (isHeldBy(table.rows.get(mark.rowKey()), holder)) {
                table.rows.put(mark.rowKey(), new Row(null, 0, 0, mark.millis()));
            }
        }
    }

    @Override
    public List<LeaseRow> rows() {
        List<LeaseRow> rows = new ArrayList<>();
        table.rows.forEach((key, row) -> {
            boolean free = row.holder() == null || row.expiresMillis() + row.quarantineMillis() < now();
            rows.add(new LeaseRow(
                    key,
                    free ? "free" : row.expiresMillis() <= now() ? "quarantined" : "held",
                    row.holder(),
                    row.expiresMillis(),
                    row.markMillis()));
        });
        return rows;
    }

    @Override
    public void close() {}

    private Acquisition census(long limit) {
        int held = 0;
        int quarantined = 0;
        int ahead = 0;
        long next = Long.MAX_VALUE;
        for (Row row : range().values()) {
            if (!isFree(row) && row.expiresMillis() > now()) {
                held++;
            } else if (!isFree(row)) {
                quarantined++;
            } else if (row.markMillis() >= limit) {
                ahead++;
            } else {
                continue;
            }
            next = Math.min(
                    next, Math.max(row.markMillis() - limit, row.expiresMillis() + terms.quarantineMillis() - now()));
        }
        return new Acquisition.Shortage(
                held, quarantined, ahead, range().size() - held - quarantined, next == Long.MAX_VALUE ? 0 : next);
    }

    private void extend(int key, String holder, Reservation reservation, boolean mayLower) {
        long mark =
                defect == Defect.MARK_WRITTEN_AFTER_USE ? reservation.localMillis() : reservation.ceilingMillis(now());
        table.rows.put(
                key,
                new Row(
                        holder,
                        now() + terms.leaseMillis(),
                        terms.quarantineMillis(),
                        mayLower ? mark : Math.max(mark, table.rows.get(key).markMillis())));
    }

    private Confirmation confirm(Reservation reservation) {
        int free = 0;
        for (Row row : range().values()) {
            free += isFree(row) ? 1 : 0;
        }
        return new Confirmation(reservation.ceilingMillis(now()), table.layout.history, free, readClock());
    }

    private void requireLayout() throws StoreException {
        if (table.layout.layout == null) {
            throw new StoreException(StoreException.Kind.UNAVAILABLE, "No layout row.", "", null);
        }
        if (!table.layout.layout.equals(terms.layout())) {
            throw StoreException.otherLayout(table.layout.layout, terms.layout());
        }
        updateGuard();
    }

    private void updateGuard() {
        LayoutRow layout = table.layout;
        layout.longestLeaseMillis = Math.max(layout.longestLeaseMillis, terms.leaseMillis());
        layout.shortestQuarantineMillis = Math.min(layout.shortestQuarantineMillis, terms.quarantineMillis());
        if (terms.failoverGuard() && layout.stamp != table.stamp) {
            restamp();
        }
    }

    private void restamp() {
        LayoutRow layout = table.layout;
        layout.stamp = table.stamp;
        layout.history = ++table.restamps;
        layout.restampedMillis = now();
        layout.notBeforeMillis =
                Math.max(layout.notBeforeMillis, now() + layout.longestLeaseMillis + Terms.GUARD_MARGIN_MILLIS);
    }

    private boolean isHeldBy(Row row, String holder) {
        return row != null && (holder.equals(row.holder()) || defect == Defect.HOLDER_NOT_CHECKED);
    }

    private boolean isFree(Row row) {
        return row.holder() == null || row.expiresMillis() + terms.quarantineMillis() < now();
    }

    private Map<Integer, Row> range() {
        return table.rows.subMap(terms.firstRowKey(), true, terms.lastRowKey(), true);
    }

    private long now() {
        return table.clockMillis.getAsLong();
    }
}
