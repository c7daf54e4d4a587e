package dev.firn.internal.simulation;

import static java.time.Duration.ofMillis;

import dev.firn.ClockPolicy;
import dev.firn.IdLayout;
import dev.firn.internal.lease.LossRules;
import dev.firn.internal.settings.LeaseSettings;
import dev.firn.internal.settings.MintSettings;
import dev.firn.internal.settings.WorkerRange;
import dev.firn.internal.store.MemoryTable;
import dev.firn.internal.store.WorkerLimit;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * One seed: a small fleet on the production protocol, a storm of faults, a calm in which it must recover, and last a
 * failover from which it must recover at once.
 */
final class Simulation {
    record Outcome(long ids, long grants, int fingerprint) {}

    private static final long MAX_WAIT_MILLIS = 2000;
    private static final long AFTER_PROMOTION_MILLIS = 6000;

    final SimWorld world;
    final Defect defect;
    final Ledger ledger;
    final IdLayout layout;
    final MemoryTable table;
    final SimLosses losses;
    final SimClock databaseClock;
    final double lossRate;
    final double pauseRate;
    final long leaseMillis;
    /** The longest pause, outage or delay: enough to outlast a lease and its quarantine. */
    final long faultMillis;

    /** A frozen monotonic clock is a wrong one, so where the database forgets it cannot come on top of another. */
    final boolean freezesMonotonicClocks;

    long outageUntilNanos;
    boolean downForFailover;
    boolean startTrustedAFastDatabase;

    private final boolean forgets;
    private final boolean capsLead;
    private final long clockBoundMillis;
    private final long quarantineMillis;
    private final int workers;
    private final List<SimProcess> fleet = new ArrayList<>();
    private final Random limits;
    private int restarts;

    Simulation(long seed, Defect defect) {
        this.world = new SimWorld(seed);
        this.defect = defect;
        limits = new Random(~seed);
        // A defect counts as caught only by a duplicate that was really minted.
        ledger = new Ledger(defect == Defect.NONE);
        int datacenterBits = world.random.nextInt(2);
        layout = new IdLayout(
                Instant.ofEpochMilli(SimClock.START_MILLIS - world.random.nextLong(100_000, 1_000_000)),
                ofMillis(world.oneOf(List.of(1, 1, 10, 250, 1000))),
                world.oneOf(List.of(30, 41)),
                datacenterBits,
                world.oneOf(List.of(2, 10)),
                world.oneOf(List.of(2, 4, 11)));
        forgets = world.chance(0.6) || defect.needsLosses();
        capsLead = world.chance(0.15);
        leaseMillis = world.oneOf(List.of(1000, 3000, 10_000));
        quarantineMillis = world.oneOf(List.of(0L, 0L, leaseMillis / 2, 2 * leaseMillis));
        faultMillis = 2 * (leaseMillis + quarantineMillis);
        lossRate = world.oneOf(List.of(0.0, 0.02, 0.15));
        pauseRate = world.oneOf(List.of(0.0, 0.002, 0.02));
        workers = world.oneOf(List.of(1, 1, 2, 4));
        int nodes = 2 + world.random.nextInt(3);

        // Where commits are forgotten, one clock may be anywhere. The others stay within the guard's 2 s of
        // each other, with room for the drift of the monotonic ones.
        int wrongClock = forgets && world.chance(0.6) ? world.oneOf(List.of(0, nodes)) : -1;
        long wrongMillis = world.oneOf(List.of(3000, 20_000, 86_400_000));
        freezesMonotonicClocks = wrongClock < 0;
        clockBoundMillis = !forgets ? world.oneOf(List.of(0, 1000, 3000, 20_000)) : wrongClock < 0 ? 1000 : 850;
        databaseClock = new SimClock(world, wrongClock == nodes ? wrongMillis : clockBoundMillis);
        table = new MemoryTable(databaseClock::millis, defect.flaw());
        losses = new SimLosses(this);
        for (int i = 0; i < nodes; i++) {
            SimClock clock = new SimClock(world, wrongClock == i ? wrongMillis : clockBoundMillis);
            clock.disturb();
            fleet.add(new SimProcess(this, "node" + i + "#0", randomSettings(datacenterBits), clock));
        }
    }

    private LeaseSettings randomSettings(int datacenter) {
        MintSettings mint = new MintSettings(
                layout,
                datacenter,
                world.oneOf(List.of(ClockPolicy.values())),
                ofMillis(world.oneOf(List.of(0L, 200L, MAX_WAIT_MILLIS))),
                capsLead ? world.oneOf(List.of(0L, 2000L, MintSettings.ANY_LEAD_MILLIS)) : MintSettings.ANY_LEAD_MILLIS,
                0);
        long lease = world.chance(0.7) ? leaseMillis : Math.max(1000, leaseMillis / world.oneOf(List.of(2, 10)));
        return new LeaseSettings(
                mint,
                new WorkerRange(0, workers - 1),
                world.chance(0.7) ? 1 : 1 + world.random.nextInt(workers),
                lease,
                ofMillis(lease / 3),
                world.chance(0.8) ? quarantineMillis : 0,
                null,
                defect != Defect.GUARD_DISABLED,
                false,
                true);
    }

