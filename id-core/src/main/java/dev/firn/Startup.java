package dev.firn;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Decides how long a generator that has never held a lease keeps trying. */
final class Startup {
    private static final long UNREACHABLE_NANOS = SECONDS.toNanos(10);

    private final boolean waitsOutGuard;
    private final long timeoutNanos;
    private long waitingSinceNanos;
    private long lastContactNanos;
    private long answeredBefore;
    private @Nullable Refusal judged;
    private boolean overdue;

    Startup(LeaseSettings settings, long nowNanos) {
        Duration timeout = settings.startTimeout();
        waitsOutGuard = timeout == null;
        timeoutNanos = (timeout == null ? settings.leaseDuration().plus(settings.quarantine()) : timeout).toNanos();
        waitingSinceNanos = nowNanos;
        lastContactNanos = nowNanos;
        overdue = timeoutNanos == 0;
    }

    static boolean isWorthWaitingFor(Refusal refusal) {
        return switch (refusal.cause()) {
            case LEASE_UNAVAILABLE, FAILOVER_GUARD, NO_FREE_WORKER -> true;
            default -> false;
        };
    }

    /** Tells whether to give up, now that the latest attempt has ended in {@code trouble}. */
    @SuppressWarnings("ReferenceEquality") // Each attempt makes a new refusal, and is judged once.
    boolean givesUp(Refusal trouble, long answeredAttempts, long nowNanos) {
        if (trouble == judged) {
            return false;
        }
        judged = trouble;
        if (!isWorthWaitingFor(trouble)) {
            return true;
        }
        boolean answered = answeredAttempts > answeredBefore;
        answeredBefore = answeredAttempts;
        if (trouble.cause() == Refusal.Cause.LEASE_UNAVAILABLE) {
            // A database that answers and then times out is busy, as when a fleet starts together, and gets the whole
            // timeout.
            if (answered && nowNanos - waitingSinceNanos < timeoutNanos) {
                lastContactNanos = nowNanos;
            }
            return nowNanos - lastContactNanos >= UNREACHABLE_NANOS;
        }
        lastContactNanos = nowNanos;
        if (trouble.cause() == Refusal.Cause.FAILOVER_GUARD && waitsOutGuard) {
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
