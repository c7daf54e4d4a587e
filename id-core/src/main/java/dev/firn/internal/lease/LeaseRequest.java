package dev.firn.internal.lease;

/**
 * A request for time, with what the generator knows and the database may have forgotten.
 *
 * @param localMillis the clock that the generator mints from
 * @param leadMillis the date of its last ID if that is ahead of the clock, or 0
 * @param reckoning from its last contact
 * @param confirmedMillis the highest ceiling confirmed under its latest claim, or 0 if it never had one
 * @param longestLeaseMillis the longest that it has seen on record
 */
public record LeaseRequest(
        long localMillis, long leadMillis, Reckoning reckoning, long confirmedMillis, long longestLeaseMillis) {
    /** How far two clocks may differ. */
    public static final long SKEW_MILLIS = 2_000;
}