    Outcome run() {
        for (int fault = 0; fault < 40; fault++) {
            world.later(world.random.nextLong(stormNanos()), this::strike);
        }
        // The calm is an event too, so that it also begins under a thread that is still paused.
        world.later(stormNanos(), () -> {
            world.stormy = false;
            limitWorkers(0, workers - 1);
        });
        while (defect == Defect.NONE && limits.nextInt(3) == 0) {
            int first = limits.nextInt(workers);
            int last = limits.nextInt(first, workers);
            world.later(limits.nextLong(stormNanos()), () -> limitWorkers(first, last));
        }
        world.pass(stormNanos());
        if (defect == Defect.NONE) {
            checkRecovery();
            checkFailover();
        }
        return ledger.outcome();
    }

    private long stormNanos() {
        return (12 * leaseMillis + 8000) * SimWorld.MILLI;
    }

    private void strike() {
        if (!world.stormy) {
            return;
        }
        SimProcess victim = anyProcess();
        switch (world.random.nextInt(forgets ? 14 : 10)) {
            case 0 -> victim.crash();
            case 1, 2 -> victim.stop();
            case 3, 4 -> victim.link.cutUntilNanos = world.nanos() + world.someNanos(faultMillis);
            case 5 -> outageUntilNanos = world.nanos() + world.someNanos(faultMillis / 2);
            case 6, 7, 8 -> victim.clock.disturb();
            case 9 -> databaseClock.disturb();
            case 10, 11 -> losses.backUp();
            default -> losses.strike();
        }
    }

    /** There is no other lease database, so the loss that SQL declares when a limit widens is left out. */
    private void limitWorkers(int first, int last) {
        MintSettings mint = fleet.get(0).settings.mint();
        table.limit = new WorkerLimit(mint.rowKey(first), mint.rowKey(last));
    }

    boolean guardKnowsTheFleet() {
        return fleet.stream().allMatch(process -> table.knows(process.settings));
    }

    /**
     * Where several clocks are wrong at once, a worker can be taken early, and that looks like a loss to its holder. So it can
     * by a new process, which has no third opinion and goes by a database that is fast by less than the skew.
     */
    boolean mayHaveSeenALoss() {
        return losses.happened || clockBoundMillis > 1000 || startTrustedAFastDatabase;
    }

    SimProcess anyProcess() {
        return world.oneOf(fleet);
    }

    int anyRowKey() {
        return fleet.get(0).settings.mint().rowKey(world.random.nextInt(workers));
    }

    void restartLater(SimProcess ended) {
        int slot = fleet.indexOf(ended);
        world.later(
                world.someNanos(1000),
                () -> fleet.set(
                        slot, new SimProcess(this, "node" + slot + "#" + ++restarts, ended.settings, ended.clock)));
    }

    /**
     * The bound: the last late request arrives, true time passes whatever a wrong clock leased, that lease and then its
     * quarantine or the guard's margin run out, and 5 s cover a restart, a retry and the wait for a floor.
     */
    private void checkRecovery() {
        recoversWithin(
                faultMillis
                        + clockBoundMillis
                        + leaseMillis
                        + Math.max(quarantineMillis, LossRules.MARGIN_MILLIS)
                        + 5000,
                "did not recover within the bound");
    }

    /** Any outage, and then a standby that has missed the last renewals. Only nodes that will not date ahead may wait longer. */
    private void checkFailover() {
        if (capsLead) {
            return;
        }
        // The storm's last late request may still take a worker for a process that has long gone.
        world.pass(Math.max(0, stormNanos() + faultMillis * SimWorld.MILLI - world.nanos()));
        // Whatever the storm left in the table then ages, such as leases that it had dated by wrong clocks.
        world.pass((clockBoundMillis + leaseMillis + quarantineMillis + LossRules.MARGIN_MILLIS) * SimWorld.MILLI);
        MemoryTable.Backup standby = table.backUp();
        world.pass(world.someNanos(leaseMillis));
        downForFailover = true;
        world.pass(world.someNanos(faultMillis));
        standby.promote();
        losses.happened = true;
        downForFailover = false;
        // Those that still have time of their own must go on past its end as well.
        world.pass(AFTER_PROMOTION_MILLIS * SimWorld.MILLI);
        for (int look = 0; look < 3; look++) {
            recoversWithin(look == 0 ? layout.tick().toMillis() : 0, "did not give IDs within 6 s of a promotion");
            world.pass(world.someNanos(leaseMillis));
        }
    }

    private void recoversWithin(long boundMillis, String otherwise) {
        long deadlineNanos = world.nanos() + boundMillis * SimWorld.MILLI;
        while (!everyoneWhoCanHaveWorkersMints()) {
            if (world.nanos() >= deadlineNanos) {
                throw new AssertionError("The fleet " + otherwise + ": " + fleet + table.rows + table.guard);
            }
            world.pass(Math.min(1000 * SimWorld.MILLI, deadlineNanos - world.nanos()));
        }
    }

    private boolean everyoneWhoCanHaveWorkersMints() {
        List<SimProcess> serving = fleet.stream().filter(SimProcess::isServing).toList();
        int spare = workers
                - serving.stream()
                        .mapToInt(process -> process.settings.workers())
                        .sum();
        return fleet.stream().allMatch(process -> serving.contains(process) || process.settings.workers() > spare)
                && serving.stream().allMatch(process -> process.mint(1));
    }
}
