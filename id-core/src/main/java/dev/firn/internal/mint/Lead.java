package dev.firn.internal.mint;

import dev.firn.internal.clock.ClockWatch;
import dev.firn.internal.clock.Ticks;
import dev.firn.internal.settings.MintSettings;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Instant;

/**
 * The lead: how far IDs are dated ahead of the clock after a loss.
 *
 * <p>While there is a lead, IDs keep the same tick until its sequence is used up. The tick then advances by at most one
 * for every two of the clock, so the clock always catches up. Uniqueness does not depend on any of this: the {@link
 * Cursor} ensures it.
 */
public final class Lead {
    private final Ticks ticks;
    private final long mostMillis;
    private final ClockWatch clock;
    private final Logger log;

    /** The last tick that was handed out ahead of the clock. */
    private volatile long tick = -1;
    /** The tick of the clock when an ID was last dated ahead. A step back of the clock is measured against this. */
    private volatile long clockTick = -1;

    private volatile long movedAtTick = -1;

    public Lead(MintSettings settings, ClockWatch clock, Logger log) {
        this.ticks = new Ticks(settings.layout());
        this.mostMillis = settings.maxLeadMillis();
        this.clock = clock;
        this.log = log;
    }

    /** Tells whether the last ID may have been dated ahead. */
    public boolean covers(long lastTick) {
        return lastTick >= 0 && lastTick <= tick;
    }

    /** Returns the clock's time, without the lead. Minting and leasing both count from it. */
    public long nowMillis(long lastTick) {
        return clock.nowMillis(trueTick(lastTick));
    }

    /** Returns the clock's tick at the last ID. */
    long trueTick(long lastTick) {
        return lastTick <= tick ? Math.min(lastTick, clockTick) : lastTick;
    }

    /** Returns how long until a tick is within {@code firn.max-lead}, or at most 0 if it is. */
    long excessMillis(long wanted, long nowMillis) {
        return ticks.startMillis(wanted) - nowMillis - mostMillis;
    }

    boolean mayMoveTo(long wanted, long nowMillis) {
        return (wanted <= tick || ticks.at(nowMillis) >= movedAtTick + 2) && excessMillis(wanted, nowMillis) <= 0;
    }

    /** Records that a tick ahead of the clock is about to be used. */
    void use(long ahead, long nowMillis) {
        long nowTick = ticks.at(nowMillis);
        if ((ahead > tick || nowTick > clockTick) && record(ahead, nowTick)) {
            report(ticks.startMillis(ahead), nowMillis);
        }
    }

    /** Returns whether the date has jumped. */
    private synchronized boolean record(long ahead, long nowTick) {
        boolean jumps = ahead > Math.max(tick, nowTick) + 1 || (ahead > tick && tick <= nowTick);
        clockTick = Math.max(clockTick, nowTick);
        if (ahead > tick) {
            movedAtTick = nowTick;
            tick = ahead;
        }
        return jumps;
    }

    private void report(long datedMillis, long nowMillis) {
        log.log(
                Level.WARNING,
                () -> "From now, IDs are dated " + (datedMillis - nowMillis)
                        + " ms ahead, to keep clear of leases that the database may have forgotten. True dates return at "
                        + Instant.ofEpochMilli(datedMillis) + ", or later under heavy use.");
    }
}
