package dev.firn.internal.simulation;

import dev.firn.internal.clock.Ticks;
import dev.firn.internal.lease.Acquisition;
import dev.firn.internal.lease.Admission;
import dev.firn.internal.lease.Claim;
import dev.firn.internal.lease.Confirmation;
import dev.firn.internal.lease.HighWaterMark;
import dev.firn.internal.lease.LeaseRequest;
import dev.firn.internal.lease.Registrar;
import dev.firn.internal.lease.Renewal;
import dev.firn.internal.store.ClockReading;
import dev.firn.internal.store.StoreException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** The network between one process and the database. Requests get lost, arrive late, or commit with no reply. */
final class SimLink implements Registrar {

    interface Request<T> {
        T deliver() throws StoreException;
    }

    private final Simulation simulation;
    private final SimWorld world;
    private final SimProcess process;
    private final Registrar registrar;
    long cutUntilNanos;

    SimLink(Simulation simulation, SimProcess process, Registrar registrar) {
        this.simulation = simulation;
        this.world = simulation.world;
        this.process = process;
        this.registrar = registrar;
    }

    /** Delivers a request whose sender no longer listens. */
    static void forget(Request<?> request) {
        try {
            request.deliver();
        } catch (StoreException unheard) {
            // Nobody is left to tell.
        }
    }

    private static StoreException noReply() {
        return new StoreException(StoreException.Kind.UNAVAILABLE, "No reply.", "", null);
    }

    private boolean isDown() {
        return simulation.downForFailover
                || (world.stormy && world.nanos() < Math.max(cutUntilNanos, simulation.outageUntilNanos));
    }

    private <T> T send(Request<T> request) throws StoreException {
        Request<T> arriving = () -> {
            simulation.losses.beforeRequest(null, null);
            return request.deliver();
        };
        return send(arriving, arriving);
    }

    private <T> T send(Request<T> inTime, Request<?> late) throws StoreException {
        process.maybePause();
        if (isDown() || world.chance(simulation.lossRate)) {
            throw noReply();
        }
        if (world.chance(simulation.lossRate)) {
            world.later(world.someNanos(simulation.faultMillis), () -> forget(late));
            throw noReply();
        }
        T reply = inTime.deliver();
        process.maybePause();
        if (world.chance(simulation.lossRate)) {
            throw noReply();
        }
        return reply;
    }

    @Override
    public ClockReading readClock() throws StoreException {
        return send(() -> {
            ClockReading clock = registrar.readClock();
            long fastMillis = clock.databaseMillis() - SimClock.START_MILLIS - world.nanos() / SimWorld.MILLI;
            simulation.startTrustedAFastDatabase |=
                    fastMillis > 1000 && Math.abs(clock.offsetMillis()) <= LeaseRequest.SKEW_MILLIS;
            return clock;
        });
    }

    @Override
    public void migrate() {}

    @Override
    public void register(LeaseRequest request) throws StoreException {
        send(() -> {
            registrar.register(request);
            return true;
        });
    }

    @Override
    public Acquisition acquire(String holder, LeaseRequest request, Consumer<Claim> beforeCommit)
            throws StoreException {
        AtomicBoolean listening = new AtomicBoolean(true);
        try {
            return send(() -> registrar.acquire(holder, request, claim -> {
                if (listening.get()) {
                    beforeCommit.accept(claim);
                }
            }));
        } finally {
            listening.set(false);
        }
    }

    @Override
    public Renewal renew(Claim claim, LeaseRequest request) throws StoreException {
        if (simulation.defect == Defect.CEILING_RAISED_BEFORE_COMMIT) {
            process.node
                    .grants()
                    .current()
                    .raiseCeiling(
                            new Ticks(simulation.layout).at(request.localMillis() + process.settings.leaseMillis()));
        }
        // Only a commit can really be late, so a late renewal does not take its sender's own release for a loss.
        LeaseRequest stale = new LeaseRequest(request.localMillis(), request.leadMillis(), request.agreedTime(), 0, 0);
        Renewal renewal = send(() -> deliverRenewal(claim, request), () -> deliverRenewal(claim, stale));
        return simulation.defect == Defect.SURVIVOR_RENEWS_IN_PLACE && renewal instanceof Confirmation it
                ? new Confirmation(
                        it.ceilingMillis(), Admission.OPEN, it.longestLeaseMillis(), it.census(), it.clock(), it.now())
                : renewal;
    }

    private Renewal deliverRenewal(Claim claim, LeaseRequest request) throws StoreException {
        simulation.losses.beforeRequest(claim, request);
        return registrar.renew(claim, request);
    }

    @Override
    public void release(Claim claim) throws StoreException {
        Claim sent = simulation.defect != Defect.RELEASE_BELOW_MARK_FOUND
                ? claim
                : new Claim(
                        claim.holder(),
                        claim.rowKeys().stream()
                                .map(key -> new HighWaterMark(key, process.lastMintedMillis()))
                                .toList());
        send(() -> {
            registrar.release(sent);
            return true;
        });
    }
}
