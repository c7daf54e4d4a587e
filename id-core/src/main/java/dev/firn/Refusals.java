package dev.firn;

import dev.firn.Refusal.Cause;
import dev.firn.store.Acquisition;
import dev.firn.store.StoreException;
import dev.firn.store.Terms;
import java.time.Duration;
import java.time.Instant;

/** The wording of every refusal. */
final class Refusals {
    private Refusals() {}

    static Refusal closed() {
        return new Refusal(
                Cause.CLOSED, "This generator is closed.", "Close it only after everything that may still need an ID.");
    }

    static Refusal interrupted() {
        return new Refusal(Cause.CLOSED, "The start was interrupted.", "Start again.");
    }

    static Refusal outOfRange(IdLayout layout, long nowMillis) {
        Instant now = Instant.ofEpochMilli(nowMillis);
        return now.isBefore(layout.epoch())
                ? new Refusal(
                        Cause.CLOCK_OUT_OF_RANGE,
                        "The clock reads " + now + ", before firn.epoch " + layout.epoch() + ".",
                        "Correct the clock, or use an epoch in the past.")
                : new Refusal(
                        Cause.CLOCK_OUT_OF_RANGE,
                        "The clock reads " + now + ", but firn.timestamp-bits " + layout.timestampBits()
                                + " from firn.epoch " + layout.epoch() + " ran out at " + layout.end() + ".",
                        "Correct the clock, or move to a layout with a wider timestamp.");
    }

    static Refusal steppedBack(long behindMillis) {
        return new Refusal(
                Cause.CLOCK_BEHIND,
                "The clock stepped back, and is " + behindMillis + " ms behind the last ID.",
                "IDs resume when it catches up. Let NTP slew rather than step, or set firn.clock-policy to wait or logical.");
    }

    static Refusal beforeFloor(long behindMillis) {
        return new Refusal(
                Cause.CLOCK_BEHIND,
                "The clock is " + behindMillis + " ms before the first time that this worker may use.",
                "IDs resume when it gets there. Check that this host's clock is synchronised.");
    }

    static Refusal stalledClock(long nowMillis) {
        return new Refusal(
                Cause.CLOCK_BEHIND,
                "The sequence is used up and the clock stands still at " + Instant.ofEpochMilli(nowMillis) + ".",
                "Use a clock that advances.");
    }

    static Refusal skew(long offsetMillis) {
        return new Refusal(
                Cause.CLOCK_SKEW,
                "This host's clock is " + Math.abs(offsetMillis) + " ms " + (offsetMillis > 0 ? "ahead of" : "behind")
                        + " the database's; the limit is " + Terms.SKEW_MILLIS + " ms.",
                "Synchronise both clocks with NTP.");
    }

    static Refusal existingId(MintSettings settings, long nowMillis) {
        return new Refusal(
                Cause.EXISTING_ID,
                "firn.highest-existing-id is " + settings.highestExistingId() + ", but with firn.epoch "
                        + settings.layout().epoch() + " new IDs would start lower, at "
                        + (new Ticks(settings.layout()).at(nowMillis)
                                << settings.layout().timestampShift()) + ", and could repeat existing ones.",
                "Set firn.layout or firn.epoch to that of the existing keys, or to an earlier epoch.");
    }

    static Refusal notRenewedInTime(Duration maxWait) {
        return new Refusal(
                Cause.LEASE_UNAVAILABLE,
                "The lease has run out, and was not renewed within firn.max-wait (" + Checks.show(maxWait) + ").",
                "IDs resume when the database answers. Check that it is reachable.");
    }

    static Refusal failoverGuard(long waitMillis) {
        return new Refusal(
                Cause.FAILOVER_GUARD,
                "The database may have forgotten leases (a failover, a restore, or emptied lease tables), so the failover guard holds new ones back for "
                        + seconds(waitMillis) + " more.",
                "Wait: IDs resume by themselves. A start needs firn.start-timeout unset, or longer than that.");
    }

    static Refusal noFreeWorker(LeaseSettings settings, Acquisition.Shortage shortage) {
        String lack = settings.workers() == 1
                ? "No free worker"
                : "Fewer than firn.workers (" + settings.workers() + ") free workers";
        String ahead =
                shortage.markedAhead() == 0 ? "" : shortage.markedAhead() + " used up to a time ahead of this clock, ";
        return new Refusal(
                Cause.NO_FREE_WORKER,
                lack + " in " + settings.firstWorker() + "-" + settings.lastWorker() + ": " + shortage.held()
                        + " held, " + shortage.quarantined() + " in quarantine, " + ahead + "next free in "
                        + seconds(shortage.nextFreeInMillis()) + " at the earliest.",
                "Widen firn.worker-range, stop generators that are not needed, or raise firn.start-timeout.");
    }

    static Refusal of(StoreException e) {
        Cause cause = switch (e.kind()) {
            case UNAVAILABLE -> Cause.LEASE_UNAVAILABLE;
            case OTHER_LAYOUT -> Cause.LAYOUT_MISMATCH;
            case NO_SCHEMA, MISCONFIGURED -> Cause.LEASE_DATABASE;
        };
        return new Refusal(cause, e.problem(), e.cure(), e.getCause());
    }

    private static String seconds(long millis) {
        return Math.max(0, (millis + 999) / 1000) + " s";
    }
}
