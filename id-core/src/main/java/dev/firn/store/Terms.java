package dev.firn.store;

/**
 * What one generator asks of the table. A row key is the datacenter and worker fields together.
 *
 * @param workers how many it holds at once
 */
public record Terms(
        StoredLayout layout,
        int firstRowKey,
        int lastRowKey,
        int workers,
        long leaseMillis,
        long quarantineMillis,
        long maxWaitMillis,
        boolean failoverGuard) {
    /** How far two clocks may differ. */
    public static final long SKEW_MILLIS = 2_000;

    /** What the failover guard allows for: a host's clock against the old database's, and that against the new one's. */
    public static final long GUARD_MARGIN_MILLIS = 2 * SKEW_MILLIS;

    /**
     * Returns the time that a lease's expiry must be after for it to survive a change of history. The forgotten part may
     * have handed its worker on at the end of its quarantine, or, if that part had itself lost the row, at the end of
     * that loss's guard, which is at least the margin after the expiry.
     */
    public static long survivesIfExpiringAfter(long restampedMillis, long shortestQuarantineMillis) {
        return restampedMillis + GUARD_MARGIN_MILLIS - Math.min(shortestQuarantineMillis, GUARD_MARGIN_MILLIS);
    }
}
