package dev.firn;

import dev.firn.store.Terms;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a lease.
 *
 * @param startTimeout null for the default, which also waits out the failover guard
 */
record LeaseSettings(
        MintSettings mint,
        int firstWorker,
        int lastWorker,
        int workers,
        Duration leaseDuration,
        Duration renewalPeriod,
        Duration quarantine,
        @Nullable Duration startTimeout,
        boolean failoverGuard) {
    /** A worker is a row, and taking one scans the range. */
    static final int LARGEST_RANGE = 65_536;

    private static final Duration LONGEST = Duration.ofHours(24);

    LeaseSettings {
        int last = mint.layout().lastWorker();
        String range = firstWorker + "-" + lastWorker;
        Checks.that(
                firstWorker >= 0 && firstWorker <= lastWorker && lastWorker <= last,
                "firn.worker-range",
                range,
                "Use first-last within 0-" + last + ".");
        int size = lastWorker - firstWorker + 1;
        Checks.that(size <= LARGEST_RANGE, "firn.worker-range", range, "Use at most " + LARGEST_RANGE + " workers.");
        Checks.that(
                workers >= 1 && workers <= size,
                "firn.workers",
                workers,
                "Use 1 to " + size + ", the size of firn.worker-range " + range + ".");
        Checks.between("firn.lease-duration", leaseDuration, Duration.ofSeconds(1), LONGEST);
        Checks.that(
                renewalPeriod.compareTo(Duration.ofMillis(10)) >= 0 && renewalPeriod.compareTo(leaseDuration) < 0,
                "firn.renewal-period",
                renewalPeriod,
                "Use at least 10ms and less than firn.lease-duration (" + Checks.show(leaseDuration)
                        + "); a third of it is the default.");
        Checks.between("firn.quarantine", quarantine, Duration.ZERO, LONGEST);
        if (startTimeout != null) {
            Checks.between("firn.start-timeout", startTimeout, Duration.ZERO, LONGEST);
        }
    }

    Terms terms() {
        return new Terms(
                mint.layout().stored(),
                mint.rowKey(firstWorker),
                mint.rowKey(lastWorker),
                workers,
                leaseDuration.toMillis(),
                quarantine.toMillis(),
                mint.maxWait().toMillis(),
                failoverGuard);
    }
}
