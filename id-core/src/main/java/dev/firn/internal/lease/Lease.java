package dev.firn.internal.lease;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.firn.internal.clock.Ticks;
import dev.firn.internal.lease.Acquisition.Granted;
import dev.firn.internal.lease.Acquisition.Guarded;
import dev.firn.internal.lease.Acquisition.Shortage;
import dev.firn.internal.mint.Counters;
import dev.firn.internal.mint.Grant;
import dev.firn.internal.mint.Grants;
import dev.firn.internal.mint.Lead;
import dev.firn.internal.mint.LeaseSignal;
import dev.firn.internal.mint.MintRefusals;
import dev.firn.internal.mint.Refusal;
import dev.firn.internal.settings.LeaseSettings;
import dev.firn.internal.store.Census;
import dev.firn.internal.store.ClockReading;
import dev.firn.internal.store.StoreException;
import org.jspecify.annotations.Nullable;

/**
 * The lease protocol of one generator. One thread at a time drives it through {@link #step}.
 *
 * <ol>
 *   <li>Acquire: take free workers, and note the high-water mark of each.
 *   <li>Raise the marks to a lease ahead of the clock. Once that commit is confirmed, the new mark is the ceiling.
 *   <li>Grant the ticks up to the ceiling to the minting side, and renew by repeating step 2.
 *   <li>Release: revoke the grants, lower the marks to the last ID, and free the workers.
 * </ol>
 *
 * <p>Invariant: every tick that is newly granted lies above the mark found when its workers were acquired, above the
 * failover guard's bound at that moment, and at or below a mark whose commit was confirmed under its holder. A mark is
 * lowered only after all grants are revoked, and never below what was found or minted. So the ranges of one worker do not
 * overlap, however late a paused process wakes up.
 */
public final class Lease implements LeaseSignal {
    /** How long calls wait for a loss to be dealt with: the guard's margin, with the skew and a few attempts. */
    private static final long GRACE_MILLIS = 8_000;

    /** How often the guard may be raised before a grant. One loss raises it once or twice. */
    private static final int MOST_RAISES = 4;

    /** A release waits only briefly for a lock, such as one of autovacuum's, so it is tried this many times. */
    private static final int RELEASE_ATTEMPTS = 5;

    /** A pause of this process that is shorter than this cannot make a transaction time out. */
    private static final long SHORTEST_SPOILING_PAUSE_MILLIS = 450;

    /** A reason not to go on with an attempt, or null. */
    interface Precondition {
        @Nullable
        Refusal check() throws StoreException;
    }

    private final LeaseSettings settings;
    private final Ticks ticks;
    private final Registrar registrar;
    private final Host host;
    private final Lead lead;
    private final Grants grants;
    private final Counters counters;
    private final LeaseLog log;
    private final Pace pace;

    private volatile @Nullable Claim held;
    private volatile @Nullable Refusal trouble;
    private volatile long graceEndNanos;

    /** A claim that is no longer renewed, with the marks to leave behind. */
    private @Nullable Claim toRelease;

    private AgreedTime agreedTime;
    private long confirmedMillis;
    private long longestLeaseMillis;
    private long notBeforeMillis;
    private int raises;
    private boolean schemaMissing;
    private boolean reconnected;
    /** Whether calls could be served at every moment since the last grant. Only then do they wait out a loss. */
    private boolean unbroken;
    /** Whether the last attempt may have been spoiled by a pause of this process. */
    private boolean spoiled;

    public Lease(LeaseSettings settings, Registrar registrar, Host host, Lead lead, Grants grants, Counters counters) {
        this.settings = settings;
        this.ticks = new Ticks(settings.mint().layout());
        this.registrar = registrar;
        this.host = host;
        this.lead = lead;
        this.grants = grants;
        this.counters = counters;
        this.log = new LeaseLog(host.log());
        this.pace = new Pace(settings, host);
        graceEndNanos = host.time().monotonicNanos();
        agreedTime = new AgreedTime(host.time().wallMillis(), graceEndNanos);
    }

    /** Makes one attempt to acquire or renew if one is due, and returns the time until the next. */
    public long step() {
        return step(() -> null);
    }

    long step(Precondition precondition) {
        if (pace.nanosUntilDue(trouble != null) <= 0) {
            pace.beginAttempt();
            boolean secondTry = spoiled || trouble != null;
            spoiled = false;
            try {
                Refusal unmet = precondition.check();
                if (unmet == null) {
                    attempt(secondTry);
                } else {
                    trouble = unmet;
                }
            } catch (StoreException e) {
                if (e.kind() == StoreException.Kind.NO_SCHEMA) {
                    // A schema that is created anew will not know what this generator was granted, so it stops
                    // minting.
                    grantGrace(0);
                    grants.revoke();
                    schemaMissing = true;
                }
                if (e.kind() == StoreException.Kind.BUSY && confirmedMillis == 0) {
                    pace.nextAfterARest();
                }
                failUnlessSpoiled(LeaseRefusals.of(e), secondTry);
            }
        }
        return Math.max(0, pace.nanosUntilDue(trouble != null));
    }

