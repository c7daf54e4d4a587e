package dev.firn.internal.store;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What the database has on record, and its clock at the same moment.
 *
 * @param layout null on a new schema
 * @param registeredLeaseMillis the longest lease that a generator has {@linkplain Tables#register registered}, or 0
 * @param lost whether the database may have forgotten a lease since a loss was last recorded
 * @param highestCeilingMillis the highest mark ever written, if rows are lost and the database still knows that
 */
public record Snapshot(
        @Nullable StoredLayout layout,
        long registeredLeaseMillis,
        Guard guard,
        boolean lost,
        OptionalLong highestCeilingMillis,
        WorkerLimit limit,
        ClockReading clock) {}
