package dev.firn.internal.clock;

import dev.firn.ClockPolicy;
import dev.firn.IdLayout;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Reads the wall clock, reports each step back once, and runs the logical clock where that is the policy. */
public final class ClockWatch {
    private static final long TOLERANCE_MILLIS = 5;
    /** A logical millisecond is 1% longer than a real one, so that the wall clock catches up. */
    private static final long NANOS_PER_LOGICAL_MILLI = 1_010_000;

    /** The last time minted, and the monotonic clock, when the wall clock was found behind. */
    private record StepBack(long fromMillis, long atNanos) {}

    private final Ticks ticks;
    private final ClockPolicy policy;
    private final Time time;
    private final Runnable onStepBack;
    private final Logger log;
    private final AtomicReference<@Nullable StepBack> ongoing = new AtomicReference<>();

    public ClockWatch(IdLayout layout, ClockPolicy policy, Time time, Runnable onStepBack, Logger log) {
        this.ticks = new Ticks(layout);
        this.policy = policy;
        this.time = time;
        this.onStepBack = onStepBack;
        this.log = log;
    }

    /**
     * Returns the time that minting and leasing count from.
     *
     * @param lastTick the last tick minted, read before this call
     */
    public long nowMillis(long lastTick) {
        StepBack stepBack = ongoing.get();
        long wallMillis = time.wallMillis();
        if (!isBehind(wallMillis, lastTick)) {
            if (stepBack != null && ongoing.compareAndSet(stepBack, null)) {
                log.log(Level.INFO, "The clock has caught up with the last ID.");
            }
            return wallMillis;
        }
        long lastMillis = ticks.startMillis(lastTick);
        if (stepBack == null || latestMintedMillis(stepBack) < lastMillis) {
            StepBack found = new StepBack(lastMillis, time.monotonicNanos());
            if (ongoing.compareAndSet(stepBack, found)) {
                onStepBack.run();
                log.log(
                        Level.WARNING,
                        () -> "The clock stepped back to " + (lastMillis - wallMillis)
                                + " ms before the last ID. firn.clock-policy is "
                                + policy.name().toLowerCase(Locale.ROOT) + ".");
            }
            stepBack = found;
        }
        return policy == ClockPolicy.LOGICAL ? latestMintedMillis(stepBack) : wallMillis;
    }

    public boolean isBehind(long nowMillis, long lastTick) {
        return lastTick >= 0 && ticks.startMillis(lastTick) - nowMillis > TOLERANCE_MILLIS;
    }

    /** Returns the latest time that can have been minted during this step back. */
    private long latestMintedMillis(StepBack stepBack) {
        long elapsedNanos = policy == ClockPolicy.LOGICAL ? time.monotonicNanos() - stepBack.atNanos() : 0;
        return stepBack.fromMillis() + elapsedNanos / NANOS_PER_LOGICAL_MILLI;
    }
}
