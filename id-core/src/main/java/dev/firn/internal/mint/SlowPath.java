package dev.firn.internal.mint;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.firn.ClockPolicy;
import dev.firn.internal.clock.ClockWatch;
import dev.firn.internal.clock.Ticks;
import dev.firn.internal.clock.Time;
import dev.firn.internal.settings.MintSettings;
import org.jspecify.annotations.Nullable;

/** Decides, when the fast path cannot mint, whether to go on, date ahead, wait or refuse. Every wait is bounded. */
public final class SlowPath {
    private static final long SHORTEST_PAUSE_NANOS = 50_000;
    private static final long LONGEST_PAUSE_NANOS = 50_000_000;
    private static final long STALLED_CLOCK_NANOS = 1_000_000_000;
    /**
     * A longer gap between two checks means that the whole process was paused, the lease thread too. The excess does not
     * count as time spent waiting for the lease.
     */
    private static final long PROCESS_PAUSE_NANOS = 250_000_000;

    private enum Obstacle {
        CLOSED,
        OUT_OF_RANGE,
        CLOCK_BEHIND,
        NO_LEASE,
        BEFORE_FLOOR,
        LEAD_TOO_LONG,
        SEQUENCE_USED_UP
    }

    private final MintSettings settings;
    private final Ticks ticks;
    private final Time time;
    private final ClockWatch clock;
    private final Lead lead;
    private final Grants grants;
    private final LeaseSignal lease;
    private final Counters counters;

    public SlowPath(
            MintSettings settings,
            Time time,
            ClockWatch clock,
            Lead lead,
            Grants grants,
            LeaseSignal lease,
            Counters counters) {
        this.settings = settings;
        this.ticks = new Ticks(settings.layout());
        this.time = time;
        this.clock = clock;
        this.lead = lead;
        this.grants = grants;
        this.lease = lease;
        this.counters = counters;
    }

    /** Returns a tick that could be minted a moment ago, or throws. Allocates only to refuse, or to change grants. */
    long awaitTick() {
        Obstacle awaited = null;
        long awaitedPosition = 0;
        long sinceNanos = 0;
        long lookedNanos = 0;
        while (true) {
            // The order of these reads matters if the thread is preempted between them. The deadline is read first, so
            // a wait is over only if it was over before this check. The clock is read last, so it counts as behind
            // only if it is behind a position that was minted before.
            long nowNanos = time.monotonicNanos();
            Refusal trouble = lease.trouble();
            boolean inGrace = lease.isInGraceAt(nowNanos);
            Cursor cursor = grants.current();
            long seen = cursor.read();
            long trueTick = lead.trueTick(cursor.lastTick(seen));
            long nowMillis = clock.nowMillis(trueTick);
            long tick = tickToMint(cursor, seen, nowMillis);
            Obstacle obstacle = obstacle(cursor, seen, trueTick, tick, nowMillis);
            if (obstacle == null) {
                if (tick > ticks.at(nowMillis) && (tick > cursor.lastTick(seen) || lead.covers(tick))) {
                    lead.use(tick, nowMillis);
                }
                return tick;
            }
            if (obstacle == Obstacle.NO_LEASE && hasAnotherGrant(cursor, tick)) {
                continue;
            }
            if (obstacle == Obstacle.SEQUENCE_USED_UP && awaited != obstacle) {
                counters.sequenceExhaustions.incrementAndGet();
            }
            if (obstacle != awaited || seen != awaitedPosition) {
                awaited = obstacle;
                awaitedPosition = seen;
                sinceNanos = time.monotonicNanos();
            } else if (obstacle == Obstacle.NO_LEASE && nowNanos - lookedNanos > PROCESS_PAUSE_NANOS) {
                sinceNanos += nowNanos - lookedNanos - PROCESS_PAUSE_NANOS;
            }
            lookedNanos = nowNanos;
            long waitedNanos = Math.max(0, nowNanos - sinceNanos);
            boolean interrupted = obstacle != Obstacle.SEQUENCE_USED_UP
                    && Thread.currentThread().isInterrupted();
            boolean impatient = waitedNanos >= patienceNanos(obstacle, trouble, cursor, nowMillis)
                    && !(obstacle == Obstacle.NO_LEASE && inGrace);
            if (interrupted || impatient) {
                Refusal refusal = refusal(obstacle, trouble, cursor, trueTick, nowMillis);
                counters.countRefusal(refusal.cause());
                throw refusal.toException();
            }
            time.pause(Math.min(Math.max(waitedNanos / 4, SHORTEST_PAUSE_NANOS), LONGEST_PAUSE_NANOS));
        }
    }

    /**
     * What a call would meet now.
     *
     * @param refusal null if it would be served, at worst after a short wait
     * @param leadMillis how far ahead its ID would be dated
     * @param leftMillis how long the granted time lasts without a renewal
     */
    public record Prospect(@Nullable Refusal refusal, long leadMillis, long leftMillis) {}

