package dev.firn.internal.connect;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.firn.internal.clock.Time;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Logs in to a source that may be slow, or never answer. There is one {@link Login} at a time.
 *
 * <p>A login goes on when its caller stops waiting, so that it keeps its place in a pool's queue, and the next caller waits
 * for the same one. It is given up at a time limit, which is at least twice what the last login took. A slow source cannot
 * be told from a silent one, so the limit doubles with each login that is given up.
 */
final class Logins {
    /** A login to a healthy server takes no longer than this. */
    static final long USUAL_MILLIS = 1_500;

    private static final long MOST_FOR_A_FIRST_TRY_MILLIS = 5_000;
    private static final long MOST_BY_DOUBLING_MILLIS = 60_000;
    private static final long MOST_EXPECTED_MILLIS = 15_000;

    /** Giving up does not end every thread. With each stuck one beyond these the limit doubles, so they stay few. */
    private static final int TOLERATED_STUCK_THREADS = 4;

    private static final long JOIN_MILLIS = 250;

    private final Time time;
    private final long firstTryMillis;
    private final List<Login> givenUp = new ArrayList<>();
    private @Nullable Login pending;
    private long lastTookMillis;
    private long limitMillis;
    private boolean closed;

    /**
     * @param firstLimitMillis the limit until a login has succeeded
     * @param laterLimitMillis the limit that is wanted after that, which is kept between 1.5 and 5 s
     */
    Logins(Time time, long firstLimitMillis, long laterLimitMillis) {
        this.time = time;
        limitMillis = firstLimitMillis;
        firstTryMillis = Math.min(Math.max(laterLimitMillis, USUAL_MILLIS), MOST_FOR_A_FIRST_TRY_MILLIS);
    }

    /** Returns a connection. Where logins are known to be slow, it waits for longer than it is told to. */
    Arrival require(Destination destination, long patienceMillis) throws SQLException {
        long expectedMillis = Math.min(Math.max(USUAL_MILLIS, 2 * lastTookMillis), MOST_EXPECTED_MILLIS);
        long waitMillis = Math.max(patienceMillis, expectedMillis);
        Arrival arrival = await(destination, waitMillis);
        if (arrival == null) {
            throw new SQLTimeoutException("No connection within " + waitMillis + " ms", "08001");
        }
        return arrival;
    }

    /** Returns a connection, or null if none came in time. */
    @Nullable
    Arrival await(Destination destination, long patienceMillis) throws SQLException {
        long endNanos = time.monotonicNanos() + MILLISECONDS.toNanos(patienceMillis);
        while (true) {
            Login login = pendingFor(destination);
            try {
                login.result.get(Math.min(endNanos - time.monotonicNanos(), nanosLeftFor(login)), NANOSECONDS);
                return poll();
            } catch (TimeoutException | CancellationException e) {
                if (time.monotonicNanos() - endNanos >= 0) {
                    return null;
                }
            } catch (ExecutionException e) {
                giveUp();
                throw e.getCause() instanceof SQLException failure
                        ? failure
                        : new SQLException(String.valueOf(e.getCause()), e.getCause());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new SQLException("The wait for a connection was interrupted", e);
            }
        }
    }

    /** Returns the connection of the pending login, if it has come. */
    synchronized @Nullable Arrival poll() {
        Login login = pending;
        if (login == null || !login.result.isDone() || login.result.isCompletedExceptionally()) {
            return null;
        }
        pending = null;
        Arrival arrival = login.result.join();
        lastTookMillis = NANOSECONDS.toMillis(arrival.arrivedNanos() - login.beganNanos);
        limitMillis = Math.max(firstTryMillis, 2 * lastTookMillis);
        return arrival;
    }

    private synchronized Login pendingFor(Destination destination) throws SQLException {
        if (closed) {
            throw new SQLException("The generator is closed");
        }
        if (pending != null && !pending.destination.isSameAs(destination)) {
            giveUp();
        } else if (pending != null && !pending.result.isDone() && nanosLeftFor(pending) <= 0) {
            Login overdue = pending;
            giveUp();
            // The driver notes a silent host as the login ends. A login that began sooner would wait on that host too.
            awaitEndOf(List.of(overdue));
            limitMillis = Math.max(limitMillis, Math.min(2 * limitMillis, MOST_BY_DOUBLING_MILLIS));
        }
        if (pending == null) {
            Login login = new Login(destination, time);
            login.start();
            pending = login;
        }
        return pending;
    }

    private synchronized long nanosLeftFor(Login login) {
        givenUp.removeIf(thread -> !thread.isAlive());
        int doublings = Math.max(0, givenUp.size() - TOLERATED_STUCK_THREADS);
        return MILLISECONDS.toNanos(limitMillis << doublings) - (time.monotonicNanos() - login.beganNanos);
    }

    /** Gives the pending login up, if there is one. */
    synchronized void giveUp() {
        if (pending != null) {
            pending.giveUp();
            givenUp.add(pending);
            pending = null;
        }
    }

    /** Gives up, refuses further logins, and waits a moment for the threads to end. Any thread may call this. */
    void close() {
        List<Login> ending;
        synchronized (this) {
            closed = true;
            giveUp();
            ending = List.copyOf(givenUp);
        }
        awaitEndOf(ending);
    }

    /** Waits only a moment, because a thread may be stuck for good. */
    private void awaitEndOf(List<Login> ending) {
        long endNanos = time.monotonicNanos() + MILLISECONDS.toNanos(JOIN_MILLIS);
        try {
            for (Login login : ending) {
                NANOSECONDS.timedJoin(login, endNanos - time.monotonicNanos());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
