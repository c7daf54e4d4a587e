package dev.firn.internal.store.postgres;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.firn.internal.clock.Time;
import dev.firn.internal.connect.Connections;
import dev.firn.internal.connect.OccasionalConnections;
import dev.firn.internal.store.ClockReading;
import dev.firn.internal.store.StoreException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.concurrent.locks.ReentrantLock;
import javax.sql.DataSource;

/**
 * Runs short, durable, bounded transactions, one at a time, whatever the pool's defaults, and leaves no session state
 * behind.
 *
 * <p>Everything goes through one plain {@link Statement}, {@code BEGIN} and {@code COMMIT} too. The driver names
 * prepared statements and its own {@code COMMIT} on the server, and that breaks under PgBouncer's transaction mode.
 *
 * <p>The first reply is awaited for as long as the lease allows, because a pooler queues a transaction's first
 * statement. The rest hold locks, and get a few seconds at most.
 */
final class Transactions implements AutoCloseable {
    private static final int OLDEST_SERVER = 140_000;
    private static final int MOST_FOR_A_STATEMENT_MILLIS = 5_000;
    private static final int MOST_FOR_THE_FIRST_REPLY_MILLIS = 30_000;

    interface Work<T> {
        T run(Transaction transaction) throws StoreException;
    }

    private final Connections connections;
    private final Failures failures;
    private final Time time;
    private final long statementMillis;
    private final ReentrantLock turn = new ReentrantLock();
    /** How long the server took to answer the last BEGIN. Timeouts grow with it, for a slow link or a pooler's queue. */
    private long firstReplyMillis;

    private boolean begun;
    private boolean reusable;

    /** Holds no connection between transactions. */
    Transactions(DataSource dataSource, Failures failures, Time time, long leaseMillis) {
        this(new OccasionalConnections(dataSource, time), failures, time, leaseMillis);
    }

    Transactions(Connections connections, Failures failures, Time time, long leaseMillis) {
        this.connections = connections;
        this.failures = failures;
        this.time = time;
        statementMillis = Math.min(Math.max(leaseMillis / 6, 500), MOST_FOR_A_STATEMENT_MILLIS);
    }

    <T> T run(Work<T> work) throws StoreException {
        turn.lock();
        try {
            while (true) {
                begun = false;
                reusable = false;
                try {
                    return runOn(take(), work);
                } catch (SQLException | RuntimeException e) {
                    // If a kept connection was closed while it lay idle, a new one may well work, so the loop tries
                    // again.
                    if (begun || !connections.wasKept() || !DriverError.of(e).isDisconnection()) {
                        throw failures.explain(e);
                    }
                } finally {
                    connections.done(reusable);
                }
            }
        } finally {
            turn.unlock();
        }
    }

    private Connection take() throws StoreException {
        try {
            return connections.take();
        } catch (SQLException | RuntimeException e) {
            throw failures.explainLogin(e);
        }
    }

    private <T> T runOn(Connection connection, Work<T> work) throws SQLException, StoreException {
        int patienceMillis =
                (int) Math.min(Math.max(statementMillis, 3 * firstReplyMillis), MOST_FOR_A_STATEMENT_MILLIS);
        // Never a query timeout: cancelling a wait for a synchronous standby reports success.
        connection.setNetworkTimeout(Runnable::run, (int)
                Math.min(Math.max(connections.patienceMillis(), leastWaitMillis()), MOST_FOR_THE_FIRST_REPLY_MILLIS));
        connection.setAutoCommit(true);
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            try {
                Transaction transaction = begin(statement, patienceMillis);
                begun = true;
                connection.setNetworkTimeout(Runnable::run, patienceMillis);
                T result = work.run(transaction);
                commit(statement);
                reusable = true;
                return result;
            } catch (SQLException | StoreException e) {
                boolean alive = rollBack(statement);
                reusable = alive && begun;
                DriverError error = DriverError.of(e);
                if (alive && error.isLackOfAFeature(begun)) {
                    throw Failures.lacksFeature(version(statement), error);
                }
                throw e;
            }
        }
    }

    private Transaction begin(Statement statement, int patienceMillis) throws SQLException, StoreException {
        long sentNanos = time.monotonicNanos();
        long sentMillis = time.wallMillis();
        try {
            statement.execute(LeaseSql.begin(patienceMillis));
            firstReplyMillis = millisSince(sentNanos);
        } catch (SQLException e) {
            // A wait on a dead connection says nothing about the server's speed, so a failure can at most double the
            // next wait.
            firstReplyMillis = Math.min(millisSince(sentNanos), leastWaitMillis());
            throw e;
        }
        long receivedMillis = time.wallMillis();
        long receivedNanos = time.monotonicNanos();
        statement.getMoreResults();
        try (ResultSet row = statement.getResultSet()) {
            row.next();
            if (row.getInt("version") < OLDEST_SERVER) {
                throw Failures.tooOld(row.getInt("version") / 10_000);
            }
            if (row.getBoolean("read_only")) {
                throw Failures.readOnly(row.getBoolean("replica"));
            }
            return new Transaction(
                    statement,
                    new ClockReading(sentMillis, row.getLong("now_ms"), receivedMillis, receivedNanos),
                    failures);
        }
    }

    /** With little of the lease left, a dead connection must be found out quickly. */
    private long leastWaitMillis() {
        return Math.max(Math.min(statementMillis, 1_500), 2 * firstReplyMillis);
    }

    private long millisSince(long nanos) {
        return NANOSECONDS.toMillis(time.monotonicNanos() - nanos);
    }

    private static void commit(Statement statement) throws SQLException {
        statement.clearWarnings();
        statement.execute("COMMIT");
        for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
            // Class 00 is chatter, such as debug output.
            if (!String.valueOf(warning.getSQLState()).startsWith("00")) {
                throw new SQLException("The commit is unconfirmed: " + warning.getMessage(), "08007");
            }
        }
    }

    /** Returns whether the server still answers. After a timeout the driver has closed the socket, so this never waits twice. */
    private static boolean rollBack(Statement statement) {
        try {
            statement.execute("ROLLBACK");
            return true;
        } catch (SQLException e) {
            return false;
        }
    }

    /** The driver calls every server PostgreSQL. */
    private static String version(Statement statement) {
        try (ResultSet row = statement.executeQuery("SELECT version()")) {
            row.next();
            return row.getString(1).split(" on |,| \\(", 2)[0];
        } catch (SQLException e) {
            return "of an unknown kind";
        }
    }

    /** Any thread may call this, and so end a transaction that is under way. */
    @Override
    public void close() {
        if (!turn.tryLock()) {
            connections.cutOff();
            return;
        }
        try {
            connections.close();
        } finally {
            turn.unlock();
        }
    }
}
