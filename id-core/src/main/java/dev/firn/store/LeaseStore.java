package dev.firn.store;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The lease table, as one generator sees it under its {@link Terms}. Each call is atomic, and returns only once it is
 * durable. An exception means unknown: the call may have taken effect, or may still.
 */
public interface LeaseStore extends AutoCloseable {
    /** Reads the database's clock, and checks that it can be written to. Writes nothing. */
    ClockReading readClock() throws StoreException;

    /**
     * Records or compares the layout, and creates the missing rows of the range.
     *
     * @param returning whether this generator has registered before, so that an empty table means a loss
     */
    void register(boolean returning) throws StoreException;

    /**
     * Takes as many workers as the terms ask for, or none, and raises their marks to the reservation's ceiling.
     *
     * @param beforeCommit told what was chosen, so that it can be released if the commit stays unconfirmed
     */
    Acquisition acquire(String holder, Reservation reservation, Consumer<List<Mark>> beforeCommit)
            throws StoreException;

    /**
     * Extends a lease and raises its marks. Returns nothing if any of the workers is lost.
     *
     * @param history as in the holder's last confirmation
     */
    Optional<Confirmation> renew(String holder, List<Integer> rowKeys, long history, Reservation reservation)
            throws StoreException;

    /** Frees those of the workers that {@code holder} still has, and sets their marks. */
    void release(String holder, List<Mark> marks) throws StoreException;

    /** Reads the whole table in order. Unlike the rest, any thread may call this. */
    List<LeaseRow> rows() throws StoreException;

    @Override
    void close();
}
