package dev.firn;

import java.util.List;

/** A generator that holds a lease and renews it in the background. No two on one lease table return the same ID. */
public interface LeasedIdGenerator extends IdGenerator, AutoCloseable {
    /** Returns what this generator holds and has done, from memory. */
    GeneratorStatus status();

    /**
     * Reads every row of the lease table, in order of worker.
     *
     * @throws IdGenerationException if the database cannot be read
     */
    List<WorkerLease> leases();

    /**
     * Stops minting and hands the workers back. Waits a few seconds at most for the database; a lease that cannot be
     * released expires. Closing twice does nothing.
     */
    @Override
    void close();
}
