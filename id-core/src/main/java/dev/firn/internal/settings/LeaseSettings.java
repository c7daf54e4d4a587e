package dev.firn.internal.settings;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a lease.
 *
 * @param workers how many it holds at once
 * @param startTimeout null for the default, which also waits out the failover guard
 * @param timestampBitsChosen whether a new layout may end soon
 */
public record LeaseSettings(
        MintSettings mint,
        WorkerRange range,
        int workers,
        long leaseMillis,
        Duration renewalPeriod,
        long quarantineMillis,
        @Nullable Duration startTimeout,
        boolean failoverGuard,
        boolean sqlMinting,
        boolean timestampBitsChosen) {
    /** A worker is a row, and taking one may scan the range. */
    private static final int LARGEST_RANGE = 65_536;

    public static LeaseSettings of(Settings settings) {
        MintSettings mint = MintSettings.of(settings);
        WorkerRange range = range(settings, mint.lastWorker());
        int workers = settings.get(Setting.WORKERS, Integer.class);
        Setting.WORKERS.require(
                workers >= 1 && workers <= range.size(),
                workers,
                "Use 1 to " + range.size() + ", the size of firn.worker-range " + range + ".");
        Setting.SQL_MINTING.require(
                !settings.isOn(Setting.SQL_MINTING) || workers < range.size(),
                true,
                "The database needs a worker of its own, so widen firn.worker-range " + range + " beyond firn.workers ("
                        + workers + ").");
        Duration lease = settings.get(Setting.LEASE_DURATION, Duration.class);
        Duration period = settings.find(Setting.RENEWAL_PERIOD, Duration.class).orElse(lease.dividedBy(3));
        Setting.RENEWAL_PERIOD.require(
                period.compareTo(Duration.ofMillis(10)) >= 0 && period.compareTo(lease) < 0,
                period,
                "Use at least 10ms and less than firn.lease-duration (" + Checks.show(lease)
                        + "); a third of it is the default.");
        return new LeaseSettings(
                mint,
                range,
                workers,
                lease.toMillis(),
                period,
                settings.get(Setting.QUARANTINE, Duration.class).toMillis(),
                settings.find(Setting.START_TIMEOUT, Duration.class).orElse(null),
                settings.isOn(Setting.FAILOVER_GUARD),
                settings.isOn(Setting.SQL_MINTING),
                settings.choosesTimestampBits());
    }

    private static WorkerRange range(Settings settings, int last) {
        WorkerRange range = settings.find(Setting.WORKER_RANGE, WorkerRange.class)
                .orElse(new WorkerRange(0, Math.min(last, LARGEST_RANGE - 1)));
        Setting.WORKER_RANGE.require(
                range.first() >= 0 && range.first() <= range.last() && range.last() <= last,
                range,
                "Use first-last within 0-" + last + ".");
        Setting.WORKER_RANGE.require(
                range.size() <= LARGEST_RANGE, range, "Use at most " + LARGEST_RANGE + " workers.");
        return range;
    }

    /** Returns these settings with the part of the range that lies between two row keys. Its size may be 0 or less. */
    public LeaseSettings within(int firstRowKey, int lastRowKey) {
        int base = mint.rowKey(0);
        return new LeaseSettings(
                mint,
                new WorkerRange(Math.max(range.first(), firstRowKey - base), Math.min(range.last(), lastRowKey - base)),
                workers,
                leaseMillis,
                renewalPeriod,
                quarantineMillis,
                startTimeout,
                failoverGuard,
                sqlMinting,
                timestampBitsChosen);
    }

    public int firstRowKey() {
        return mint.rowKey(range.first());
    }

    public int lastRowKey() {
        return mint.rowKey(range.last());
    }
}
