package dev.firn;

import dev.firn.store.Acquisition;
import dev.firn.store.ClockReading;
import dev.firn.store.Confirmation;
import dev.firn.store.Defect;
import dev.firn.store.LeaseRow;
import dev.firn.store.LeaseStore;
import dev.firn.store.Mark;
import dev.firn.store.Reservation;
import dev.firn.store.StoreException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** The network between one process and the database. Requests get lost, arrive late, or commit with no reply. */
final class SimLink implements LeaseStore {

    interface Request<T> {
        T deliver() throws StoreException;
    }

    private final Simulation simulation;
    private final SimWorld world;
    private final SimProcess process;
    private final LeaseStore store;
    long cutUntilNanos;
    /** The last acquisition whose reply arrived. */
    Acquisition.Granted granted;

    String holder;

    SimLink(Simulation simulation, SimProcess process, LeaseStore store) {
        this.simulation = simulation;
        this.world = simulation.world;
        this.process = process;
        this.store = store;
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
        return world.stormy && world.nanos() < Math.max(cutUntilNanos, simulation.outageUntilNanos);
    }

    private <T> T send(Request<T> request) throws StoreException {
        process.maybePause();
        if (isDown() || world.chance(simulation.lossRate)) {
            throw noReply();
        }
        if (world.chance(simulation.lossRate)) {
            world.later(world.someNanos(simulation.faultMillis), () -> forget(request));
            throw noReply();
        }
        T reply = request.deliver();
        process.maybePause();
        if (world.chance(simulation.lossRate)) {
            throw noReply();
        }
        return reply;
    }

    @Override
    public ClockReading readClock() throws StoreException {
        return send(store::readClock);
    }

    @Override
    public void register(boolean returning) throws StoreException {
        send(() -> {
            store.register(returning);
            return true;
        });
    }

    @Override
    public Acquisition acquire(String holder, Reservation reservation, Consumer<List<Mark>> beforeCommit)
            throws StoreException {
        AtomicBoolean listening = new AtomicBoolean(true);
        try {
            Acquisition outcome = send(() -> store.acquire(holder, reservation, found -> {
                if (listening.get()) {
                    beforeCommit.accept(found);
                }
            }));
            if (outcome instanceof Acquisition.Granted it) {
                this.granted = it;
                this.holder = holder;
            }
            return outcome;
        } finally {
            listening.set(false);
        }
    }

    @Override
    public Optional<Confirmation> renew(String holder, List<Integer> rowKeys, long history, Reservation reservation)
            throws StoreException {
        if (simulation.defect == Defect.CEILING_RAISED_BEFORE_COMMIT) {
            process.node
                    .grants()
                    .current()
                    .raiseCeiling(
                            new Ticks(simulation.layout).at(reservation.localMillis() + reservation.leaseMillis()));
        }
        return send(() -> store.renew(holder, rowKeys, history, reservation));
    }

    @Override
    public void release(String holder, List<Mark> marks) throws StoreException {
        List<Mark> sent = simulation.defect != Defect.RELEASE_BELOW_MARK_FOUND
                ? marks
                : marks.stream()
                        .map(mark -> new Mark(mark.rowKey(), process.lastMintedMillis()))
                        .toList();
        send(() -> {
            store.release(holder, sent);
            return true;
        });
    }

    @Override
    public List<LeaseRow> rows() throws StoreException {
        return send(store::rows);
    }

    @Override
    public void close() {}
}
