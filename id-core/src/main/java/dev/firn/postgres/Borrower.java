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
 * serves the next attempt, and a request that hangs for good does not stop a new one. The limit follows the time that
 * the last connection took, since an acquisition needs several in a row.
 */
final class Borrower implements AutoCloseable {

    private static final int MOST_PENDING = 8;

    private final DataSource dataSource;
    private final List<CompletableFuture<Connection>> pending = new ArrayList<>();

    private final long leastPatienceMillis;
    private volatile long patienceMillis;
    private long lastRequestNanos;

    Borrower(DataSource dataSource, long leastPatienceMillis) {
        this.dataSource = dataSource;
        this.leastPatienceMillis = leastPatienceMillis;
        patienceMillis = leastPatienceMillis;
    }

    synchronized Connection borrow() throws SQLException {
        if (pending.stream().noneMatch(CompletableFuture::isDone)) {
            if (pending.size() == MOST_PENDING && millisSince(lastRequestNanos) > longestPatienceMillis()) {
                abandon(pending.remove(0));
            }
            if (pending.size() < MOST_PENDING) {
                lastRequestNanos = System.nanoTime();
                pending.add(request());
            }
        }
        long limitMillis = patienceMillis;
        CompletableFuture.anyOf(pending.toArray(CompletableFuture<?>[]::new))
                .handle((connection, failure) -> true)
                .completeOnTimeout(false, limitMillis, MILLISECONDS)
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
                ? new SQLTimeoutException("No connection within " + limitMillis + " ms", "08001")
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
            long startNanos = System.nanoTime();
            Connection connection = dataSource.getConnection();
            patienceMillis =
                    Math.min(Math.max(leastPatienceMillis, 2 * millisSince(startNanos)), longestPatienceMillis());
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
        pending.forEach(Borrower::abandon);
        pending.clear();
    }

    private static void abandon(CompletableFuture<Connection> request) {
        if (!request.cancel(false) && !request.isCompletedExceptionally()) {
            giveBack(request.join());
        }
    }

    private long longestPatienceMillis() {
        return 8 * leastPatienceMillis;
    }

    private static long millisSince(long nanos) {
        return (System.nanoTime() - nanos) / 1_000_000;
    }
}
