package dev.firn.internal.simulation;

import dev.firn.internal.lease.AgreedTime;
import dev.firn.internal.lease.Claim;
import dev.firn.internal.lease.LeaseRequest;
import dev.firn.internal.lease.LossRules;
import dev.firn.internal.lease.WorkerRules;
import dev.firn.internal.settings.LeaseSettings;
import dev.firn.internal.store.ClockReading;
import dev.firn.internal.store.Guard;
import dev.firn.internal.store.MemoryTable.Flaw;
import dev.firn.internal.store.Snapshot;
import dev.firn.internal.store.WorkerRow;
import java.util.List;

/** Ways to break the protocol, each of which the simulator must catch. Each weakens a production rule, or the harness. */
enum Defect {
    NONE(0),
    MARK_WRITTEN_AFTER_USE(189),
    RELEASE_WITHOUT_SEALING(22),
    RELEASE_BELOW_MARK_FOUND(321),
    HOLDER_NOT_CHECKED(7),
    HOLDER_REUSED(1387),
    CEILING_RAISED_BEFORE_COMMIT(22),
    RENEWAL_LOWERS_MARK(4974),
    // The rest show only where the database forgets.
    GUARD_DISABLED(5),
    SURVIVOR_RENEWS_IN_PLACE(3275),
    CEILING_BEYOND_THE_LONGEST_LEASE(51),
    DATABASE_CLOCK_ALONE(18503),
    WALL_CLOCK_ALONE(4489),
    NO_MARGIN(63),
    NO_WITNESS(35),
    CEILING_TRUSTED_AGAINST_A_WITNESS(1619),
    // These leave out a rule of the database's side.
    COPY_NOT_NOTICED(145),
    RECOVERY_NOT_NOTICED(7),
    CHANGED_ROWS_NOT_NOTICED(7),
    EMPTY_TABLES_TAKEN_FOR_NEW(11),
    LONGEST_LEASE_ONLY_IN_THE_TABLE(1153),
    CEILINGS_NOT_TRACKED(7),
    CEILING_OF_ANOTHER_HISTORY(19);

    /** Where the search begins. It only saves time: a change to the simulator moves the first seed that shows the defect. */
    final long firstSeed;

    Defect(long firstSeed) {
        this.firstSeed = firstSeed;
    }

    boolean needsLosses() {
        return compareTo(GUARD_DISABLED) >= 0;
    }

    Flaw flaw() {
        return compareTo(COPY_NOT_NOTICED) >= 0 ? Flaw.valueOf(name()) : Flaw.NONE;
    }

    WorkerRules workerRules(LeaseSettings settings) {
        return new WorkerRules(settings) {
            @Override
            public boolean isHeldBy(WorkerRow row, String holder) {
                return is(HOLDER_NOT_CHECKED) || super.isHeldBy(row, holder);
            }

            @Override
            public WorkerRow extended(WorkerRow row, String holder, long nowMillis, long ceilingMillis) {
                boolean lowers = is(RENEWAL_LOWERS_MARK) && holder.equals(row.holder());
                return super.extended(
                        lowers ? new WorkerRow(row.rowKey(), holder, 0, 0, 0) : row,
                        holder,
                        nowMillis,
                        ceilingMillis - (is(MARK_WRITTEN_AFTER_USE) ? settings.leaseMillis() : 0));
            }
        };
    }

    LossRules lossRules(LeaseSettings settings) {
        return new LossRules(settings) {
            @Override
            public AgreedTime now(LeaseRequest request, ClockReading clock) {
                if (is(DATABASE_CLOCK_ALONE) || is(WALL_CLOCK_ALONE)) {
                    return new AgreedTime(
                            is(WALL_CLOCK_ALONE) ? clock.receivedMillis() : clock.databaseMillis(),
                            clock.receivedNanos());
                }
                return super.now(request, clock);
            }

            @Override
            public long aheadMillis(Guard guard, long baseMillis, long datedMillis) {
                return is(CEILING_BEYOND_THE_LONGEST_LEASE)
                        ? settings.leaseMillis() + Math.max(0, datedMillis - baseMillis)
                        : super.aheadMillis(guard, baseMillis, datedMillis);
            }

            @Override
            public Guard afterLoss(Snapshot seen, LeaseRequest request, long nowMillis) {
                if (is(CEILING_TRUSTED_AGAINST_A_WITNESS)
                        && seen.highestCeilingMillis().isPresent()) {
                    return new Guard(
                            seen.guard().longestLeaseMillis(),
                            seen.highestCeilingMillis().getAsLong());
                }
                return super.afterLoss(seen, request, nowMillis - (is(NO_MARGIN) ? MARGIN_MILLIS : 0));
            }

            @Override
            public boolean witnesses(Claim claim, List<WorkerRow> rows, LeaseRequest request, long nowMillis) {
                return !is(NO_WITNESS) && super.witnesses(claim, rows, request, nowMillis);
            }
        };
    }

    private boolean is(Defect defect) {
        return this == defect;
    }
}
