package dev.firn.spring.oldkeys;

import dev.firn.IdGenerator;
import dev.firn.IdLayout;
import dev.firn.internal.FirstLease;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Tells the keys that Firn cannot have minted from those that it may have. */
public final class OldKeys {
    /** No release of Firn is older. It stands in for a first lease that is on no record. */
    private static final Instant BEFORE_ANY_RELEASE = Instant.parse("2026-01-01T00:00:00Z");

    private OldKeys() {}

    /**
     * Returns the lowest ID that Firn may have minted.
     *
     * @throws dev.firn.IdGenerationException if the generator's database cannot be read
     */
    public static long lowestMinted(IdLayout layout, @Nullable IdGenerator generator) {
        Instant since = generator instanceof FirstLease leased
                ? leased.firstLease().orElse(BEFORE_ANY_RELEASE)
                : BEFORE_ANY_RELEASE;
        return since.isBefore(layout.epoch()) ? 0 : layout.minIdAt(since);
    }
}
