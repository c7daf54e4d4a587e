package dev.firn.internal.connect;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Where and as whom the application connects at one moment.
 *
 * @param identity equal for as long as a connection that was made earlier still goes to the same database as the same user
 * @param login makes a connection; it may block
 * @param lifetimeMillis the age at which a connection serves no further attempt, so 0 means that none is kept
 * @param opaque whether {@code login} may lead elsewhere, or into a pool, with no sign of it in the identity
 */
public record Destination(Object identity, ConnectorDataSource login, long lifetimeMillis, boolean opaque) {
    /** The lifetime where the application has none. It is HikariCP's default. */
    public static final long USUAL_LIFETIME_MILLIS = 1_800_000;

    /** A source that is asked anew for each attempt, and gets its connection back afterwards. */
    public static Destination borrowed(DataSource source) {
        return new Destination(source, loginOf(source, null, null), 0, false);
    }

    /** As {@link #borrowed}, but the last connection is kept as a fallback, for when the source has none to spare. */
    public static Destination withFallback(DataSource source) {
        return new Destination(source, source::getConnection, USUAL_LIFETIME_MILLIS, true);
    }

    /**
     * Connections of Firn's own, made beside a pool in the way that the pool makes its own.
     *
     * @param initSql may be what gives the role its rights, as {@code SET ROLE} does
     * @param lifetimeMillis the pool's; 0 or less if it has none
     */
    public static Destination beside(
            Object identity, ConnectorDataSource login, List<String> initSql, long lifetimeMillis) {
        return new Destination(
                identity,
                () -> initialised(login.getConnection(), initSql),
                lifetimeMillis > 0 ? lifetimeMillis : Long.MAX_VALUE,
                false);
    }

    /**
     * Returns a login through a source. The driver's own plain source is only read for its settings, because by default its
     * logins can wait without end, and cannot be stopped.
     *
     * @param user null for the source's own credentials
     */
    public static ConnectorDataSource loginOf(DataSource source, @Nullable String user, @Nullable String password) {
        return () -> {
            if (isDriversOwn(source)) {
                try {
                    return ConnectorDataSource.direct(
                                    String.valueOf(read(source, "getUrl")),
                                    user == null ? read(source, "getUser") : user,
                                    user == null ? read(source, "getPassword") : password,
                                    new Properties())
                            .getConnection();
                } catch (ReflectiveOperationException e) {
                    // A native image without hints for it. The source itself will do.
                }
            }
            return user == null ? source.getConnection() : source.getConnection(user, password);
        };
    }

    /** Tells whether a connection goes back to its source at the end of each attempt. */
    boolean isBorrowed() {
        return lifetimeMillis == 0;
    }

    /** Tells whether a connection that was made for this destination will also do for another. */
    boolean isSameAs(Destination other) {
        return identity.equals(other.identity);
    }

    public static boolean isDriversOwn(DataSource source) {
        return source.getClass().getName().equals("org.postgresql.ds.PGSimpleDataSource");
    }

    private static @Nullable String read(DataSource source, String getter) throws ReflectiveOperationException {
        return (String) source.getClass().getMethod(getter).invoke(source);
    }

    private static Connection initialised(Connection connection, List<String> initSql) throws SQLException {
        try {
            for (String sql : initSql) {
                try (Statement statement = connection.createStatement()) {
                    statement.execute(sql);
                }
            }
            return connection;
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }
}
