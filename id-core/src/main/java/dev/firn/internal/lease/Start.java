package dev.firn.internal.lease;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.firn.internal.clock.Ticks;
import dev.firn.internal.clock.Time;
import dev.firn.internal.mint.MintRefusals;
import dev.firn.internal.mint.Refusal;
import dev.firn.internal.settings.LeaseSettings;
import dev.firn.internal.settings.MintSettings;
import dev.firn.internal.store.ClockReading;
import dev.firn.internal.store.StoreException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Leads a {@link Lease} to its first grant: it checks the clocks before anything is written, and decides when to give up. */
public final class Start {
    private static final long UNREACHABLE_NANOS = SECONDS.toNanos(10);

    private static final long LEAST_PATIENCE_MILLIS = 5_000;
    private static final long MOST_PATIENCE_MILLIS = 15_000;

    private final MintSettings mint;
    private final Registrar registrar;
    private final Time time;
    private final Lease lease;
    private final boolean timeoutIsSet;
    private final long timeoutNanos;
    private long waitingSinceNanos;
    private long lastContactNanos;
    private boolean overdue;
    private boolean attempted;
    private boolean answered;
    private boolean over;
    private @Nullable Refusal failure;

    public Start(LeaseSettings settings, Registrar registrar, Time time, Lease lease) {
        this.mint = settings.mint();
        this.registrar = registrar;
        this.time = time;
        this.lease = lease;
        timeoutIsSet = settings.startTimeout() != null;
        timeoutNanos = timeout(settings).toNanos();
        waitingSinceNanos = time.monotonicNanos();
        lastContactNanos = waitingSinceNanos;
        overdue = timeoutNanos == 0;
    }

    private static Duration timeout(LeaseSettings settings) {
        return requireNonNullElse(
                settings.startTimeout(), Duration.ofMillis(settings.leaseMillis() + settings.quarantineMillis()));
    }

    /** Returns how long the first connection may take before it is taken for lost. */
    public static long firstLoginMillis(LeaseSettings settings) {
        return Math.max(LEAST_PATIENCE_MILLIS, timeout(settings).toMillis() / 2);
    }

    /**
     * Returns how long the next attempt may wait for a connection, and for its first reply. An attempt that gives up loses
     * its position in a pooler's queue. So it waits for much of the remaining lease, and leaves only enough for another
     * try.
     */
    public long patienceMillis() {
        if (over) {
            long leftMillis = lease.leftMillis();
            return Math.min(
                    Math.max(leftMillis / 2, Math.min(leftMillis * 3 / 4, LEAST_PATIENCE_MILLIS)),
                    MOST_PATIENCE_MILLIS);
        }
        long leftMillis = NANOSECONDS.toMillis(timeoutNanos - (time.monotonicNanos() - waitingSinceNanos));
        return Math.min(Math.max(leftMillis / 2, LEAST_PATIENCE_MILLIS), MOST_PATIENCE_MILLIS);
    }

    /** As {@link Lease#step()}, which is all that it does once the start is over. */
    public long step() {
        if (over) {
            return lease.step();
        }
        attempted = false;
        answered = false;
        long delayNanos = lease.step(this::checkClocks);
        Refusal trouble = lease.trouble();
        boolean holds = lease.claim() != null;
        // If the lease had already run out when it was confirmed, the start has not succeeded. Nor is the database
        // merely busy: it is too slow for this lease.
        boolean late = holds && lease.leftMillis() == 0 && (lease.isSpoiled() || trouble != null);
        answered &= !late;
        if ((!holds || late) && attempted && trouble != null && givesUp(trouble, time.monotonicNanos())) {
            failure = trouble;
        }
        over = failure != null || (holds && !late);
        return delayNanos;
    }

    public boolean isOver() {
        return over;
    }

    /** Returns why the start was given up, or null if it was not. */
    public @Nullable Refusal failure() {
        return failure;
    }

    static boolean isWorthWaitingFor(Refusal refusal) {
        return switch (refusal.cause()) {
            case LEASE_UNAVAILABLE, FAILOVER_GUARD, NO_FREE_WORKER -> true;
            default -> false;
        };
    }

    private @Nullable Refusal checkClocks() throws StoreException {
        attempted = true;
        ClockReading clock;
        try {
            clock = registrar.readClock();
        } catch (StoreException e) {
            answered = e.kind() == StoreException.Kind.BUSY;
            throw e;
        }
        long offsetMillis = clock.offsetMillis();
        answered = true;
        if (Math.abs(offsetMillis) > LeaseRequest.SKEW_MILLIS) {
            return LeaseRefusals.skew(offsetMillis);
        }
        lease.trust(clock);
        long nowMillis = time.wallMillis();
        if (!new Ticks(mint.layout()).covers(nowMillis)) {
            return MintRefusals.outOfRange(mint.layout(), nowMillis);
        }
        return mint.exceedsExistingIdsAfter(nowMillis) ? null : MintRefusals.existingId(mint, nowMillis);
    }

    private boolean givesUp(Refusal trouble, long nowNanos) {
        if (!isWorthWaitingFor(trouble)) {
            return true;
        }
        if (trouble.cause() == Refusal.Cause.LEASE_UNAVAILABLE) {
            // A database that answers but is busy, as when a fleet starts together, gets the whole timeout. One that
            // cannot be reached gets 10 s, unless firn.start-timeout is set.
            if (answered && nowNanos - waitingSinceNanos < timeoutNanos) {
                lastContactNanos = nowNanos;
            }
            return nowNanos - lastContactNanos >= UNREACHABLE_NANOS
                    && (!timeoutIsSet || nowNanos - waitingSinceNanos >= timeoutNanos);
        }
        lastContactNanos = nowNanos;
        if (trouble.cause() == Refusal.Cause.FAILOVER_GUARD && !timeoutIsSet) {
            waitingSinceNanos = nowNanos;
            overdue = false;
            return false;
        }
        // The last attempt begins after the deadline, so a worker that comes free exactly then is not missed.
        boolean wasOverdue = overdue;
        overdue = nowNanos - waitingSinceNanos >= timeoutNanos;
        return wasOverdue;
    }
}