    /**
     * Starts the agreed time from the database's clock, once that has been found to agree with the host's. While workers
     * are held the agreed time is kept, because their expiry is computed from it.
     */
    void trust(ClockReading clock) {
        if (held == null) {
            agreedTime = new AgreedTime(clock.databaseMillis(), clock.receivedNanos());
        }
    }

    /** Hands back whatever the table may list under this generator. */
    public void release() {
        Claim claim = held;
        if (claim != null) {
            giveUp(claim, false);
        }
        for (int attempt = 1; ; attempt++) {
            try {
                releaseGivenUp();
                break;
            } catch (StoreException e) {
                if (e.kind() != StoreException.Kind.BUSY || attempt == RELEASE_ATTEMPTS) {
                    log.notReleased(e);
                    return;
                }
            }
        }
        if (claim != null) {
            log.released(claim.workerIds(settings.mint()));
        }
    }

    @Override
    public void wake() {
        if (trouble == null) {
            pace.wake();
        }
    }

    @Override
    public @Nullable Refusal trouble() {
        return trouble;
    }

    @Override
    public boolean isInGraceAt(long nanos) {
        return nanos - graceEndNanos < 0;
    }

    /** Returns what this generator holds, or null between leases. */
    public @Nullable Claim claim() {
        return held;
    }

    /** Returns how long the confirmed time still lasts. */
    long leftMillis() {
        return Math.max(0, confirmedMillis - host.time().wallMillis());
    }

    /** Tells whether the last attempt failed in a way that a pause of this process would explain. */
    boolean isSpoiled() {
        return spoiled;
    }

    private void attempt(boolean secondTry) throws StoreException {
        unbroken &= trouble == null || ticks.at(lead.nowMillis(grants.lastTick())) <= grants.lastCeilingTick();
        Claim claim = held;
        if (confirmedMillis == 0 || schemaMissing) {
            registrar.migrate();
            schemaMissing = false;
        }
        if (claim == null) {
            acquire();
        } else {
            renew(claim);
        }
        if (held != null && trouble == null && leftMillis() == 0 && pace.spentMillis() >= settings.leaseMillis()) {
            failUnlessSpoiled(LeaseRefusals.tooSlow(settings, pace.spentMillis()), secondTry);
        }
    }

    private void acquire() throws StoreException {
        registrar.register(newRequest());
        // Only a second connection can show that the DataSource reaches several servers. If that login fails, the next
        // attempt's connection is the second: on an overloaded server, two logins in a row might never succeed.
        if (!reconnected) {
            reconnected = true;
            host.reconnect().run();
        }
        try {
            releaseGivenUp();
        } catch (StoreException e) {
            // A failed release, as on a locked row, must not keep this generator from taking free workers. The old
            // ones expire by themselves.
            toRelease = null;
        }
        LeaseRequest request = newRequest();
        Acquisition outcome = registrar.acquire(host.holderNames().get(), request, claim -> toRelease = claim);
        if (outcome instanceof Granted granted) {
            Claim claim = granted.claim();
            grant(claim, granted.confirmation());
            confirmedMillis = 0;
            held = claim;
            toRelease = null;
            log.acquired(claim.holder(), claim.workerIds(settings.mint()));
            confirmed(request, granted.confirmation());
        } else if (outcome instanceof Guarded guarded) {
            holdBack(guarded.admission(), guarded.admission().usableInMillis());
        } else if (outcome instanceof Shortage shortage) {
            raises = 0;
            count(shortage.held(), shortage.quarantined(), shortage.free());
            fail(LeaseRefusals.noFreeWorker(settings, shortage));
        }
    }

    private void renew(Claim claim) throws StoreException {
        long sentAtNanos = host.time().monotonicNanos();
        LeaseRequest request = newRequest();
        Renewal outcome;
        try {
            outcome = registrar.renew(claim, request);
        } catch (StoreException e) {
            counters.renewalFailures.incrementAndGet();
            throw e;
        } finally {
            counters.renewals.incrementAndGet();
            counters.renewalNanos.addAndGet(host.time().monotonicNanos() - sentAtNanos);
        }
        if (outcome instanceof Confirmation confirmation) {
            if (confirmation.admission().notBeforeMillis() > notBeforeMillis) {
                log.survived();
            }
            grant(claim, confirmation);
            confirmed(request, confirmation);
        } else if (outcome instanceof Renewal.Lost lost) {
            giveUp(claim, lost.keepsTime());
            counters.leasesLost.incrementAndGet();
            log.lost(claim.workerIds(settings.mint()));
            trouble = null;
            pace.nextAtOnce();
        } else if (outcome instanceof Renewal.OutsideLimit outside) {
            // Another database may lease these workers from now on, so their confirmed time is not used up.
            grantGrace(0);
            giveUp(claim, false);
            log.outsideLimit(claim.workerIds(settings.mint()), outside.limit());
            trouble = null;
            pace.nextAtOnce();
        }
    }

