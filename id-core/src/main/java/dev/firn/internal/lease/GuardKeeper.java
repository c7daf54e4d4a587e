package dev.firn.internal.lease;

import dev.firn.internal.settings.LeaseSettings;
import dev.firn.internal.store.ClockReading;
import dev.firn.internal.store.Guard;
import dev.firn.internal.store.Member;
import dev.firn.internal.store.Snapshot;
import dev.firn.internal.store.StoreException;
import dev.firn.internal.store.StoredLayout;
import dev.firn.internal.store.Tables;
import dev.firn.internal.store.WorkerLimit;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.function.LongPredicate;

/** Brings the failover guard up to date, as {@link LossRules} want it, before any time is granted. */
final class GuardKeeper {
    /** The guard once it is up to date, and the time at which it was found so. */
    record Current(Guard guard, ClockReading clock, AgreedTime now) {}

    private static final int FEWEST_YEARS = 10;

    private final LeaseSettings settings;
    private final Member member;
    private final LossRules rules;
    /** The last limit that was seen. A limit is never removed, so a database that shows none has forgotten it. */
    private WorkerLimit limit = WorkerLimit.NONE;

    GuardKeeper(LeaseSettings settings, LossRules rules) {
        this.settings = settings;
        this.member = new Member(
                StoredLayout.of(settings.mint().layout()),
                settings.firstRowKey(),
                settings.lastRowKey(),
                settings.leaseMillis(),
                settings.quarantineMillis());
        this.rules = rules;
    }

    /** Returns the limit on workers, which is read with the guard. */
    WorkerLimit limit() {
        return limit;
    }

    Current refresh(Tables tables, LeaseRequest request) throws StoreException {
        return refresh(tables, request, nowMillis -> false);
    }

    /**
     * Reads the guard, and records a loss if there has been one. It locks nothing unless something has to change.
     *
     * @param witnessed whether, at a given time, this generator's own rows show a loss
     */
    Current refresh(Tables tables, LeaseRequest request, LongPredicate witnessed) throws StoreException {
        Snapshot seen = withOwnLayout(tables.read());
        Current current = current(seen.guard(), seen, request);
        boolean settled = seen.guard().longestLeaseMillis() >= settings.leaseMillis()
                && !rules.isLoss(seen, witnessed.test(current.now().millis()), request);
        if (settled) {
            return current;
        }
        join(tables, seen, request);
        // The clock is read again under the lock. The bound must count from a time after the loss, or a lease that was
        // renewed in between could reach beyond it.
        seen = withOwnLayout(tables.readLocked());
        long nowMillis = rules.now(request, seen.clock()).millis();
        if (!rules.isLoss(seen, witnessed.test(nowMillis), request)) {
            return current(seen.guard(), seen, request);
        }
        Guard raised = rules.afterLoss(seen, request, nowMillis);
        tables.recordLoss(raised, nowMillis);
        return current(raised, seen, request);
    }

    /** As {@link #refresh}, after making the worker rows of this generator's range and counting the rest. */
    Current joinAndRefresh(Tables tables, LeaseRequest request) throws StoreException {
        join(tables, withOwnLayout(tables.read()), request);
        return refresh(tables, request);
    }

    /** Registering is DDL. A running generator does it only on a schema that was made anew. */
    private void join(Tables tables, Snapshot seen, LeaseRequest request) throws StoreException {
        boolean starting = request.confirmedMillis() == 0;
        if (starting && seen.layout() == null && !settings.timestampBitsChosen()) {
            requireLastingLayout(request.localMillis());
        }
        if (seen.registeredLeaseMillis() == 0 || (starting && seen.registeredLeaseMillis() < settings.leaseMillis())) {
            tables.register(member, !starting);
        }
        tables.addRows(member);
    }

    /**
     * Refuses a layout that ends soon. A layout cannot be changed later, and it is easy to miss that widening another
     * field narrows the timestamp.
     */
    private void requireLastingLayout(long nowMillis) throws StoreException {
        Instant end = settings.mint().layout().end();
        Instant least = Instant.ofEpochMilli(nowMillis)
                .atOffset(ZoneOffset.UTC)
                .plusYears(FEWEST_YEARS)
                .toInstant();
        if (end.isBefore(least)) {
            throw new StoreException(
                    StoreException.Kind.MISCONFIGURED,
                    "The layout " + member.layout() + " ends at " + end + ", in less than " + FEWEST_YEARS
                            + " years, and cannot be changed once it is recorded.",
                    "Give the timestamp more bits by lowering firn.sequence-bits or firn.worker-bits, or choose a later firn.epoch. To accept that end, set firn.timestamp-bits="
                            + member.layout().timestampBits() + ".",
                    null);
        }
    }

    private Current current(Guard guard, Snapshot seen, LeaseRequest request) {
        if (!seen.limit().equals(WorkerLimit.NONE)) {
            limit = seen.limit();
        }
        return new Current(guard, seen.clock(), rules.now(request, seen.clock()));
    }

    private Snapshot withOwnLayout(Snapshot seen) throws StoreException {
        if (seen.layout() != null && !seen.layout().equals(member.layout())) {
            throw StoreException.otherLayout(seen.layout(), member.layout());
        }
        return seen;
    }
}
