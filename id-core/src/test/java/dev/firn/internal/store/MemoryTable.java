package dev.firn.internal.store;

import dev.firn.internal.settings.LeaseSettings;
import java.util.List;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** A simulated lease database, and the ways in which it forgets. It does what the SQL functions of the guard do. */
public final class MemoryTable {
    /** A rule of that SQL, left out so that the simulator can show that it is needed. */
    public enum Flaw {
        NONE,
        COPY_NOT_NOTICED,
        RECOVERY_NOT_NOTICED,
        CHANGED_ROWS_NOT_NOTICED,
        EMPTY_TABLES_TAKEN_FOR_NEW,
        LONGEST_LEASE_ONLY_IN_THE_TABLE,
        CEILINGS_NOT_TRACKED,
        CEILING_OF_ANOTHER_HISTORY
    }

    private static final int UNREADABLE = -1;

    public NavigableMap<Integer, WorkerRow> rows = new TreeMap<>();
    /** Null while the layout row is missing. */
    public Guard guard;
    /** How often a generator has issued DDL. */
    public int registrations;

    /** No backup has it, since a limit that is forgotten is not covered. */
    public WorkerLimit limit = WorkerLimit.NONE;

    public long censusMillis;
    public int censuses;

    private final LongSupplier clockMillis;
    private final Flaw flaw;
    // The constants.
    private StoredLayout layout;
    private long registeredLeaseMillis;
    // The history, and what the seal and the ceiling say of it.
    private int histories;
    private int history;
    private int sealedHistory = UNREADABLE;
    private int ceilingHistory = UNREADABLE;
    private long ceilingMillis;
    private boolean rowsChanged;

    public MemoryTable(LongSupplier clockMillis) {
        this(clockMillis, Flaw.NONE);
    }

    public MemoryTable(LongSupplier clockMillis, Flaw flaw) {
        this.clockMillis = clockMillis;
        this.flaw = flaw;
    }

    long nowMillis() {
        return clockMillis.getAsLong();
    }

    Snapshot snapshot(ClockReading clock) {
        boolean lost = !isIntact();
        boolean knowsCeiling =
                ceilingHistory == history || (flaw == Flaw.CEILING_OF_ANOTHER_HISTORY && ceilingHistory != UNREADABLE);
        return new Snapshot(
                layout,
                registeredLeaseMillis,
                new Guard(longestLeaseMillis(), guard == null ? 0 : guard.notBeforeMillis()),
                lost,
                lost && knowsCeiling ? OptionalLong.of(ceilingMillis) : OptionalLong.empty(),
                limit,
                clock);
    }

    private long longestLeaseMillis() {
        return Math.max(
                flaw == Flaw.LONGEST_LEASE_ONLY_IN_THE_TABLE ? 0 : registeredLeaseMillis,
                guard == null ? 0 : guard.longestLeaseMillis());
    }

    public boolean isIntact() {
        return guard != null && !rowsChanged && sealedHistory == history;
    }

    /** Tells whether a loss that is pending would be bounded by a ceiling this high, so that a witness could not object. */
    public boolean ceilingCovers(long millis) {
        return !isIntact() && ceilingHistory == history && ceilingMillis >= millis;
    }

    void register(Member member, boolean hadLease) {
        boolean isNew = registeredLeaseMillis == 0 && !hadLease;
        registrations++;
        layout = member.layout();
        long known = longestLeaseMillis() == 0 && !isNew ? 30_000 : longestLeaseMillis();
        registeredLeaseMillis = Math.max(member.leaseMillis(), known);
        addLayoutRow(registeredLeaseMillis);
        if (isNew) {
            stamp();
        }
    }

    void addRows(Member member) {
        addLayoutRow(member.leaseMillis());
        IntStream.rangeClosed(member.firstRowKey(), member.lastRowKey())
                .forEach(key -> rows.putIfAbsent(key, new WorkerRow(key, null, 0, 0, 0)));
    }