    private LeaseRequest newRequest() {
        long lastTick = grants.lastTick();
        long leadMillis = lead.covers(lastTick) ? ticks.startMillis(lastTick) : 0;
        return new LeaseRequest(lead.nowMillis(lastTick), leadMillis, agreedTime, confirmedMillis, longestLeaseMillis);
    }

    private void grant(Claim claim, Confirmation confirmation) {
        Admission admission = confirmation.admission();
        long floorTick = ticks.at(Math.max(claim.highestMarkFound(), admission.notBeforeMillis())) + 1;
        grants.add(
                new Grant(claim.rowKeys(), floorTick, ticks.at(confirmation.ceilingMillis()), admission.mayLead()),
                ticks.at(confirmation.now().millis() - LossRules.MARGIN_MILLIS));
    }

    private void confirmed(LeaseRequest request, Confirmation confirmation) {
        Admission admission = confirmation.admission();
        boolean extendsInPlace = admission.notBeforeMillis() <= notBeforeMillis && raises == 0;
        agreedTime = confirmation.now();
        confirmedMillis = Math.max(confirmedMillis, confirmation.ceilingMillis());
        longestLeaseMillis = confirmation.longestLeaseMillis();
        Census census = confirmation.census();
        if (census != null) {
            count(census.held(), census.quarantined(), census.free());
        }
        log.layoutEnd(settings.mint().layout().end(), confirmation.now().millis());
        counters.clockOffsetMillis.set(confirmation.clock().offsetMillis());
        log.clockOffset(confirmation.clock().offsetMillis());
        if (confirmation.ceilingMillis() < request.localMillis()) {
            fail(LeaseRefusals.skew(request.localMillis() - confirmation.clock().databaseMillis()));
        } else if (admission.opensInMillis() > 0 && !extendsInPlace) {
            holdBack(admission, admission.opensInMillis());
        } else {
            trouble = null;
            unbroken = true;
            raises = 0;
            notBeforeMillis = admission.notBeforeMillis();
            graceEndNanos = host.time().monotonicNanos();
            log.renewed();
            pace.nextAtRenewal();
            if (admission.notBeforeMillis() > request.localMillis()) {
                pace.nextWithinRangeOf(
                        confirmation.ceilingMillis() - Math.max(admission.notBeforeMillis(), request.leadMillis()));
            }
        }
    }

    private void count(int heldWorkers, int quarantinedWorkers, int freeWorkers) {
        counters.heldWorkers.set(heldWorkers);
        counters.quarantinedWorkers.set(quarantinedWorkers);
        counters.freeWorkers.set(freeWorkers);
    }

    /** Waits for the guard, and looks again as soon as it may have opened. */
    private void holdBack(Admission admission, long waitMillis) {
        raises += admission.notBeforeMillis() != notBeforeMillis ? 1 : 0;
        notBeforeMillis = admission.notBeforeMillis();
        grantGrace(admission.usableInMillis());
        pace.nextJustAfter(waitMillis);
        fail(
                raises > MOST_RAISES
                        ? LeaseRefusals.historyKeepsChanging()
                        : MintRefusals.failoverGuard(admission.usableInMillis()));
    }

    /** A generator that was serving until a loss makes its calls wait the few seconds, once, rather than fail. */
    private void grantGrace(long waitMillis) {
        if (unbroken && waitMillis < GRACE_MILLIS) {
            graceEndNanos = host.time().monotonicNanos() + MILLISECONDS.toNanos(GRACE_MILLIS);
        }
        unbroken = false;
    }

    private void giveUp(Claim claim, boolean keepsTime) {
        if (keepsTime) {
            toRelease = claim.usedUntil(confirmedMillis);
        } else {
            grants.revoke();
            // A tick above the confirmed ceiling was minted under an earlier claim.
            long lastTick = Math.min(grants.lastTick(), ticks.at(confirmedMillis));
            toRelease = claim.usedUntil(grants.lastTick() < 0 ? 0 : ticks.startMillis(lastTick));
        }
        held = null;
    }

    private void releaseGivenUp() throws StoreException {
        if (toRelease != null) {
            registrar.release(toRelease);
            toRelease = null;
        }
    }

    /**
     * Records a failure, unless a pause of this process may have caused it. Such a pause looks like a slow database:
     * timeouts, and a long attempt. So the first slow failure after a success is retried at once, and calls wait for that.
     */
    private void failUnlessSpoiled(Refusal refusal, boolean secondTry) {
        spoiled = !secondTry
                && refusal.cause() == Refusal.Cause.LEASE_UNAVAILABLE
                && pace.spentMillis() >= SHORTEST_SPOILING_PAUSE_MILLIS;
        if (spoiled) {
            pace.nextAtOnce();
        } else {
            fail(refusal);
        }
    }

    private void fail(Refusal refusal) {
        trouble = refusal;
        if (confirmedMillis > 0 || Start.isWorthWaitingFor(refusal)) {
            log.failed(refusal, held != null);
        }
    }
}
