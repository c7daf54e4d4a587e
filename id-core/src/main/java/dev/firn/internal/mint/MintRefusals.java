package dev.firn.internal.mint;

import dev.firn.IdLayout;
import dev.firn.internal.clock.Ticks;
import dev.firn.internal.mint.Refusal.Cause;
import dev.firn.internal.settings.Checks;
import dev.firn.internal.settings.MintSettings;
import java.time.Duration;
import java.time.Instant;

/** The wording of the refusals that need no database. */
public final class MintRefusals {
    private MintRefusals() {}

    public static Refusal closed() {
        return new Refusal(
                Cause.CLOSED, "This generator is closed.", "Close it only after everything that may still need an ID.");
    }

    public static Refusal outOfRange(IdLayout layout, long nowMillis) {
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

    public static Refusal existingId(MintSettings settings, long nowMillis) {
        return new Refusal(
                Cause.EXISTING_ID,
                "firn.highest-existing-id is " + settings.highestExistingId() + ", but with firn.epoch "
                        + settings.layout().epoch() + " new IDs would start lower, at "
                        + (new Ticks(settings.layout()).at(nowMillis) << new Ticks(settings.layout()).shift())
                        + ", and could repeat existing ones.",
                "Set firn.layout or firn.epoch to that of the existing keys, or to an earlier epoch.");
    }

    public static Refusal failoverGuard(long waitMillis) {
        return new Refusal(
                Cause.FAILOVER_GUARD,
                "The database may have forgotten leases (a crash, a failover, a restore, or emptied lease tables), so the failover guard holds new time back for "
                        + seconds(waitMillis) + " more.",
                "Wait: IDs resume by themselves, and sooner without firn.max-lead. A start needs firn.start-timeout unset, or longer than that.");
    }

    public static String seconds(long millis) {
        return Math.max(0, (millis + 999) / 1000) + " s";
    }

    static Refusal notRenewedInTime(Duration maxWait) {
        return new Refusal(
                Cause.LEASE_UNAVAILABLE,
                "The lease has run out, and was not renewed within firn.max-wait (" + Checks.show(maxWait) + ").",
                "IDs resume when the database answers. Check that it is reachable.");
    }
}
