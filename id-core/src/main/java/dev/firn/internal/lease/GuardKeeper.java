package dev.firn.internal.lease;

import dev.firn.internal.settings.LeaseSettings;
import dev.firn.internal.store.ClockReading;
import dev.firn.internal.store.Guard;
import dev.firn.internal.store.Member;
import dev.firn.internal.store.Snapshot;
import dev.firn.internal.store.StoreException;
import dev.firn.internal.store.StoredLayout;
import dev.firn.internal.store.Tables;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.function.LongPredicate;

/** Brings the failover guard up to date, as {@link LossRules} want it, before any time is granted. */
final class GuardKeeper {
    /** The guard once it is up to date, and the time at which it was found so. */
    record Current(Guard guard, ClockReading clock, Reckoning now) {}

    private static final int FEWEST_YEARS = 10;

    private final LeaseSettings settings;
    private final Member member;
    private final LossRules rules;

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

    Current refresh(Tables tables, Reservation reservation) throws StoreException {
        return refresh(tables, reservation, nowMillis -> false);
    }

    /**
     * Locks nothing unless something has to change.
     *
     * @param witnessed whether, at a given time, the asker's own rows show a loss
     */
    Current refresh(Tables tables, Reservation reservation, LongPredicate witnessed) throws StoreException {
        Snapshot seen = withOwnLayout(tables.read());
        Current current = current(seen.guard(), seen, reservation);
        boolean settled = seen.guard().longestLeaseMillis() >= settings.leaseMillis()
                && !rules.isLoss(seen, witnessed.test(current.now().millis()), reservation);
        if (settled) {
            return current;
        }
        join(tables, seen, reservation);
        // The bound counts from a time that is read after all that may have been lost is gone.
        seen = withOwnLayout(tables.readLocked());
        long nowMillis = rules.now(reservation, seen.clock()).millis();
        if (!rules.isLoss(seen, witnessed.test(nowMillis), reservation)) {
            return current(seen.guard(), seen, reservation);
        }
        Guard raised = rules.afterLoss(seen, reservation, nowMillis);
        tables.recordLoss(raised, nowMillis);
        return current(raised, seen, reservation);
    }

    /** As {@link #refresh}, after making the worker rows of this generator's range and counting the rest. */
    Current joinAndRefresh(Tables tables, Reservation reservation) throws StoreException {
        join(tables, withOwnLayout(tables.read()), reservation);
        return refresh(tables, reservation);
    }

    /** Registering is DDL. A running generator does it only on a schema that was made anew. */
    private void join(Tables tables, Snapshot seen, Reservation reservation) throws StoreException {
        boolean starting = reservation.confirmedMillis() == 0;
        if (starting && seen.layout() == null && !settings.timestampBitsChosen()) {
            requireLastingLayout(reservation.localMillis());
        }
        if (seen.registeredLeaseMillis() == 0 || (starting && seen.registeredLeaseMillis() < settings.leaseMillis())) {
            tables.register(member, !starting);
        }
        tables.addRows(member);
    }

    /** A layout is recorded for good, and widening one field silently narrows the timestamp. */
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

    private Current current(Guard guard, Snapshot seen, Reservation reservation) {
        return new Current(guard, seen.clock(), rules.now(reservation, seen.clock()));
    }

    private Snapshot withOwnLayout(Snapshot seen) throws StoreException {
        if (seen.layout() != null && !seen.layout().equals(member.layout())) {
            throw StoreException.otherLayout(seen.layout(), member.layout());
        }
        return seen;
    }
}
