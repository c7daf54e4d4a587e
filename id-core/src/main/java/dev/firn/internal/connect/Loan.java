package dev.firn.internal.connect;

import java.sql.Connection;
import java.sql.SQLException;

/** A connection to PostgreSQL, and the state in which it came. Not every pool resets that. */
record Loan(Connection connection, boolean autoCommit, int networkTimeoutMillis) {
    /** Takes the connection over, and so closes it if this fails. */
    static Loan of(Connection connection) throws SQLException {
        try {
            if (!"PostgreSQL".equals(connection.getMetaData().getDatabaseProductName())) {
                throw new OtherProduct(connection.getMetaData());
            }
            return new Loan(connection, connection.getAutoCommit(), connection.getNetworkTimeout());
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    void giveBack() {
        try (connection) {
            connection.setAutoCommit(autoCommit);
            connection.setNetworkTimeout(Runnable::run, networkTimeoutMillis);
        } catch (SQLException | RuntimeException e) {
            // It is broken, and its pool has been told as well as it can be.
        }
    }

    /** Closes the socket, so that a pool cannot hand out a broken or read-only connection again. Any thread may call this. */
    void abort() {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException | RuntimeException e) {
            // Closed already.
        }
    }

    /** Returns the connection in a form that is given back when it is closed. */
    Connection untilClosed() {
        return CloseAction.by(this::giveBack, connection);
    }
}
