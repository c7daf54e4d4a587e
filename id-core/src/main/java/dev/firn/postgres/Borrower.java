package dev.firn.postgres;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import javax.sql.DataSource;

/**
 * Borrows connections within a time limit, which a {@link DataSource} need not have.
 *
 * <p>Each request runs on a thread of its own. One that outlasts the limit stays pending, so a merely slow database
 * serves the next attempt, and a request that hangs for good does not stop a new one.
 */
final class Borrower implements AutoCloseable {
    private static final long PATIENCE_MILLIS = 1_500;
    private static final int MOST_PENDING = 8;

    private final DataSource dataSource;
    private final List<CompletableFuture<Connection>> pending = new ArrayList<>();

    Borrower(DataSource dataSource) {
        this.dataSource = dataSource;
    }

    synchronized Connection borrow() throws SQLException {
        if (pending.size() < MOST_PENDING && pending.stream().noneMatch(CompletableFuture::isDone)) {
            pending.add(request());
        }
        CompletableFuture.anyOf(pending.toArray(CompletableFuture<?>[]::new))
                .handle((connection, failure) -> true)
                .completeOnTimeout(false, PATIENCE_MILLIS, MILLISECONDS)
                .join();
        Throwable failure = null;
        for (var requests = pending.iterator(); requests.hasNext(); ) {
            CompletableFuture<Connection> request = requests.next();
            if (request.isDone()) {
                requests.remove();
                try {
                    Connection connection = request.join();
                    close();
                    return connection;
                } catch (CompletionException e) {
                    failure = e.getCause();
                }
            }
        }
        if (failure instanceof SQLException e) {
            throw e;
        }
        throw failure == null
                ? new SQLTimeoutException("No connection within " + PATIENCE_MILLIS + " ms", "08001")
                : new SQLException(failure.getMessage(), failure);
    }

    private CompletableFuture<Connection> request() {
        CompletableFuture<Connection> request = new CompletableFuture<>();
        Thread thread = new Thread(null, () -> fulfil(request), "firn-connect", 0, false);
        thread.setDaemon(true);
        thread.start();
        return request;
    }

    private void fulfil(CompletableFuture<Connection> request) {
        try {
            Connection connection = dataSource.getConnection();
            if (!request.complete(connection)) {
                giveBack(connection);
            }
        } catch (SQLException | RuntimeException | Error e) {
            request.completeExceptionally(e);
        }
    }

    static void giveBack(Connection connection) {
        try {
            connection.close();
        } catch (SQLException | RuntimeException e) {
            // It is broken, and its pool has been told as well as it can be.
        }
    }

    /** Gives up the pending requests. Their connections are returned as they arrive. */
    @Override
    public synchronized void close() {
        for (CompletableFuture<Connection> request : pending) {
            if (!request.cancel(false) && !request.isCompletedExceptionally()) {
                giveBack(request.join());
            }
        }
        pending.clear();
    }
}
