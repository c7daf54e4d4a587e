package dev.firn.internal.store;

import java.util.List;

/**
 * The lease tables within one transaction. Each call sees all that was committed before it, and a lock lasts until the
 * end. Ranges of row keys include both ends.
 */
public interface Tables {
    /** Returns the reading taken as the transaction began. */
    ClockReading clock();

    Snapshot read() throws StoreException;

    /** As {@link #read}, once the layout row is locked. */
    Snapshot readLocked() throws StoreException;

    /**
     * Records the layout and the length of the lease where emptying the tables cannot erase them. This is the only call
     * that issues DDL.
     *
     * @param hadLease whether the generator has had a lease before, so that even a new schema has forgotten something
     */
    void register(Member member, boolean hadLease) throws StoreException;

    /** Makes the layout row and the member's worker rows where they are missing, and raises the guard's longest lease. */
    void addRows(Member member) throws StoreException;

    /** Stores the guard, after which the database no longer shows a loss. Needs the lock on the layout row. */
    void recordLoss(Guard guard, long nowMillis) throws StoreException;

    void update(List<WorkerRow> locked) throws StoreException;

    /** Counts the workers by {@link WorkerRow#isFreeAt} and their expiry. */
    Census census(int firstRowKey, int lastRowKey, long nowMillis) throws StoreException;

    List<WorkerRow> scan(int firstRowKey, int lastRowKey) throws StoreException;

    /** Locks those of the rows that exist, and waits for them if it must. */
    List<WorkerRow> lock(List<Integer> rowKeys) throws StoreException;

    /** Locks, in the order given, up to {@code most} rows that nobody else has locked. */
    List<WorkerRow> lockUnlessLocked(List<Integer> rowKeys, int most) throws StoreException;
}
