package dev.firn.internal.lease;

import dev.firn.internal.clock.Ticks;
import dev.firn.internal.settings.LeaseSettings;
import dev.firn.internal.store.ClockReading;
import dev.firn.internal.store.Guard;
import dev.firn.internal.store.Snapshot;
import dev.firn.internal.store.WorkerRow;
import java.util.List;

/**
 * What follows when the database may have forgotten a lease, which is called a loss.
 *
 * <ol>
 *   <li>No ceiling lies more than the longest lease ahead of its holder's clock ({@link #aheadMillis}).
 *   <li>So at a loss, now plus that lease plus a margin for clocks is above every forgotten ceiling. That bound is recorded
 *       as {@code not_before} ({@link #afterLoss}).
 *   <li>All time that is granted afterwards, to anyone, lies above the bound ({@link #admission}).
 *   <li>Those grants keep to step 1 too, so the next loss covers them in turn.
 * </ol>
 *
 * <p>These are pure functions. The class is open only so that the simulator can weaken one rule at a time.
 */
public class LossRules {
    /**
     * Allows for clock skew twice: between a forgotten holder and its database, and between that and whoever notices the
     * loss.
     */
    public static final long MARGIN_MILLIS = 2 * LeaseRequest.SKEW_MILLIS;

    private final LeaseSettings settings;

    public LossRules(LeaseSettings settings) {
        this.settings = settings;
    }

    public AgreedTime now(LeaseRequest request, ClockReading clock) {
        return request.agreedTime().at(clock);
    }

    /**
     * There is a loss if the database reports one, or if this generator {@linkplain #witnesses witnesses} one that the
     * bound does not cover yet.
     */
    public boolean isLoss(Snapshot seen, boolean witnessed, LeaseRequest request) {
        return seen.lost() || (witnessed && seen.guard().notBeforeMillis() < request.confirmedMillis());
    }

    /**
     * Returns the guard to record. Its bound is normally now, plus the longest lease, plus the margin.
     *
     * <p>If only rows were lost, the database still knows the highest ceiling that it ever wrote, which is a tighter
     * bound. That ceiling is not used if it is below this generator's own, or has already passed. In the second case
     * nobody has renewed here lately, so the fleet may be coming from another database. A high ceiling also proves that a
     * long lease was in use, even if the record of that lease is gone.
     */
    public Guard afterLoss(Snapshot seen, LeaseRequest request, long nowMillis) {
        long highestCeiling = seen.highestCeilingMillis().orElse(-1);
        long longest = Math.max(
                Math.max(seen.guard().longestLeaseMillis(), request.longestLeaseMillis()),
                highestCeiling - nowMillis - MARGIN_MILLIS);
        long bound = highestCeiling >= Math.max(request.confirmedMillis(), nowMillis)
                ? highestCeiling
                : nowMillis + longest + MARGIN_MILLIS;
        return new Guard(longest, Math.max(bound, Math.max(seen.guard().notBeforeMillis(), request.confirmedMillis())));
    }

    /**
     * Tells whether a holder's own rows show that the database has forgotten a commit. That is so if a row is missing, has
     * a mark below the confirmed ceiling, or has changed hands before the lease expired. No generator does any of these.
     */
    public boolean witnesses(Claim claim, List<WorkerRow> rows, LeaseRequest request, long nowMillis) {
        boolean unexpired =
                nowMillis + LeaseRequest.SKEW_MILLIS < request.agreedTime().millis() + settings.leaseMillis();
        return rows.size() < claim.found().size()
                || rows.stream()
                        .anyMatch(row -> row.markMillis() < request.confirmedMillis()
                                || (unexpired && !claim.holder().equals(row.holder())));
    }

    /**
     * Tells whether a generator that has lost its lease may use up its confirmed time. It may not if a worker has been
     * with another holder since, because that holder may have been granted the same time.
     */
    boolean keepsTime(Claim claim, List<WorkerRow> rows) {
        return settings.failoverGuard()
                && rows.stream()
                        .allMatch(row -> row.holder() == null
                                ? row.markMillis() <= claim.markFound(row.rowKey())
                                : claim.holder().equals(row.holder()));
    }

    /** Returns the time that a ceiling counts from. It is the generator's clock, capped in case that one clock is fast. */
    long baseMillis(LeaseRequest request, long nowMillis) {
        return Math.min(request.localMillis(), nowMillis + LeaseRequest.SKEW_MILLIS);
    }

    /**
     * Returns how far ahead of the base the ceiling lies. That is one lease, plus the lead while IDs are dated ahead, but
     * never more than the longest lease on record.
     */
    public long aheadMillis(Guard guard, long baseMillis, long datedMillis) {
        long mostLeadMillis =
                settings.mint().maxLeadMillis() + settings.mint().maxWait().toMillis();
        long leadMillis = Math.min(Math.max(0, datedMillis - baseMillis), mostLeadMillis);
        return Math.min(settings.leaseMillis() + leadMillis, guard.longestLeaseMillis());
    }

    public Admission admission(Guard guard, LeaseRequest request, long baseMillis) {
        long notBefore = guard.notBeforeMillis();
        if (!settings.failoverGuard() || notBefore == 0) {
            return Admission.OPEN;
        }
        Ticks ticks = new Ticks(settings.mint().layout());
        long floorMillis = ticks.startMillis(ticks.at(notBefore) + 1);
        long opensIn = Math.max(0, floorMillis - baseMillis - aheadMillis(guard, baseMillis, notBefore));
        long usableIn = Math.max(
                opensIn, floorMillis - request.localMillis() - settings.mint().maxLeadMillis());
        // A busy generator's IDs may still be dated ahead after the clock has passed the bound. The next holder of its
        // worker must be allowed to start from that mark.
        boolean mayLead = baseMillis < notBefore + guard.longestLeaseMillis() + MARGIN_MILLIS;
        return new Admission(notBefore, mayLead, opensIn, usableIn);
    }
}
