package dev.firn.internal.lease;

import dev.firn.internal.store.Census;
import dev.firn.internal.store.ClockReading;
import org.jspecify.annotations.Nullable;

/**
 * A committed acquisition or renewal. It grants the time from the guard's bound up to the ceiling, which is no time at all
 * while the ceiling lies below the bound.
 *
 * @param census null unless the workers were counted this time
 */
public record Confirmation(
        long ceilingMillis,
        Admission admission,
        long longestLeaseMillis,
        @Nullable Census census,
        ClockReading clock,
        AgreedTime now)
        implements Renewal {}
