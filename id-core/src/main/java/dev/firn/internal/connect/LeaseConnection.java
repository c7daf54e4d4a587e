package dev.firn.internal.connect;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.firn.internal.clock.Time;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The one connection that a lease works on. An attempt is one try to acquire, renew or release, and all its transactions
 * share a connection. At its beginning, the connection is chosen so that it follows the application's own:
 *
 * <ol>
 *   <li>A kept connection is dropped if the {@link Route} now leads elsewhere, or if it is as old as the application lets its
 *       own become.
 *   <li>With no connection, the attempt waits for a login.
 *   <li>No setting shows that a host name has moved, so a kept connection is replaced about every 30 s. It serves until its
 *       successor has come, so that a server with no free slot, or an empty pool, costs no lease.
 * </ol>
 */
public final class LeaseConnection implements Connections {
    private static final long REPLACE_AFTER_MILLIS = 30_000;

    /** A borrowed connection that came too late for one attempt is held this long for the next. */
    private static final long UNUSED_MILLIS = 10_000;

    private final Route route;
    private final Time time;
    private final Logins logins;
    private final long replaceAfterMillis;
    private volatile @Nullable Arrival current;
    private long patienceMillis;
    private long attemptBeganNanos;
    /** Whether the present attempt has chosen its connection. */
    private boolean chosen;

    /** @param firstLoginMillis how long the first login may take, which may have to wake a server or start a container */
    public LeaseConnection(DataSource source, Time time, long leaseMillis, long firstLoginMillis) {
        this.route = Route.of(source);
        this.time = time;
        replaceAfterMillis = Math.min(leaseMillis, REPLACE_AFTER_MILLIS);
        logins = new Logins(time, firstLoginMillis, leaseMillis / 6);
    }

    /** Begins an attempt, for which the connection and its first reply are worth waiting so long. */
    public void beginAttempt(long patienceMillis) {
        this.patienceMillis = patienceMillis;
        attemptBeganNanos = time.monotonicNanos();
    }

    /** Gives a borrowed connection back. Call it also while no attempt is due, because connections expire meanwhile. */
    public void endAttempt() {
        if (chosen) {
            giveBackIfBorrowed();
        }
        chosen = false;
        Arrival late = logins.poll();
        if (late != null) {
            adopt(late);
        }
        Arrival held = current;
        if (held != null && hasExpired(held)) {
            giveBack();
        }
    }

    @Override
    public Connection take() throws SQLException {
        Arrival held = current;
        if (held == null || !chosen) {
            held = choose(route.destination());
            chosen = true;
        }
        return held.loan().connection();
    }

    private Arrival choose(Destination destination) throws SQLException {
        Arrival old = current;
        if (old == null || !old.destination().isSameAs(destination) || hasExpired(old)) {
            giveBack();
            return adopt(logins.require(destination, patienceMillis));
        }
        if (!destination.isBorrowed() && (destination.opaque() || ageMillis(old) >= replaceAfterMillis)) {
            try {
                Arrival successor = logins.await(destination, Math.min(patienceMillis / 4, Logins.USUAL_MILLIS));
                if (successor != null) {
                    return adopt(successor);
                }
            } catch (SQLException e) {
                // The application's own connections serve on in this case, and so does the old one.
            }
        }
        return old;
    }

    @Override
    public long patienceMillis() {
        return patienceMillis;
    }

    @Override
    public boolean wasKept() {
        Arrival held = current;
        return held != null && held.arrivedNanos() - attemptBeganNanos < 0;
    }

    @Override
    public void done(boolean reusable) {
        Arrival held = current;
        if (held != null && !reusable) {
            held.loan().abort();
            giveBack();
        }
    }

    /** Makes the next transaction borrow another connection. A kept one stays. */
    public void giveBackIfBorrowed() {
        Arrival held = current;
        if (held != null && held.destination().isBorrowed()) {
            giveBack();
        }
    }

    /** Lets another library have what may be the last connection of a small pool. */
    public void makeRoom() {
        Arrival held = current;
        if (held != null && (held.destination().opaque() || held.destination().isBorrowed())) {
            giveBack();
        }
    }

    private Arrival adopt(Arrival arrival) {
        giveBack();
        current = arrival;
        return arrival;
    }

    private boolean hasExpired(Arrival held) {
        Destination destination = held.destination();
        return ageMillis(held) >= (destination.isBorrowed() ? UNUSED_MILLIS : destination.lifetimeMillis());
    }

    private long ageMillis(Arrival held) {
        return NANOSECONDS.toMillis(time.monotonicNanos() - held.arrivedNanos());
    }

    private void giveBack() {
        Arrival held = current;
        current = null;
        if (held != null) {
            held.loan().giveBack();
        }
    }

    @Override
    public Connections occasional() {
        return new OccasionalConnections(route, time);
    }

    @Override
    public void cutOff() {
        logins.close();
        Arrival held = current;
        if (held != null) {
            held.loan().abort();
        }
    }

    @Override
    public void close() {
        logins.close();
        giveBack();
    }
}
