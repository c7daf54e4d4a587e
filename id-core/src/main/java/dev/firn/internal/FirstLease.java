package dev.firn.internal;

import java.time.Instant;
import java.util.Optional;

/** A generator that can tell when its lease table came into use. No ID that was minted under that table is dated earlier. */
public interface FirstLease {
    /**
     * Returns nothing if the schema has no record of it.
     *
     * @throws dev.firn.IdGenerationException if the database cannot be read
     */
    Optional<Instant> firstLease();
}
