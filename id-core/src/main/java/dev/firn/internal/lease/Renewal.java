package dev.firn.internal.lease;

import dev.firn.internal.store.WorkerLimit;

/** How an attempt to renew ended. */
public sealed interface Renewal permits Confirmation, Renewal.Lost, Renewal.OutsideLimit {
    /**
     * A worker's row no longer lists the holder, or is past its quarantine.
     *
     * @param keepsTime whether what was confirmed before may still be used
     */
    record Lost(boolean keepsTime) implements Renewal {}

    /** The database has been limited to other workers. Nothing was extended. */
    record OutsideLimit(WorkerLimit limit) implements Renewal {}
}
