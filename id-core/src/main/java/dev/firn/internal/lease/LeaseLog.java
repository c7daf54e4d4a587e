package dev.firn.internal.lease;

import static java.util.stream.Collectors.joining;

import dev.firn.internal.mint.Refusal;
import dev.firn.internal.store.StoreException;
import dev.firn.internal.store.WorkerLimit;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Logs one line for each change in the state of a lease. */
final class LeaseLog {
    private static final long WARNING_OFFSET_MILLIS = 100;
    private static final Duration NOTICE_OF_THE_END = Duration.ofDays(366);

    private final Logger log;
    private Refusal.@Nullable Cause failing;
    private boolean skewed;
    private boolean warnedOfTheEnd;

    LeaseLog(Logger log) {
        this.log = log;
    }

    void acquired(String holder, List<Integer> workers) {
        failing = null;
        log.log(Level.INFO, () -> "Leased worker " + list(workers) + " as " + holder + ".");
    }

    void renewed() {
        if (failing != null) {
            failing = null;
            log.log(Level.INFO, "The lease is being renewed again.");
        }
    }

    void failed(Refusal refusal, boolean holding) {
        if (failing != refusal.cause()) {
            failing = refusal.cause();
            log.log(
                    Level.WARNING,
                    () -> (holding ? "Cannot extend the lease; serving until it runs out. " : "No lease yet. ")
                            + refusal.message());
        }
    }

    void lost(List<Integer> workers) {
        failing = null;
        log.log(
                Level.WARNING,
                () -> "Lost the lease on worker " + list(workers)
                        + ": it expired, or its row was taken or removed. Taking a new one.");
    }

    void outsideLimit(List<Integer> workers, WorkerLimit limit) {
        failing = null;
        log.log(
                Level.INFO,
                () -> "Leaving worker " + list(workers) + ", because the lease database is now limited to " + limit
                        + ".");
    }

    void survived() {
        log.log(
                Level.WARNING,
                "The database's history changed (a crash, a failover, a restore, or rewritten lease tables). This lease survived, and will skip the time that others may have been granted.");
    }

    void released(List<Integer> workers) {
        log.log(Level.INFO, () -> "Released worker " + list(workers) + ".");
    }

    void notReleased(StoreException e) {
        log.log(Level.WARNING, () -> "Could not release the lease, so it will expire instead. " + e.problem());
    }

    void clockOffset(long offsetMillis) {
        long size = Math.abs(offsetMillis);
        if (!skewed && size >= WARNING_OFFSET_MILLIS) {
            skewed = true;
            log.log(
                    Level.WARNING,
                    () -> "This host's clock is " + size + " ms " + (offsetMillis > 0 ? "ahead of" : "behind")
                            + " the database's. Check NTP on both.");
        } else if (skewed && size < WARNING_OFFSET_MILLIS / 2) {
            skewed = false;
            log.log(Level.INFO, "This host's clock agrees with the database's again.");
        }
    }

    void layoutEnd(Instant end, long nowMillis) {
        if (!warnedOfTheEnd
                && Instant.ofEpochMilli(nowMillis).plus(NOTICE_OF_THE_END).isAfter(end)) {
            warnedOfTheEnd = true;
            log.log(
                    Level.WARNING,
                    () -> "The layout ends at " + end
                            + ", and no ID can be minted after that. Plan the move to a new firn.schema with a longer layout.");
        }
    }

    private static String list(List<Integer> workers) {
        return workers.stream().map(String::valueOf).collect(joining(", "));
    }
}
