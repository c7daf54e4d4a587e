package dev.firn.internal.store;

import java.util.List;
import java.util.Optional;

/** A database that holds the lease tables. It reads and writes, and decides nothing. */
public interface LeaseStore extends AutoCloseable {
    /** The body of a transaction. */
    interface Work<T> {
        T run(Tables tables) throws StoreException;
    }

    /** Brings the schema up to date, if that is allowed. */
    void migrate() throws StoreException;

    /**
     * Runs one transaction, and returns only once it is durable. If the work throws, nothing is written. Any other
     * exception means unknown: the transaction may have committed, or may still.
     */
    <T> T transact(Work<T> work) throws StoreException;

    /**
     * Sees to it that each database which is to mint in SQL has a worker. Once that has succeeded, it only puts back
     * reservations that the lease database has forgotten, and reports trouble by returning false.
     *
     * @param mayChangeSchema true at a start, and after the schema was made anew
     */
    default boolean keep(SqlWorkers workers, boolean mayChangeSchema) throws StoreException {
        return true;
    }

    /** Returns why a database that should mint in SQL does not, with the cure. Any thread may call this. */
    default Optional<String> sqlMintingProblem() {
        return Optional.empty();
    }

    /** Reads the whole table in order, as operators see it. Any thread may call this. */
    List<LeaseRow> rows() throws StoreException;

    /** Looks an ID up in the history of leases. Any thread may call this. */
    default Optional<String> mintedBy(long id) throws StoreException {
        return Optional.empty();
    }

    /** Reads the time of the first lease, if that is on record. Any thread may call this. */
    default Optional<Long> firstLeaseMillis() throws StoreException {
        return Optional.empty();
    }

    @Override
    void close();
}
