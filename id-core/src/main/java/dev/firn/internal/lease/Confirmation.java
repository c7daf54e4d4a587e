package dev.firn.internal.lease;

import dev.firn.internal.store.Census;
import dev.firn.internal.store.ClockReading;
import org.jspecify.annotations.Nullable;

/**
 * A committed acquisition or renewal. What it newly grants lies above the admission's bound, and may be nothing.
 *
 * @param census null unless the workers were counted this time
 */
public record Confirmation(
        long ceilingMillis,
        Admission admission,
        long longestLeaseMillis,
        @Nullable Census census,
        ClockReading clock,
        Reckoning now)
        implements Renewal {}
