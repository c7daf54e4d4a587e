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
}
