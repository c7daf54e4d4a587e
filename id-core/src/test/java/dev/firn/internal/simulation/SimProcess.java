package dev.firn.internal.simulation;

import dev.firn.ClockPolicy;
import dev.firn.IdGenerationException;
import dev.firn.internal.Assembly;
import dev.firn.internal.RecordingLog;
import dev.firn.internal.clock.Time;
import dev.firn.internal.lease.Host;
import dev.firn.internal.lease.LossRules;
import dev.firn.internal.lease.StoreRegistrar;
import dev.firn.internal.settings.LeaseSettings;
import dev.firn.internal.store.MemoryStore;
import java.util.Random;
import java.util.function.LongSupplier;

/** One run of one application: the production {@link Assembly}, its lease thread, and two threads that mint. */
final class SimProcess implements Time {
    final LeaseSettings settings;
    final SimClock clock;
    final SimLink link;
    final Assembly node;
    final String name;

    private final Simulation simulation;
    private final SimWorld world;
    private final SimWorld.Actor leaseThread;
    private final double monotonicRate;
    private long monotonicLostNanos;
    private int freezes;
    private int holders;
    private boolean started;
    private boolean stopping;
    private boolean ended;
    private long lastId;
    private long latestWallMillis;

    SimProcess(Simulation simulation, String name, LeaseSettings settings, SimClock clock) {
        this.simulation = simulation;
        this.world = simulation.world;
        this.name = name;
        this.settings = settings;
        this.clock = clock;
        monotonicRate = world.random.nextDouble(0.999, 1.001);
        leaseThread = thread(this::leaseStep);
        MemoryStore store = new MemoryStore(simulation.table, new Unpaused());
        link = new SimLink(
                simulation,
                this,
                new StoreRegistrar(
                        store,
                        settings,
                        new Random(world.random.nextLong()),
                        simulation.defect.workerRules(settings),
                        simulation.defect.lossRules(settings)));
        node = Assembly.of(
                settings,
                link,
                new Host(
                        this,
                        this::wallMillis,
                        () -> simulation.defect == Defect.HOLDER_REUSED ? name.split("#")[0] : name + "/" + holders++,
                        world.random::nextDouble,
                        this::wakeLeaseThread,
                        () -> {},
                        RecordingLog.SILENT));
        world.add(leaseThread, 0);
    }

    /** The clocks as a transaction reads them, within which nothing else runs. */
    private final class Unpaused implements Time {
        @Override
        public long wallMillis() {
            return clock.millis();
        }

        @Override
        public long monotonicNanos() {
            return SimProcess.this.monotonicNanos();
        }

        @Override
        public void pause(long nanos) {}
    }

    @Override
    public long wallMillis() {
        maybePause();
        long millis = clock.millis();
        latestWallMillis = Math.max(latestWallMillis, millis);
        maybePause();
        return millis;
    }

    @Override
    public long monotonicNanos() {
        return (long) ((double) (world.nanos() - monotonicLostNanos) * monotonicRate);
    }

    @Override
    public void pause(long nanos) {
        // Oversleeping is allowed, and keeps a long wait from taking many steps.
        world.pass(Math.max(nanos * 4, SimWorld.MILLI));
    }

    /** Preempts this thread, or freezes the process, perhaps with its monotonic clock. */
    void maybePause() {
        if (!world.chance(simulation.pauseRate)) {
            return;
        }
        int kind = world.random.nextInt(3);
        long fromNanos = world.nanos();
        freezes += kind > 0 ? 1 : 0;
        world.pass(world.someNanos(simulation.faultMillis));
        freezes -= kind > 0 ? 1 : 0;
        monotonicLostNanos += kind == 2 && simulation.freezesMonotonicClocks ? world.nanos() - fromNanos : 0;
    }

    void crash() {
        if (!ended) {
            ended = true;
            simulation.restartLater(this);
        }
    }

    void stop() {
        stopping = true;
        if (simulation.defect != Defect.RELEASE_WITHOUT_SEALING) {
            node.grants().close();
        }
        wakeLeaseThread();
    }

    long lastMintedMillis() {
        return lastId == 0 ? 0 : simulation.layout.decode(lastId).timestamp().toEpochMilli();
    }

    @Override
    public String toString() {
        return name + " at " + clock.millis() + " with " + node.grants().live() + ": " + node.status();
    }

    boolean isServing() {
        return started
                && !ended
                && !stopping
                && node.slowPath().prospect().refusal() == null
                && (node.slowPath().prospect().leftMillis() > 0 || !node.lease().isInGraceAt(monotonicNanos()));
    }

    /** Asks for IDs and checks them. Returns whether it got any. */
    boolean mint(int count) {
        long lastBefore = lastId;
        boolean closedBefore = node.grants().isClosed();
        long[] ids;
        try {
            ids = count == 1
                    ? new long[] {node.fastPath().next()}
                    : node.fastPath().nextBatch(count);
        } catch (IdGenerationException refused) {
            return false;
        }
        Ledger.check(!closedBefore, name, "minted after it was closed");
        Ledger.check(ids.length == count, name, "returned a batch of the wrong size");
        for (long id : ids) {
            Ledger.check(id > lastBefore, name, "returned IDs out of order");
            lastBefore = id;
            simulation.ledger.record(name, id);
        }
        lastId = Math.max(lastId, lastBefore);
        simulation.ledger.noteCursorOf(this);
        long leadMillis = simulation.mayHaveSeenALoss()
                ? Math.min(settings.mint().maxLeadMillis(), simulation.leaseMillis + LossRules.MARGIN_MILLIS)
                : 0;
        if (settings.mint().clockPolicy() != ClockPolicy.LOGICAL
                && lastMintedMillis() > latestWallMillis + leadMillis) {
            throw new AssertionError(name + " dated an ID " + (lastMintedMillis() - latestWallMillis)
                    + " ms ahead of its clock, where " + leadMillis + " are allowed under " + simulation.table.guard);
        }
        return true;
    }

    private long leaseStep() {
        if (stopping) {
            shutDown();
            return -1;
        }
        long delayNanos = node.start().step();
        simulation.ledger.checkRangesOf(this);
        if (!started && node.lease().claim() != null) {
            started = true;
            world.add(thread(this::mintSome), 0);
            world.add(thread(this::mintSome), world.someNanos(simulation.leaseMillis));
        } else if (node.start().failure() != null) {
            stop();
        }
        return stopping ? 0 : delayNanos + 1000;
    }

    private void shutDown() {
        if (simulation.defect == Defect.RELEASE_WITHOUT_SEALING && node.lease().claim() != null) {
            SimLink.forget(() -> {
                link.release(node.lease().claim().usedUntil(lastMintedMillis()));
                return true;
            });
        } else {
            node.lease().release();
        }
        crash();
    }

    private long mintSome() {
        if (!world.stormy) {
            return -1;
        }
        mint(world.chance(0.8) ? 1 : 2 + world.random.nextInt(8));
        return world.someNanos(simulation.defect == Defect.NONE ? simulation.leaseMillis : simulation.leaseMillis / 8);
    }

    private void wakeLeaseThread() {
        leaseThread.dueNanos = world.nanos();
    }

    private SimWorld.Actor thread(LongSupplier step) {
        return new SimWorld.Actor() {
            @Override
            long act() {
                return ended ? -1 : step.getAsLong();
            }

            @Override
            boolean isFrozen() {
                return freezes > 0;
            }
        };
    }
}
