package dev.firn.store;

/**
 * A committed acquisition or renewal.
 *
 * @param history changes whenever the failover guard finds that commits may have been forgotten
 */
public record Confirmation(long ceilingMillis, long history, int freeWorkers, ClockReading clock) {}
