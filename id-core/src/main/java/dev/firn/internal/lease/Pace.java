package dev.firn.internal.lease;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.firn.internal.settings.LeaseSettings;

/** When a {@link Lease} makes its next attempt. Delays count from the beginning of the last, and vary to spread a fleet out. */
final class Pace {
    /** However many callers are waiting, attempts stay this far apart. */
    private static final long SHORTEST_GAP_NANOS = 50_000_000;

    private static final long LONGEST_REST_NANOS = SECONDS.toNanos(3);

    private final LeaseSettings settings;
    private final Host host;
    private volatile boolean woken;
    private long attemptAtNanos;
    private long delayNanos;

    Pace(LeaseSettings settings, Host host) {
        this.settings = settings;
        this.host = host;
        attemptAtNanos = host.time().monotonicNanos();
    }

    /** A caller that runs out of time brings the next attempt forward, unless the last one failed. */
    long nanosUntilDue(boolean failed) {
        long delay = woken && !failed ? Math.min(delayNanos, SHORTEST_GAP_NANOS) : delayNanos;
        return attemptAtNanos + delay - host.time().monotonicNanos();
    }

    /** Any thread may call this. */
    void wake() {
        if (!woken) {
            woken = true;
            host.wakeLeaseThread().run();
        }
    }

    /** Unless one of the methods below is called, the attempt counts as failed and is retried. */
    void beginAttempt() {
        woken = false;
        attemptAtNanos = host.time().monotonicNanos();
        delayNanos = retryNanos();
    }

    long spentMillis() {
        return NANOSECONDS.toMillis(host.time().monotonicNanos() - attemptAtNanos);
    }

    /**
     * For a start on a busy database: waits up to as long as the failed attempt took, so that a starting fleet spreads
     * out.
     */
    void nextAfterARest() {
        long spentNanos = host.time().monotonicNanos() - attemptAtNanos;
        long restNanos =
                (long) (Math.min(spentNanos, LONGEST_REST_NANOS) * host.jitter().getAsDouble());
        delayNanos = Math.max(delayNanos, spentNanos + restNanos);
    }

    void nextAtOnce() {
        delayNanos = 0;
    }

    void nextAtRenewal() {
        delayNanos = (long)
                (settings.renewalPeriod().toNanos() * (1 - 0.1 * host.jitter().getAsDouble()));
    }

    /** Renews early, because the first range of time after a loss is short, and a busy generator would use it up. */
    void nextWithinRangeOf(long rangeMillis) {
        delayNanos = Math.min(delayNanos, Math.max(retryNanos() / 2, MILLISECONDS.toNanos(rangeMillis)));
    }

    void nextJustAfter(long waitMillis) {
        long spentNanos = host.time().monotonicNanos() - attemptAtNanos;
        delayNanos = Math.min(delayNanos, spentNanos + MILLISECONDS.toNanos(waitMillis) + SHORTEST_GAP_NANOS);
    }

    /** From 0.25 to 1 s, and less under a lease too short for that. */
    private long retryNanos() {
        long longestNanos = Math.min(SECONDS.toNanos(1), MILLISECONDS.toNanos(settings.leaseMillis()) / 8);
        return (long) (longestNanos * (0.25 + 0.75 * host.jitter().getAsDouble()));
    }
}
