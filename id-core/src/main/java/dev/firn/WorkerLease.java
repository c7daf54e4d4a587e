package dev.firn;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One row of the lease table.
 *
 * @param holder who took the worker, or null if it is unused or was released
 * @param expiresAt when the lease ends by the database's clock, or null if there is no holder
 * @param mark no ID of this worker is dated later
 */
public record WorkerLease(
        int datacenterId,
        int workerId,
        State state,
        @Nullable String holder,
        @Nullable Instant expiresAt,
        Instant mark) {
    /** Whether a worker can be taken. */
    public enum State {
        /** The lease has not expired. */
        HELD,
        /** The lease has expired, and its holder may still renew it. */
        QUARANTINED,
        /** Unused, released, or past its quarantine. */
        FREE
    }
}
