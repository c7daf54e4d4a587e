package dev.firn.internal.lease;

import dev.firn.internal.clock.Ticks;
import dev.firn.internal.settings.LeaseSettings;
import dev.firn.internal.settings.MintSettings;
import dev.firn.internal.store.Guard;
import dev.firn.internal.store.WorkerLimit;
import dev.firn.internal.store.WorkerRow;
import java.util.List;
import java.util.OptionalLong;

/**
 * Who may take a worker, who may keep one, and what that does to its row. These are pure functions. The class is open
 * only so that the simulator can weaken one rule at a time, and show that it notices.
 */
public class WorkerRules {
    private final LeaseSettings settings;

    public WorkerRules(LeaseSettings settings) {
        this.settings = settings;
    }

    /**
     * What an acquiring generator judges the rows by.
     *
     * @param floorLimitMillis a worker is taken only if its mark lies below this, so that calls need not wait too long for the
     *     clock to pass the mark
     */
    record Outlook(long nowMillis, long floorLimitMillis) {}

    Outlook outlook(LeaseRequest request, Admission admission, Guard guard, long nowMillis, long baseMillis) {
        MintSettings mint = settings.mint();
        long limitMillis = request.localMillis() + mint.maxWait().toMillis();
        if (admission.mayLead()) {
            Ticks ticks = new Ticks(mint.layout());
            long lastTickMillis = ticks.startMillis(ticks.at(baseMillis + guard.longestLeaseMillis()));
            limitMillis = Math.max(limitMillis, Math.min(limitMillis + mint.maxLeadMillis(), lastTickMillis));
        }
        return new Outlook(nowMillis, limitMillis);
    }

    /**
     * Tells whether it is too early after a loss to take a worker: no time could be granted yet, or calls could not use it
     * within {@code firn.max-wait}.
     */
    boolean mustWait(Admission admission) {
        return admission.opensInMillis() > 0
                || admission.usableInMillis() > settings.mint().maxWait().toMillis();
    }

    boolean mayTake(WorkerRow row, Outlook outlook) {
        return row.isFreeAt(outlook.nowMillis()) && row.markMillis() < outlook.floorLimitMillis();
    }

    public boolean isHeldBy(WorkerRow row, String holder) {
        return holder.equals(row.holder());
    }

    boolean mayRenew(WorkerRow row, String holder, long nowMillis) {
        return isHeldBy(row, holder) && !row.isFreeAt(nowMillis);
    }

    /**
     * Returns the row after an acquisition or a renewal. The mark never falls. Nor does the expiry, while clocks are
     * within their skew. Otherwise a renewal whose reply is lost could shorten the lease, and its holder would mistake the
     * early hand-over for a loss.
     */
    public WorkerRow extended(WorkerRow row, String holder, long nowMillis, long ceilingMillis) {
        long expiresMillis = nowMillis + settings.leaseMillis();
        long keptMillis =
                isHeldBy(row, holder) ? Math.min(row.expiresMillis(), expiresMillis + LeaseRequest.SKEW_MILLIS) : 0;
        return new WorkerRow(
                row.rowKey(),
                holder,
                Math.max(expiresMillis, keptMillis),
                settings.quarantineMillis(),
                Math.max(row.markMillis(), ceilingMillis));
    }

    WorkerRow released(WorkerRow row, long markMillis) {
        return new WorkerRow(row.rowKey(), null, 0, row.quarantineMillis(), markMillis);
    }

    /** Explains why too few of these rows can be taken. */
    Acquisition.Shortage shortage(List<WorkerRow> rows, Outlook outlook, WorkerLimit limit) {
        long nowMillis = outlook.nowMillis();
        List<WorkerRow> barred =
                rows.stream().filter(row -> !mayTake(row, outlook)).toList();
        List<WorkerRow> leased =
                barred.stream().filter(row -> !row.isFreeAt(nowMillis)).toList();
        int held = (int)
                leased.stream().filter(row -> row.expiresMillis() > nowMillis).count();
        OptionalLong nextFreeInMillis = barred.stream()
                .filter(row -> !row.isReserved())
                .mapToLong(row -> Math.max(
                        row.markMillis() - outlook.floorLimitMillis(),
                        row.expiresMillis() + row.quarantineMillis() - nowMillis))
                .min();
        return new Acquisition.Shortage(
                held,
                leased.size() - held,
                barred.size() - leased.size(),
                rows.size() - leased.size(),
                nextFreeInMillis,
                leased.stream()
                        .filter(WorkerRow::isReserved)
                        .map(row -> String.valueOf(row.holder()))
                        .toList(),
                limit);
    }
}
