package dev.firn.internal.store;

/**
 * How many workers of a range are in each state.
 *
 * @param tookMillis how long the server took to count them
 */
public record Census(int held, int quarantined, int free, long tookMillis) {}
