package dev.firn.internal.connect;

import java.sql.Connection;
import java.sql.SQLException;

/** Supplies the connection for one transaction after another. One thread at a time uses it, and any may cut it off. */
public interface Connections extends AutoCloseable {
    /** Returns the connection, whose auto-commit and network timeout the caller may change. Call {@link #done} after it. */
    Connection take() throws SQLException;

    /** Returns how long the connection, and its first reply, are worth waiting for. */
    long patienceMillis();

    /** Tells whether the connection has been lying idle, and so may have died unnoticed. */
    boolean wasKept();

    /**
     * Ends a transaction.
     *
     * @param reusable false if the connection is broken, read-only, or still in the transaction
     */
    void done(boolean reusable);

    /** Returns other connections to the same database, which are not held between transactions. */
    Connections occasional();

    /** Makes whoever waits on the database fail at once, now and later. That thread must still {@link #close} this. */
    void cutOff();

    @Override
    void close();
}
