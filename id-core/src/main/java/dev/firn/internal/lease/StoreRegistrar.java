package dev.firn.internal.lease;

import dev.firn.internal.clock.Ticks;
import dev.firn.internal.lease.GuardKeeper.Current;
import dev.firn.internal.settings.LeaseSettings;
import dev.firn.internal.settings.MintSettings;
import dev.firn.internal.store.Census;
import dev.firn.internal.store.ClockReading;
import dev.firn.internal.store.LeaseStore;
import dev.firn.internal.store.SqlWorkers;
import dev.firn.internal.store.StoreException;
import dev.firn.internal.store.Tables;
import dev.firn.internal.store.WorkerLimit;
import dev.firn.internal.store.WorkerRow;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs each request as one transaction of a store: it locks and reads, lets the rules decide, and writes.
 *
 * <p>Before time is granted, the guard is read after the workers' rows are locked. The rows may just have been recreated
 * after a loss, and a guard that was read earlier would not show that loss.
 */
public final class StoreRegistrar implements Registrar {
    /** Counting the workers reads the whole fleet's rows, and only gauges need it. */
    private static final int RENEWALS_FOR_EACH_CENSUS = 10;

    /** While an old snapshot keeps dead rows around, counting is slow, and is then done less often. */
    private static final int RENEWALS_FOR_EACH_CENSUS_MILLI = 20;

    private final LeaseStore store;
    private final LeaseSettings settings;
    private final Random random;
    private final GuardKeeper keeper;
    private final WorkerRules workers;
    private final LossRules losses;
    /** The guard's bound when the workers for SQL were last found reserved. A later loss may have taken them. */
    private long sqlWorkersKeptAtMillis = -1;
    /** Whether the schema has been migrated since then, as at a start or after it was dropped. */
    private boolean migrated;

    private long renewalsUntilCensus;

    public StoreRegistrar(LeaseStore store, LeaseSettings settings, Random random) {
        this(store, settings, random, new WorkerRules(settings), new LossRules(settings));
    }

    public StoreRegistrar(
            LeaseStore store, LeaseSettings settings, Random random, WorkerRules workers, LossRules losses) {
        this.store = store;
        this.settings = settings;
        this.random = random;
        this.keeper = new GuardKeeper(settings, losses);
        this.workers = workers;
        this.losses = losses;
    }

    @Override
    public ClockReading readClock() throws StoreException {
        return store.transact(Tables::clock);
    }

    @Override
    public void migrate() throws StoreException {
        store.migrate();
        migrated = true;
    }

    @Override
    public void register(LeaseRequest request) throws StoreException {
        Current current = store.transact(tables -> keeper.joinAndRefresh(tables, request));
        keepSqlWorkers(current.guard().notBeforeMillis());
    }

    /** Returns the settings with only those workers that the database admits. */
    private LeaseSettings usable() throws StoreException {
        WorkerLimit limit = keeper.limit();
        LeaseSettings usable = settings.within(limit.firstRowKey(), limit.lastRowKey());
        if (usable.range().size() < settings.workers()) {
            throw LeaseRefusals.outsideLimit(settings, limit);
        }
        return usable;
    }

    private void keepSqlWorkers(long notBeforeMillis) throws StoreException {
        if ((migrated || notBeforeMillis != sqlWorkersKeptAtMillis) && store.keep(sqlWorkers(usable()), migrated)) {
            sqlWorkersKeptAtMillis = notBeforeMillis;
            migrated = false;
        }
    }

    private static SqlWorkers sqlWorkers(LeaseSettings usable) {
        MintSettings mint = usable.mint();
        return new SqlWorkers(
                usable.sqlMinting(),
                usable.firstRowKey(),
                usable.lastRowKey(),
                usable.workers(),
                mint.highestExistingId() == 0 ? 0 : new Ticks(mint.layout()).startMillis(mint.lowestFloorTick() - 1));
    }

