package dev.firn.internal.lease;

/**
 * A request for time, with what the generator knows and the database may have forgotten.
 *
 * @param localMillis the clock that the generator mints from
 * @param leadMillis the date of its last ID if that is ahead of the clock, or 0
 * @param agreedTime as of its last contact with the database
 * @param confirmedMillis the highest ceiling confirmed under its latest claim, or 0 if it never had one
 * @param longestLeaseMillis the longest that it has seen on record
 */
public record LeaseRequest(
        long localMillis, long leadMillis, AgreedTime agreedTime, long confirmedMillis, long longestLeaseMillis) {
    /** How far two clocks may differ. */
    public static final long SKEW_MILLIS = 2_000;
}
