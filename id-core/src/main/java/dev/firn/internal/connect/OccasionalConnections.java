package dev.firn.internal.connect;

import dev.firn.internal.clock.Time;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Logs in for each transaction, and holds nothing in between. */
public final class OccasionalConnections implements Connections {
    private static final long PATIENCE_MILLIS = 10_000;

    private final Route route;
    private final Time time;
    private final Logins logins;
    private volatile @Nullable Loan current;

    public OccasionalConnections(DataSource source, Time time) {
        this.route = Route.of(source);
        this.time = time;
        logins = new Logins(time, PATIENCE_MILLIS, PATIENCE_MILLIS);
    }

    @Override
    public Connection take() throws SQLException {
        Loan loan = logins.require(route.destination(), PATIENCE_MILLIS).loan();
        current = loan;
        return loan.connection();
    }

    @Override
    public long patienceMillis() {
        return PATIENCE_MILLIS;
    }

    @Override
    public boolean wasKept() {
        return false;
    }

    @Override
    public void done(boolean reusable) {
        logins.giveUp();
        Loan loan = current;
        current = null;
        if (loan != null) {
            if (!reusable) {
                loan.abort();
            }
            loan.giveBack();
        }
    }

    @Override
    public Connections occasional() {
        return new OccasionalConnections(route, time);
    }

    @Override
    public void cutOff() {
        logins.close();
        Loan loan = current;
        if (loan != null) {
            loan.abort();
        }
    }

    @Override
    public void close() {
        logins.close();
    }
}
