package dev.firn.internal.simulation;

import dev.firn.internal.lease.Claim;
import dev.firn.internal.lease.LeaseRequest;
import dev.firn.internal.lease.LossRules;
import dev.firn.internal.store.MemoryTable;
import dev.firn.internal.store.MemoryTable.Backup;
import dev.firn.internal.store.WorkerRow;
import java.util.ArrayList;
import java.util.List;

/**
 * The ways in which a simulated database forgets. Backups are kept across losses, so a later one can lead into a sibling of
 * the present history.
 */
final class SimLosses {
    private final Simulation simulation;
    private final SimWorld world;
    private final MemoryTable table;
    private final List<Backup> backups = new ArrayList<>();
    /** The files of a cleanly stopped server were put back, and nobody has reached it yet. */
    private boolean unnoticed;

    boolean happened;

    SimLosses(Simulation simulation) {
        this.simulation = simulation;
        this.world = simulation.world;
        this.table = simulation.table;
    }

    /** No guard can allow for a lease longer than any that the surviving history has heard of. */
    void backUp() {
        if (!unnoticed && simulation.guardKnowsTheFleet()) {
            backups.add(table.backUp());
            if (world.chance(0.3)) {
                world.later(world.someNanos(simulation.faultMillis), this::strike);
            }
        }
    }

    void strike() {
        if (!world.stormy) {
            return;
        }
        beforeRequest(null, null);
        happened = true;
        if (!backups.isEmpty() && world.chance(0.7)) {
            Backup backup = world.chance(0.6) ? backups.get(backups.size() - 1) : world.oneOf(backups);
            if (simulation.guardKnowsTheFleet() && world.chance(0.3)) {
                failBackLater(table.backUp());
            }
            goBackTo(backup);
        } else {
            switch (world.random.nextInt(8)) {
                case 0 -> table.truncate();
                case 1 -> table.delete(simulation.anyRowKey());
                case 2 -> table.clear(simulation.anyRowKey());
                case 3 -> table.setSequences();
                case 4 -> table.backUp().recoverInPlace();
                default -> table.truncateBoth();
            }
        }
        if (world.chance(0.4)) {
            world.later(world.someNanos(simulation.leaseMillis + 6000), this::strike);
        }
    }

    /** Returns to the history that is being left, once the other has begun to grant. One process sees nothing of that. */
    private void failBackLater(Backup sibling) {
        long awayNanos = (LossRules.MARGIN_MILLIS + world.random.nextLong(2000)) * SimWorld.MILLI;
        simulation.anyProcess().link.cutUntilNanos = world.nanos() + awayNanos;
        world.later(awayNanos, () -> {
            if (world.stormy) {
                unnoticed = false;
                sibling.promote();
            }
        });
    }

    private void goBackTo(Backup backup) {
        switch (world.random.nextInt(10)) {
            case 0, 1, 2, 3 -> {
                backup.promote();
                // The new primary is another machine.
                simulation.databaseClock.disturb();
                world.later(world.someNanos(simulation.leaseMillis), simulation.databaseClock::disturb);
            }
            case 4 -> backup.swapInCopy();
            case 5 -> backup.reloadRows();
            case 6 -> backup.cutOver();
            case 7 -> backup.recoverInPlace();
            default -> {
                backup.restoreSilently();
                unnoticed = true;
            }
        }
    }

    /** A restore that leaves no trace is covered only if a witness reaches it first. Any other time, it leaves one. */
    void beforeRequest(Claim renewed, LeaseRequest request) {
        if (unnoticed) {
            unnoticed = false;
            WorkerRow row =
                    renewed == null ? null : table.rows.get(renewed.rowKeys().get(0));
            if (row == null
                    || table.guard == null
                    || Math.max(row.markMillis(), table.guard.notBeforeMillis()) >= request.confirmedMillis()
                    || table.ceilingCovers(request.confirmedMillis())) {
                table.newTimeline();
            }
        }
    }
}