    private void addLayoutRow(long leaseMillis) {
        boolean missing = guard == null;
        guard = new Guard(Math.max(longestLeaseMillis(), leaseMillis), missing ? 0 : guard.notBeforeMillis());
        rowsChanged |= missing;
        if (missing && flaw == Flaw.EMPTY_TABLES_TAKEN_FOR_NEW) {
            stamp();
        }
    }

    void recordLoss(Guard raised) {
        guard = raised;
        stamp();
    }

    private void stamp() {
        long highestMark =
                rows.values().stream().mapToLong(WorkerRow::markMillis).max().orElse(0);
        ceilingMillis =
                Math.max(ceilingHistory == history ? ceilingMillis : 0, Math.max(guard.notBeforeMillis(), highestMark));
        ceilingHistory = history;
        sealedHistory = history;
        rowsChanged = false;
    }

    void update(List<WorkerRow> changed) {
        for (WorkerRow row : changed) {
            rows.put(row.rowKey(), row);
            if (flaw != Flaw.CEILINGS_NOT_TRACKED) {
                ceilingMillis = Math.max(ceilingMillis, row.markMillis());
            }
        }
    }

    /** The whole database at one moment. Each way back forgets every later commit. */
    public final class Backup {
        private final NavigableMap<Integer, WorkerRow> rowsThen = new TreeMap<>(rows);
        private final Guard guardThen = guard;
        private final StoredLayout layoutThen = layout;
        private final long registeredThen = registeredLeaseMillis;
        private final int historyThen = history;
        private final int sealedThen = sealedHistory;
        private final int ceilingHistoryThen = ceilingHistory;
        private final long ceilingThen = ceilingMillis;
        private final boolean rowsChangedThen = rowsChanged;

        /** Starts the files of a server that was stopped cleanly, which leaves no trace. */
        public void restoreSilently() {
            rows = new TreeMap<>(rowsThen);
            guard = guardThen;
            layout = layoutThen;
            registeredLeaseMillis = registeredThen;
            history = historyThen;
            sealedHistory = sealedThen;
            ceilingHistory = ceilingHistoryThen;
            ceilingMillis = ceilingThen;
            rowsChanged = rowsChangedThen;
        }

        public void promote() {
            restoreSilently();
            newTimeline();
        }

        /** Starts a base backup or a disk snapshot as it is, which the server takes for a crash. */
        public void recoverInPlace() {
            restoreSilently();
            if (flaw != Flaw.RECOVERY_NOT_NOTICED) {
                newTimeline();
            }
        }

        /** Puts a copy made from a template in the database's place. */
        public void swapInCopy() {
            restoreSilently();
            if (flaw != Flaw.COPY_NOT_NOTICED) {
                newTimeline();
            }
        }

        /** Empties both tables, and loads the rows of a dump. */
        public void reloadRows() {
            truncate();
            rows.putAll(rowsThen);
            guard = guardThen;
        }

        /** Moves to another server that has the schema, but none of its data. */
        public void cutOver() {
            promote();
            truncateBoth();
            setSequences();
        }
    }

    public Backup backUp() {
        return new Backup();
    }

    public void newTimeline() {
        history = ++histories;
    }

    /** Runs a script that sets every sequence. */
    public void setSequences() {
        sealedHistory = UNREADABLE;
        ceilingHistory = UNREADABLE;
    }

    private void changeRows() {
        rowsChanged |= flaw != Flaw.CHANGED_ROWS_NOT_NOTICED;
    }

    public void truncate() {
        rows.clear();
        changeRows();
    }

    public void truncateBoth() {
        truncate();
        guard = null;
    }

    public void delete(int rowKey) {
        rows.remove(rowKey);
        changeRows();
    }

    /** Frees a worker by hand, and lowers its mark. */
    public void clear(int rowKey) {
        rows.computeIfPresent(rowKey, (key, row) -> new WorkerRow(key, null, 0, 0, 0));
        changeRows();
    }

    /** Tells whether the guard has a lease this long on record. */
    public boolean knows(LeaseSettings settings) {
        return registeredLeaseMillis >= settings.leaseMillis();
    }
}
