package dev.firn.internal.lease;

import dev.firn.internal.store.WorkerLimit;
import java.util.List;
import java.util.OptionalLong;

/** How an attempt to acquire ended. */
public sealed interface Acquisition {
    /**
     * The workers are held.
     *
     * @param claim with the marks before this acquisition, in order of worker
     */
    record Granted(Claim claim, Confirmation confirmation) implements Acquisition {}

    /** The failover guard is waiting. */
    record Guarded(Admission admission) implements Acquisition {}

    /**
     * Too few workers can be taken.
     *
     * @param markedAhead free, but with a mark too far ahead of the local clock
     * @param nextFreeInMillis empty if waiting frees none
     * @param reservedFor the databases that hold some of the held workers for good
     */
    record Shortage(
            int held,
            int quarantined,
            int markedAhead,
            int free,
            OptionalLong nextFreeInMillis,
            List<String> reservedFor,
            WorkerLimit limit)
            implements Acquisition {}
}