    @Override
    public Acquisition acquire(String holder, LeaseRequest request, Consumer<Claim> beforeCommit)
            throws StoreException {
        return store.transact(tables -> {
            Current before = keeper.refresh(tables, request);
            LeaseSettings usable = usable();
            Admission admission = admission(before, request);
            if (workers.mustWait(admission)) {
                return new Acquisition.Guarded(admission);
            }
            long baseMillis = losses.baseMillis(request, before.now().millis());
            WorkerRules.Outlook outlook = workers.outlook(
                    request, admission, before.guard(), before.now().millis(), baseMillis);
            long readyMillis = Math.max(request.localMillis(), admission.notBeforeMillis() + 1);
            List<WorkerRow> rows = new WorkerSearch(usable, random)
                    .lock(tables, row -> workers.mayTake(row, outlook), row -> row.markMillis() < readyMillis);
            if (rows.size() < settings.workers()) {
                return workers.shortage(
                        tables.scan(usable.firstRowKey(), usable.lastRowKey()), outlook, keeper.limit());
            }
            Current current = keeper.refresh(tables, request);
            if (workers.mustWait(admission(current, request))) {
                return new Acquisition.Guarded(admission(current, request));
            }
            Claim claim = new Claim(
                    holder,
                    rows.stream()
                            .map(row -> new HighWaterMark(row.rowKey(), row.markMillis()))
                            .toList());
            renewalsUntilCensus = 0;
            Confirmation confirmation = extend(tables, rows, claim, request, current);
            beforeCommit.accept(claim);
            return new Acquisition.Granted(claim, confirmation);
        });
    }

    @Override
    public Renewal renew(Claim claim, LeaseRequest request) throws StoreException {
        Renewal renewal = extendOrLose(claim, request);
        if (renewal instanceof Confirmation confirmed) {
            keepSqlWorkers(confirmed.admission().notBeforeMillis());
        }
        return renewal;
    }

    private Renewal extendOrLose(Claim claim, LeaseRequest request) throws StoreException {
        try {
            return store.transact(tables -> {
                List<WorkerRow> rows = tables.lock(claim.rowKeys());
                Current current =
                        keeper.refresh(tables, request, nowMillis -> losses.witnesses(claim, rows, request, nowMillis));
                if (!claim.rowKeys().stream().allMatch(keeper.limit()::admits)) {
                    return new Renewal.OutsideLimit(keeper.limit());
                }
                boolean kept = rows.size() == claim.found().size()
                        && rows.stream()
                                .allMatch(row -> workers.mayRenew(
                                        row, claim.holder(), current.now().millis()));
                return kept
                        ? extend(tables, rows, claim, request, current)
                        : new Renewal.Lost(losses.keepsTime(claim, rows));
            });
        } catch (StoreException e) {
            if (e.kind() == StoreException.Kind.OTHER_LAYOUT) {
                return new Renewal.Lost(false);
            }
            throw e;
        }
    }

    @Override
    public void release(Claim claim) throws StoreException {
        store.transact(tables -> {
            List<WorkerRow> rows = tables.lock(claim.rowKeys()).stream()
                    .filter(row -> workers.isHeldBy(row, claim.holder()))
                    .map(row -> workers.released(row, claim.markFound(row.rowKey())))
                    .toList();
            if (!rows.isEmpty()) {
                tables.update(rows);
            }
            return true;
        });
    }

    private Admission admission(Current current, LeaseRequest request) {
        return losses.admission(
                current.guard(),
                request,
                losses.baseMillis(request, current.now().millis()));
    }

    private Confirmation extend(Tables tables, List<WorkerRow> rows, Claim claim, LeaseRequest request, Current current)
            throws StoreException {
        long nowMillis = current.now().millis();
        long baseMillis = losses.baseMillis(request, nowMillis);
        Admission admission = admission(current, request);
        long floorMillis = admission.mayLead() ? Math.max(admission.notBeforeMillis(), claim.highestMarkFound()) : 0;
        long aheadMillis = losses.aheadMillis(current.guard(), baseMillis, Math.max(floorMillis, request.leadMillis()));
        long ceilingMillis = baseMillis + aheadMillis;
        tables.update(rows.stream()
                .map(row -> workers.extended(row, claim.holder(), nowMillis, ceilingMillis))
                .toList());
        return new Confirmation(
                ceilingMillis,
                admission,
                current.guard().longestLeaseMillis(),
                censusIfDue(tables, nowMillis),
                current.clock(),
                current.now());
    }

    private @Nullable Census censusIfDue(Tables tables, long nowMillis) throws StoreException {
        if (--renewalsUntilCensus > 0) {
            return null;
        }
        // Set first, so that a census which times out does not fail the next renewal too.
        renewalsUntilCensus = RENEWALS_FOR_EACH_CENSUS;
        LeaseSettings usable = usable();
        Census census = tables.census(usable.firstRowKey(), usable.lastRowKey(), nowMillis);
        renewalsUntilCensus = Math.max(renewalsUntilCensus, RENEWALS_FOR_EACH_CENSUS_MILLI * census.tookMillis());
        return census;
    }
}