    public Prospect prospect() {
        Refusal trouble = lease.trouble();
        Cursor cursor = grants.current();
        long seen = cursor.read();
        long trueTick = lead.trueTick(cursor.lastTick(seen));
        long nowMillis = clock.nowMillis(trueTick);
        long tick = tickToMint(cursor, seen, nowMillis);
        Obstacle obstacle = obstacle(cursor, seen, trueTick, tick, nowMillis);
        if (obstacle == Obstacle.NO_LEASE && hasAnotherGrant(cursor, tick)) {
            return prospect();
        }
        boolean served = obstacle == null
                || switch (obstacle) {
                    case CLOSED, OUT_OF_RANGE -> false;
                    case NO_LEASE -> lease.isInGraceAt(time.monotonicNanos());
                    case CLOCK_BEHIND, BEFORE_FLOOR ->
                        ticks.startMillis(obstacle == Obstacle.CLOCK_BEHIND ? trueTick : cursor.floorTick())
                                <= nowMillis
                                        + NANOSECONDS.toMillis(patienceNanos(obstacle, trouble, cursor, nowMillis));
                    case LEAD_TOO_LONG, SEQUENCE_USED_UP -> patienceNanos(obstacle, trouble, cursor, nowMillis) > 0;
                };
        boolean leads = served && obstacle != Obstacle.NO_LEASE && (tick > cursor.lastTick(seen) || lead.covers(tick));
        return new Prospect(
                obstacle == null || served ? null : refusal(obstacle, trouble, cursor, trueTick, nowMillis),
                leads ? Math.max(0, ticks.startMillis(tick) - nowMillis) : 0,
                Math.max(0, ticks.startMillis(grants.lastCeilingTick() + 1) - 1 - nowMillis));
    }

    /** Moves on to the next grant, or else asks for one. */
    private boolean hasAnotherGrant(Cursor cursor, long tick) {
        if (grants.moveOn(cursor, tick)) {
            return true;
        }
        lease.wake();
        return false;
    }

    private @Nullable Obstacle obstacle(Cursor cursor, long seen, long trueTick, long tick, long nowMillis) {
        if (grants.isClosed()) {
            return Obstacle.CLOSED;
        }
        if (!ticks.covers(nowMillis)) {
            return Obstacle.OUT_OF_RANGE;
        }
        if (clock.isBehind(nowMillis, trueTick)) {
            return Obstacle.CLOCK_BEHIND;
        }
        if (seen == Cursor.SEALED || tick > cursor.ceilingTick()) {
            return Obstacle.NO_LEASE;
        }
        if (tick < cursor.floorTick()) {
            return mayLead(cursor, seen, nowMillis) ? Obstacle.LEAD_TOO_LONG : Obstacle.BEFORE_FLOOR;
        }
        return cursor.successor(seen, tick) == Cursor.NONE ? Obstacle.SEQUENCE_USED_UP : null;
    }

    /**
     * If the clock is behind the last tick, minting stays on that tick: within the tolerance, or while IDs are dated
     * ahead.
     */
    private long tickToMint(Cursor cursor, long seen, long nowMillis) {
        long tick = Math.max(ticks.at(nowMillis), cursor.lastTick(seen));
        if (tick < cursor.floorTick()) {
            return mayLead(cursor, seen, nowMillis) && lead.excessMillis(cursor.floorTick(), nowMillis) <= 0
                    ? cursor.floorTick()
                    : tick;
        }
        return isAhead(tick, nowMillis) && cursor.isFull(seen) && lead.mayMoveTo(tick + 1, nowMillis) ? tick + 1 : tick;
    }

    private boolean mayLead(Cursor cursor, long seen, long nowMillis) {
        return cursor.mayLead() || isAhead(cursor.lastTick(seen), nowMillis);
    }

    private boolean isAhead(long lastTick, long nowMillis) {
        return lastTick > ticks.at(nowMillis) && lead.covers(lastTick);
    }

    private long patienceNanos(Obstacle obstacle, @Nullable Refusal trouble, Cursor cursor, long nowMillis) {
        long maxWaitNanos = settings.maxWait().toNanos();
        long forClockNanos = Math.max(maxWaitNanos, STALLED_CLOCK_NANOS)
                + settings.layout().tick().toNanos();
        return switch (obstacle) {
            case CLOSED, OUT_OF_RANGE -> 0;
            case CLOCK_BEHIND -> settings.clockPolicy() == ClockPolicy.WAIT ? maxWaitNanos : 0;
            case NO_LEASE -> trouble == null ? maxWaitNanos : 0;
            case BEFORE_FLOOR -> forClockNanos;
            case LEAD_TOO_LONG ->
                MILLISECONDS.toNanos(lead.excessMillis(cursor.floorTick(), nowMillis)) > forClockNanos
                        ? 0
                        : forClockNanos;
            // Dates that are ahead move on at half the pace.
            case SEQUENCE_USED_UP -> forClockNanos + settings.layout().tick().toNanos();
        };
    }

    private Refusal refusal(
            Obstacle obstacle, @Nullable Refusal trouble, Cursor cursor, long trueTick, long nowMillis) {
        return switch (obstacle) {
            case CLOSED -> MintRefusals.closed();
            case OUT_OF_RANGE -> MintRefusals.outOfRange(settings.layout(), nowMillis);
            case CLOCK_BEHIND -> MintRefusals.steppedBack(ticks.startMillis(trueTick) - nowMillis);
            case NO_LEASE -> trouble == null ? MintRefusals.notRenewedInTime(settings.maxWait()) : trouble;
            case BEFORE_FLOOR -> MintRefusals.beforeFloor(ticks.startMillis(cursor.floorTick()) - nowMillis);
            case LEAD_TOO_LONG -> MintRefusals.failoverGuard(lead.excessMillis(cursor.floorTick(), nowMillis));
            case SEQUENCE_USED_UP -> MintRefusals.stalledClock(nowMillis);
        };
    }
}
