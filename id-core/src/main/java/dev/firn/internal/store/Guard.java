package dev.firn.internal.store;

/**
 * The state of the failover guard.
 *
 * @param longestLeaseMillis no ceiling lies further ahead of its holder's clock
 * @param notBeforeMillis at or above every ceiling that may have been forgotten
 */
public record Guard(long longestLeaseMillis, long notBeforeMillis) {}
