package dev.firn.internal.lease;

import dev.firn.internal.store.ClockReading;
import dev.firn.internal.store.StoreException;
import java.util.function.Consumer;

/**
 * What a {@link Lease} asks of the lease table. Each call is atomic, and returns only once it is durable. An exception
 * means unknown: the call may have taken effect, or may still.
 */
public interface Registrar {
    /** Reads the database's clock, and checks that it can be written to. Writes nothing. */
    ClockReading readClock() throws StoreException;

    /** Brings the schema up to date, if that is allowed. */
    void migrate() throws StoreException;

    /** Records or compares the layout, creates the missing rows of the range, and notices those that are lost. */
    void register(LeaseRequest request) throws StoreException;

    /**
     * Takes as many workers as the settings ask for, or none, and raises their marks to the new ceiling.
     *
     * @param beforeCommit told what was chosen, so that it can be released if the commit stays unconfirmed
     */
    Acquisition acquire(String holder, LeaseRequest request, Consumer<Claim> beforeCommit) throws StoreException;

    /** Extends a lease and raises its marks, unless any of the workers is lost. */
    Renewal renew(Claim claim, LeaseRequest request) throws StoreException;

    /** Frees those of the workers that the holder still has, and sets their marks. */
    void release(Claim claim) throws StoreException;
}
