package dev.firn.internal.store;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One row of the lease table.
 *
 * @param rowKey the datacenter and worker fields together
 * @param expiresMillis 0 if there is no holder
 * @param quarantineMillis how long after its expiry the worker is still kept for its holder
 * @param markMillis no ID of this worker is dated later
 */
public record WorkerRow(
        int rowKey, @Nullable String holder, long expiresMillis, long quarantineMillis, long markMillis) {
    private static final long FOR_GOOD_MILLIS =
            Instant.parse("9999-01-01T00:00:00Z").toEpochMilli();

    /** The one meaning of free, which the view {@code lease_states} shares: no holder, or past the holder's own quarantine. */
    public boolean isFreeAt(long nowMillis) {
        return holder == null || expiresMillis + quarantineMillis < nowMillis;
    }

    /** Tells whether a database holds this worker for good, to mint in SQL. */
    public boolean isReserved() {
        return expiresMillis >= FOR_GOOD_MILLIS;
    }
}
