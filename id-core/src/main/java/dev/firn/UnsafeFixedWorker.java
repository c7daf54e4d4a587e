package dev.firn;

import java.lang.System.Logger;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds a generator with a worker of your choosing and no database, for tests and for fleets that assign workers by
 * hand.
 *
 * <p><b>Nothing keeps its IDs unique.</b> Two generators with the same worker return the same IDs, and so can one that
 * restarts after its clock was set back.
 */
public final class UnsafeFixedWorker {
    private static final Renewer NEVER_NEEDED = new Renewer() {
        @Override
        public void wake() {}

        @Override
        public @Nullable Refusal trouble() {
            return null;
        }
    };

    private final int worker;
    private IdLayout layout = IdLayout.DEFAULT;
    private @Nullable Integer datacenter;
    private Clock clock = Clock.systemUTC();
    private ClockPolicy clockPolicy = ClockPolicy.FAIL;
    private Duration maxWait = MintSettings.DEFAULT_MAX_WAIT;
    private long highestExistingId;

    UnsafeFixedWorker(int worker) {
        this.worker = worker;
    }

    /** As {@link Firn.Builder#layout}. */
    public UnsafeFixedWorker layout(IdLayout layout) {
        this.layout = layout;
        return this;
    }

    /** As {@link Firn.Builder#datacenter}. */
    public UnsafeFixedWorker datacenter(int datacenter) {
        this.datacenter = datacenter;
        return this;
    }

    /** Replaces the system's wall clock. */
    public UnsafeFixedWorker clock(Clock clock) {
        this.clock = Checks.present("clock", clock);
        return this;
    }

    /** As {@link Firn.Builder#clockPolicy}. */
    public UnsafeFixedWorker clockPolicy(ClockPolicy clockPolicy) {
        this.clockPolicy = clockPolicy;
        return this;
    }

    /** As {@link Firn.Builder#maxWait}. */
    public UnsafeFixedWorker maxWait(Duration maxWait) {
        this.maxWait = maxWait;
        return this;
    }

    /** As {@link Firn.Builder#highestExistingId}. */
    public UnsafeFixedWorker highestExistingId(long highestExistingId) {
        this.highestExistingId = highestExistingId;
        return this;
    }

    /**
     * Returns the generator. It has no thread, and needs no closing.
     *
     * @throws IllegalArgumentException if a setting is impossible
     * @throws ExistingIdException if new IDs would not exceed the existing ones
     */
    public IdGenerator build() {
        return build(new HostTime(clock), System.getLogger(Firn.LOGGER));
    }

    IdGenerator build(Time time, Logger log) {
        MintSettings settings = new MintSettings(layout, datacenter, clockPolicy, maxWait, highestExistingId);
        Checks.between("firn.unsafe-fixed-worker", worker, 0, layout.lastWorker());
        if (!settings.exceedsExistingIdsAfter(time.wallMillis())) {
            throw Refusals.existingId(settings, time.wallMillis()).toException();
        }
        Grants grants = new Grants(settings);
        grants.install(List.of(settings.rowKey(worker)), 0, Long.MAX_VALUE);
        Counters counters = new Counters();
        Gate gate =
                new Gate(settings, time, new ClockWatch(settings, time, counters, log), grants, NEVER_NEEDED, counters);
        return new Minter(layout, time::wallMillis, grants, gate);
    }
}
