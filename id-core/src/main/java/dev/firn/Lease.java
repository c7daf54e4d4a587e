package dev.firn;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.firn.store.Acquisition;
import dev.firn.store.Acquisition.Granted;
import dev.firn.store.Acquisition.Guarded;
import dev.firn.store.Acquisition.Shortage;
import dev.firn.store.Confirmation;
import dev.firn.store.LeaseStore;
import dev.firn.store.Mark;
import dev.firn.store.Reservation;
import dev.firn.store.StoreException;
import dev.firn.store.Terms;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The lease protocol of one generator. One thread at a time drives it through {@link #step}.
 *
 * <p>Invariant: a cursor's ticks lie above the mark found when its workers were acquired, and at or below a mark whose
 * commit was confirmed under its holder. The mark is lowered only after the cursor is sealed, and never below what was
 * found or minted. So the ranges of one worker do not overlap, however late anyone wakes up.
 */
final class Lease implements Renewer {
    /** However many callers are waiting, attempts stay this far apart. */
    private static final long SHORTEST_GAP_NANOS = 50_000_000;

    /** Workers that the table may list under a holder, each with the mark found. */
    private record Claim(String holder, List<Mark> found) {
        List<Integer> rowKeys() {
            return found.stream().map(Mark::rowKey).toList();
        }
    }

    private record Held(Claim claim, Cursor cursor) {}

    private final LeaseSettings settings;
    private final Ticks ticks;
    private final LeaseStore store;
    private final Host host;
    private final ClockWatch clock;
    private final Grants grants;
    private final Counters counters;
    private final LeaseLog log;

    private volatile @Nullable Held held;
    private volatile @Nullable Refusal trouble;
    private volatile boolean woken;
    private volatile long clockOffsetMillis;
    private volatile int freeWorkers;

    /** A claim that can no longer mint, with the marks to leave behind. */
    private @Nullable Claim toRelease;

    private boolean everRegistered;
    private boolean everHeld;
    private long answeredAttempts;
    private long history;
    private long baseMillis;
    private long baseAtNanos;
    private long attemptAtNanos;
    private long delayNanos;

    Lease(LeaseSettings settings, LeaseStore store, Host host, ClockWatch clock, Grants grants, Counters counters) {
        this.settings = settings;
        this.ticks = new Ticks(settings.mint().layout());
        this.store = store;
        this.host = host;
        this.clock = clock;
        this.grants = grants;
        this.counters = counters;
        this.log = new LeaseLog(host.log());
        attemptAtNanos = host.time().monotonicNanos();
    }

    /** Makes one attempt to acquire or renew if one is due, and returns the time until the next. */
    long step() {
        if (nanosUntilDue() <= 0) {
            woken = false;
            attemptAtNanos = host.time().monotonicNanos();
            delayNanos = retryNanos();
            Held current = held;
            try {
                if (current == null) {
                    acquire();
                } else {
                    renew(current);
                }
            } catch (StoreException e) {
                fail(Refusals.of(e));
            }
        }
        return Math.max(0, nanosUntilDue());
    }

    /** Hands back whatever the table may list under this generator. */
    void release() {
        Held current = held;
        if (current != null) {
            seal(current);
        }
        try {
            releaseSealed();
            if (current != null) {
                log.released(workerIds(current));
            }
        } catch (StoreException e) {
            log.notReleased(e);
        }
    }

    @Override
    public void wake() {
        if (!woken && trouble == null) {
            woken = true;
            host.wakeLeaseThread().run();
        }
    }

    @Override
    public @Nullable Refusal trouble() {
        return trouble;
    }

    /** Returns how many attempts at the first lease got some answer from the database, whatever became of them. */
    long answeredAttempts() {
        return answeredAttempts;
    }

    boolean isHeld() {
        return held != null;
    }

    GeneratorStatus status(@Nullable Refusal refusal) {
        Held current = grants.isClosed() ? null : held;
        long leftMillis = current == null
                ? 0
                : ticks.startMillis(current.cursor().ceilingTick() + 1) - 1 - clock.nowMillis(grants.lastTick());
        return new StatusSnapshot(
                Optional.ofNullable(refusal).map(Refusal::message),
                Optional.ofNullable(current).map(it -> it.claim().holder()),
                settings.mint().datacenterId(),
                current == null ? List.of() : workerIds(current),
                Duration.ofMillis(Math.max(0, leftMillis)),
                Duration.ofMillis(clockOffsetMillis),
                freeWorkers,
                grants.issued(),
                counters.sequenceExhaustions.get(),
                counters.clockStepBacks.get(),
                counters.renewals.get(),
                counters.renewalFailures.get(),
                Duration.ofNanos(counters.renewalNanos.get()),
                counters.leasesLost.get(),
                counters.refusalsByCause());
    }

    private void acquire() throws StoreException {
        Refusal unfit = everHeld ? null : checkClocks();
        if (unfit != null) {
            trouble = unfit;
            return;
        }
        store.register(everRegistered);
        everRegistered = true;
        try {
            releaseSealed();
        } catch (StoreException e) {
            // A locked row must not keep this generator from the free ones. The old claim expires.
            toRelease = null;
        }
        String holder = host.holders().get();
        long sentAtNanos = host.time().monotonicNanos();
        Reservation reservation = reserve(sentAtNanos);
        Acquisition outcome = store.acquire(holder, reservation, found -> toRelease = new Claim(holder, found));
        if (outcome instanceof Granted granted) {
            Claim claim = new Claim(holder, granted.found());
            Confirmation confirmation = granted.confirmation();
            long usedMillis =
                    claim.found().stream().mapToLong(Mark::millis).reduce(granted.notBeforeMillis(), Math::max);
            Held acquired = new Held(
                    claim,
                    grants.install(claim.rowKeys(), ticks.at(usedMillis) + 1, ticks.at(confirmation.ceilingMillis())));
            held = acquired;
            toRelease = null;
            everHeld = true;
            log.acquired(holder, workerIds(acquired));
            confirmed(reservation, sentAtNanos, confirmation);
        } else if (outcome instanceof Guarded guarded) {
            fail(Refusals.failoverGuard(guarded.notBeforeMillis() - reservation.localMillis()));
        } else if (outcome instanceof Shortage shortage) {
            freeWorkers = shortage.free();
            fail(Refusals.noFreeWorker(settings, shortage));
        }
    }

    /** Runs before anything is written. */
    private @Nullable Refusal checkClocks() throws StoreException {
        long offsetMillis = store.readClock().offsetMillis();
        answeredAttempts++;
        if (Math.abs(offsetMillis) > Terms.SKEW_MILLIS) {
            return Refusals.skew(offsetMillis);
        }
        long nowMillis = host.time().wallMillis();
        if (!ticks.covers(nowMillis)) {
            return Refusals.outOfRange(settings.mint().layout(), nowMillis);
        }
        return settings.mint().exceedsExistingIdsAfter(nowMillis)
                ? null
                : Refusals.existingId(settings.mint(), nowMillis);
    }

    private void renew(Held current) throws StoreException {
        long sentAtNanos = host.time().monotonicNanos();
        Reservation reservation = reserve(sentAtNanos);
        Optional<Confirmation> confirmation;
        try {
            confirmation = store.renew(current.claim().holder(), current.claim().rowKeys(), history, reservation);
        } catch (StoreException e) {
            counters.renewalFailures.incrementAndGet();
            // Missing tables may be in the middle of a restore, so they count as a loss only once nothing can be
            // served.
            if (e.kind() != StoreException.Kind.NO_SCHEMA
                    || ticks.at(reservation.localMillis()) <= current.cursor().ceilingTick()) {
                throw e;
            }
            confirmation = Optional.empty();
        } finally {
            counters.renewals.incrementAndGet();
            counters.renewalNanos.addAndGet(host.time().monotonicNanos() - sentAtNanos);
        }
        if (confirmation.isEmpty()) {
            seal(current);
            counters.leasesLost.incrementAndGet();
            log.lost(workerIds(current));
            trouble = null;
            delayNanos = 0;
            return;
        }
        if (confirmation.get().history() != history) {
            log.survived();
        }
        current.cursor().raiseCeiling(ticks.at(confirmation.get().ceilingMillis()));
        confirmed(reservation, sentAtNanos, confirmation.get());
    }

    private Reservation reserve(long nowNanos) {
        long carriedMillis = everHeld ? baseMillis + NANOSECONDS.toMillis(nowNanos - baseAtNanos) : 0;
        return new Reservation(
                clock.nowMillis(grants.lastTick()),
                carriedMillis,
                settings.leaseDuration().toMillis());
    }

    private void confirmed(Reservation reservation, long sentAtNanos, Confirmation confirmation) {
        baseMillis = confirmation.ceilingMillis() - reservation.leaseMillis();
        // A base that came from the database's clock was read after the request left. Dating it earlier would let it
        // creep ahead.
        baseAtNanos = baseMillis == reservation.carriedMillis()
                ? sentAtNanos
                : host.time().monotonicNanos();
        history = confirmation.history();
        freeWorkers = confirmation.freeWorkers();
        clockOffsetMillis = confirmation.clock().offsetMillis();
        log.clockOffset(clockOffsetMillis);
        if (confirmation.ceilingMillis() < reservation.localMillis()) {
            fail(Refusals.skew(reservation.localMillis() - confirmation.clock().databaseMillis()));
        } else {
            trouble = null;
            log.renewed();
            delayNanos = (long) (settings.renewalPeriod().toNanos()
                    * (1 - 0.1 * host.jitter().getAsDouble()));
        }
    }

    private void seal(Held current) {
        Cursor cursor = current.cursor();
        cursor.seal();
        long lastTick = cursor.lastTick(Cursor.SEALED);
        long mintedMillis = lastTick < cursor.floorTick() ? 0 : ticks.startMillis(lastTick);
        toRelease = new Claim(
                current.claim().holder(),
                current.claim().found().stream()
                        .map(found -> new Mark(found.rowKey(), Math.max(found.millis(), mintedMillis)))
                        .toList());
        held = null;
    }

    private void releaseSealed() throws StoreException {
        if (toRelease != null) {
            store.release(toRelease.holder(), toRelease.found());
            toRelease = null;
        }
    }

    private void fail(Refusal refusal) {
        trouble = refusal;
        if (everHeld || Startup.isWorthWaitingFor(refusal)) {
            log.failed(refusal, held != null);
        }
    }

    private long nanosUntilDue() {
        long delay = woken && trouble == null ? Math.min(delayNanos, SHORTEST_GAP_NANOS) : delayNanos;
        return attemptAtNanos + delay - host.time().monotonicNanos();
    }

    /** From 0.25 to 1 s, and less under a lease too short for that. */
    private long retryNanos() {
        long longestNanos =
                Math.min(SECONDS.toNanos(1), settings.leaseDuration().toNanos() / 8);
        return (long) (longestNanos * (0.25 + 0.75 * host.jitter().getAsDouble()));
    }

    private List<Integer> workerIds(Held current) {
        return current.claim().rowKeys().stream()
                .map(key -> key & settings.mint().layout().lastWorker())
                .toList();
    }
}
