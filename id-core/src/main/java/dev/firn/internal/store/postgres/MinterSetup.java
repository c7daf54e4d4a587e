package dev.firn.internal.store.postgres;

import dev.firn.internal.store.SqlWorkers;
import dev.firn.internal.store.StoreException;
import dev.firn.internal.store.StoreException.Kind;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives one database a worker of its own, from the configured range, to mint with in SQL.
 *
 * <ol>
 *   <li>The database plans: its worker stays, or is exchanged under a new name.
 *   <li>The lease database reserves a worker under the planned name.
 *   <li>The database switches to that worker.
 * </ol>
 *
 * <p>Each step commits before the next and may be repeated, so any number of processes may try, or fail midway.
 */
record MinterSetup(Transactions leases, MinterSql sql, Logger log) {
    /** The constants as the database should have them, and the range that they choose from. */
    private record Plan(String constants, String name, int first, int last) {}

    private record Planned(Plan plan, Minter present) {}

    private record Reserved(@Nullable Integer worker, long markMillis) {}

    Minter read(Transactions database) throws StoreException {
        return database.run(transaction -> transaction.queryOne(sql.read(), Minter::of));
    }

    Minter run(Transactions database, boolean leasesElsewhere, SqlWorkers workers) throws StoreException {
        Planned planned = database.run(transaction -> new Planned(
                transaction.queryOne(
                        sql.plan(leasesElsewhere, workers, transaction.address().hashCode()),
                        row -> new Plan(row.getString(1), row.getString(2), row.getInt(3), row.getInt(4))),
                transaction.queryOne(sql.read(), Minter::of)));
        Plan plan = planned.plan();
        Minter present = planned.present();
        String reserve = plan.name().equals(present.name())
                ? sql.reserve(plan.name(), workers.firstRowKey(), workers.lastRowKey(), 0, present.worker())
                : sql.reserve(plan.name(), plan.first(), plan.last(), spareWithin(plan, workers), null);
        Reserved reserved = leases.run(transaction ->
                transaction.queryOne(reserve, row -> new Reserved(row.getObject(1, Integer.class), row.getLong(2))));
        Integer worker = reserved.worker();
        if (worker == null) {
            return keepOrRefuse(present, leasesElsewhere, workers);
        }
        String constants = leases.run(transaction -> transaction.queryOne(sql.constants(), row -> row.getString(1)));
        long markMillis = Math.max(reserved.markMillis(), workers.markMillis());
        database.run(transaction ->
                transaction.update(sql.mintAs(present.name(), plan.constants(), worker, markMillis, constants)));
        report(present, plan.name(), worker);
        return new Minter(plan.name(), worker, markMillis, leasesElsewhere, false);
    }

    /** Where the plan's range is narrower than the process's, the generator has the rest as well. */
    private static int spareWithin(Plan plan, SqlWorkers workers) {
        int outside = (workers.lastRowKey() - workers.firstRowKey()) - (plan.last() - plan.first());
        return Math.max(0, workers.spare() - outside);
    }

    /** A copy that has its own leases is a key space of its own, so it may go on with its worker if there is no other. */
    private Minter keepOrRefuse(Minter present, boolean leasesElsewhere, SqlWorkers workers) throws StoreException {
        Integer worker = present.worker();
        if (worker != null
                && !leasesElsewhere
                && !present.leasesElsewhere()
                && (workers.includes(worker) || !workers.wanted())) {
            log.log(
                    Level.WARNING,
                    "This database is a copy, and goes on minting in SQL as worker " + worker
                            + " like its original, because firn.worker-range has no other to spare.");
            return present;
        }
        List<String> holders =
                leases.run(transaction -> transaction.query(sql.holders(workers), row -> row.getString(1)));
        throw new StoreException(
                Kind.NO_FREE_WORKER,
                "firn.sql-minting needs a worker for the database, and firn.worker-range has none to spare."
                        + (holders.isEmpty() ? "" : " " + SqlWorkers.describe(holders)),
                (holders.isEmpty() ? "" : SqlWorkers.HOW_TO_RELEASE + " ")
                        + "Widen firn.worker-range, stop generators that are not needed, or raise firn.start-timeout.",
                null);
    }

    private void report(Minter former, String name, int worker) {
        if (!name.equals(former.name())) {
            log.log(
                    Level.INFO,
                    "Reserved worker " + worker + " for " + name + "."
                            + (former.worker() == null
                                    ? ""
                                    : " It replaces worker " + former.worker() + ", which stays reserved for "
                                            + former.name() + " until it is released."));
        } else if (!Integer.valueOf(worker).equals(former.worker())) {
            log.log(
                    Level.WARNING,
                    "The lease database had forgotten that worker " + former.worker() + " is reserved for " + name
                            + ", which now has worker " + worker + ". A generator may have shared the old one.");
        }
    }
}
