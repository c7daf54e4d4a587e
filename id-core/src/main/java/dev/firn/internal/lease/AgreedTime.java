package dev.firn.internal.lease;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.firn.internal.store.ClockReading;

/**
 * The time as a generator and its database have agreed on it, and the monotonic clock at that moment. It is a median, so
 * one wrong clock cannot move it.
 */
public record AgreedTime(long millis, long atNanos) {
    /** Returns the median of three clocks: the host's, the database's, and this time advanced by the monotonic clock. */
    AgreedTime at(ClockReading clock) {
        long carried = millis + NANOSECONDS.toMillis(clock.receivedNanos() - atNanos);
        long lower = Math.min(clock.receivedMillis(), clock.databaseMillis());
        long upper = Math.max(clock.receivedMillis(), clock.databaseMillis());
        if (carried < lower || carried > upper) {
            return new AgreedTime(carried < lower ? lower : upper, clock.receivedNanos());
        }
        // Only whole milliseconds are carried, so that rounding does not add up.
        return new AgreedTime(carried, atNanos + (carried - millis) * 1_000_000);
    }
}
