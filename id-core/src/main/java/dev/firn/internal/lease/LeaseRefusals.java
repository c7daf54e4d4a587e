package dev.firn.internal.lease;

import dev.firn.internal.mint.MintRefusals;
import dev.firn.internal.mint.Refusal;
import dev.firn.internal.mint.Refusal.Cause;
import dev.firn.internal.settings.Checks;
import dev.firn.internal.settings.LeaseSettings;
import dev.firn.internal.store.SqlWorkers;
import dev.firn.internal.store.StoreException;
import dev.firn.internal.store.WorkerLimit;
import java.time.Duration;

/** The wording of the refusals that come from the lease. */
public final class LeaseRefusals {
    private LeaseRefusals() {}

    public static Refusal interrupted() {
        return new Refusal(Cause.CLOSED, "The start was interrupted.", "Start again.");
    }

    static Refusal skew(long offsetMillis) {
        return new Refusal(
                Cause.CLOCK_SKEW,
                "This host's clock is " + Math.abs(offsetMillis) + " ms " + (offsetMillis > 0 ? "ahead of" : "behind")
                        + " the database's; the limit is " + LeaseRequest.SKEW_MILLIS + " ms.",
                "Synchronise both clocks with NTP.");
    }

    static Refusal tooSlow(LeaseSettings settings, long tookMillis) {
        return new Refusal(
                Cause.LEASE_UNAVAILABLE,
                "The lease database is too slow for firn.lease-duration ("
                        + Checks.show(Duration.ofMillis(settings.leaseMillis())) + "): its round trips took "
                        + tookMillis
                        + " ms, so the lease had run out by the time it was confirmed.",
                "Raise firn.lease-duration to several times that, or look for a slow link or a long queue in a pooler.");
    }

    static Refusal historyKeepsChanging() {
        return new Refusal(
                Cause.LEASE_DATABASE,
                "The lease database shows a new loss at almost every contact, so the failover guard never opens. Either its connections reach several servers, as on YugabyteDB or behind a load balancer, or its tables are restored or emptied again and again.",
                "Point firn.datasource.url at one PostgreSQL primary, and keep scripts away from firn.schema.");
    }

    static StoreException outsideLimit(LeaseSettings settings, WorkerLimit limit) {
        return new StoreException(
                StoreException.Kind.MISCONFIGURED,
                "The lease database is limited to the workers " + limit + ", and this process needs "
                        + settings.workers()
                        + " from " + settings.firstRowKey() + "-" + settings.lastRowKey()
                        + ", counting datacenter and worker together.",
                "Correct firn.worker-range or firn.datacenter, or check that this is the right database. Change the limit with"
                        + " limit_workers only if no other database uses those workers.",
                null);
    }

    static Refusal noFreeWorker(LeaseSettings configured, Acquisition.Shortage shortage) {
        LeaseSettings settings = configured.within(
                shortage.limit().firstRowKey(), shortage.limit().lastRowKey());
        int visible = shortage.held() + shortage.quarantined() + shortage.free();
        if (visible < settings.range().size()) {
            return new Refusal(
                    Cause.NO_FREE_WORKER,
                    "This role sees only " + visible + " of the "
                            + settings.range().size() + " rows that worker_leases has for " + settings.range()
                            + ", and none is free.",
                    "If Firn's tables have row-level security, give the role a policy for all their rows.");
        }
        int takeable = shortage.free() - shortage.markedAhead();
        if (takeable >= settings.workers()) {
            return new Refusal(
                    Cause.NO_FREE_WORKER,
                    "Workers in " + settings.range() + " are free (" + takeable
                            + "), but other transactions have locked their rows.",
                    "Find those in pg_locks, among the locks on worker_leases, and end them or wait for them.");
        }
        String lack = settings.workers() == 1
                ? "No free worker"
                : "Fewer than firn.workers (" + settings.workers() + ") free workers";
        String ahead = shortage.markedAhead() == 0
                ? ""
                : ", " + shortage.markedAhead() + " used up to a time ahead of this clock";
        String next = shortage.nextFreeInMillis().isEmpty()
                ? ""
                : ", next free in "
                        + MintRefusals.seconds(shortage.nextFreeInMillis().getAsLong()) + " at the earliest";
        boolean reserved = !shortage.reservedFor().isEmpty();
        return new Refusal(
                Cause.NO_FREE_WORKER,
                lack + " in " + settings.range() + ": " + shortage.held() + " held, " + shortage.quarantined()
                        + " in quarantine" + ahead + next + "."
                        + (reserved ? " " + SqlWorkers.describe(shortage.reservedFor()) : ""),
                (reserved ? SqlWorkers.HOW_TO_RELEASE + " " : "")
                        + (settings.range().equals(configured.range())
                                ? "Widen firn.worker-range"
                                : "Give this database more workers with limit_workers")
                        + ", stop generators that are not needed, or raise firn.start-timeout.");
    }

    public static Refusal of(StoreException e) {
        Cause cause = switch (e.kind()) {
            case UNAVAILABLE, BUSY -> Cause.LEASE_UNAVAILABLE;
            case NO_FREE_WORKER -> Cause.NO_FREE_WORKER;
            case OTHER_LAYOUT -> Cause.LAYOUT_MISMATCH;
            case NO_SCHEMA, MISCONFIGURED -> Cause.LEASE_DATABASE;
        };
        return new Refusal(cause, e.problem(), e.cure(), e.getCause());
    }
}
