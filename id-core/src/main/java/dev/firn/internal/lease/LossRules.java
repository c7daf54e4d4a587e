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
 *   <li>No ceiling lies more than the longest lease ahead of its holder's clock ({@link #reachMillis}).
 *   <li>So at a loss, now plus that lease plus a margin for clocks is above every forgotten ceiling. That bound is recorded
 *       as {@code not_before} ({@link #afterLoss}).
 *   <li>All time that is granted afterwards, to anyone, lies above the bound ({@link #admission}).
 *   <li>Those grants keep to step 1 too, so the next loss covers them in turn.
 * </ol>
 *
 * <p>These are pure functions. The class is open only so that the simulator can weaken one rule at a time.
 */
public class LossRules {
    /** What the guard allows for: a holder's clock against its database's, and that against the clocks which notice. */
    public static final long MARGIN_MILLIS = 2 * LeaseRequest.SKEW_MILLIS;

    private final LeaseSettings settings;

    public LossRules(LeaseSettings settings) {
        this.settings = settings;
    }

    public Reckoning now(LeaseRequest request, ClockReading clock) {
        return request.reckoning().at(clock);
    }

    /** What a {@linkplain #witnesses witness} has seen counts unless an earlier loss already covers its ceiling. */
    public boolean isLoss(Snapshot seen, boolean witnessed, LeaseRequest request) {
        return seen.lost() || (witnessed && seen.guard().notBeforeMillis() < request.confirmedMillis());
    }

    /**
     * Where the database still knows its highest ceiling, and that covers the asker's own, it is the bound. One that has passed
     * is not trusted: nobody has renewed here lately, so the fleet may be coming from another database. The ceiling may also
     * show a longer lease than is left on record.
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
     * Tells whether a holder's rows show that the database has forgotten what it confirmed. Nobody lowers a mark below what
     * they found, or takes a worker before its lease has expired.
     */
    public boolean witnesses(Claim claim, List<WorkerRow> rows, LeaseRequest request, long nowMillis) {
        boolean unexpired =
                nowMillis + LeaseRequest.SKEW_MILLIS < request.reckoning().millis() + settings.leaseMillis();
        return rows.size() < claim.found().size()
                || rows.stream()
                        .anyMatch(row -> row.markMillis() < request.confirmedMillis()
                                || (unexpired && !claim.holder().equals(row.holder())));
    }

    /** A lost lease keeps its confirmed time, unless a worker has been with another holder, who may not have known of it. */
    boolean keepsTime(Claim claim, List<WorkerRow> rows) {
        return settings.failoverGuard()
                && rows.stream()
                        .allMatch(row -> row.holder() == null
                                ? row.markMillis() <= claim.markFound(row.rowKey())
                                : claim.holder().equals(row.holder()));
    }

    /** Returns the time that a ceiling counts from: the generator's own, unless that alone is fast. */
    long baseMillis(LeaseRequest request, long nowMillis) {
        return Math.min(request.localMillis(), nowMillis + LeaseRequest.SKEW_MILLIS);
    }

    /** Returns how far ahead of the base to reserve: a lease beyond where IDs are or may soon be dated, within the longest lease. */
    public long reachMillis(Guard guard, long baseMillis, long datedMillis) {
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
        long opensIn = Math.max(0, floorMillis - baseMillis - reachMillis(guard, baseMillis, notBefore));
        long usableIn = Math.max(
                opensIn, floorMillis - request.localMillis() - settings.mint().maxLeadMillis());
        // A busy generator's lead outlasts the bound, and its successor may inherit it.
        boolean mayLead = baseMillis < notBefore + guard.longestLeaseMillis() + MARGIN_MILLIS;
        return new Admission(notBefore, mayLead, opensIn, usableIn);
    }
}
