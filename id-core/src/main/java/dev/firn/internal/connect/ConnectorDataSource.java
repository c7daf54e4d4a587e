package dev.firn.internal.connect;

import dev.firn.internal.settings.Checks;
import dev.firn.internal.settings.Setting;
import dev.firn.internal.settings.Settings;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A {@link DataSource} made of one method. */
@FunctionalInterface
public interface ConnectorDataSource extends DataSource {
    /**
     * Connects through the driver, with no pool. Properties that bound the login are added unless they are set.
     *
     * @param driverProperties in addition to those in the URL
     */
    static ConnectorDataSource direct(
            String url, @Nullable String username, @Nullable String password, Properties driverProperties) {
        return direct(null, url, username, password, driverProperties);
    }

    /**
     * The same, through a given driver.
     *
     * @param chosen null for the one that is registered for the URL
     */
    static ConnectorDataSource direct(
            @Nullable Driver chosen,
            String url,
            @Nullable String username,
            @Nullable String password,
            Properties driverProperties) {
        return () -> {
            Properties properties = new Properties();
            // A wrapper, as in jdbc:aws-wrapper:postgresql:, hands the properties on to the PostgreSQL driver.
            if (url.matches("(?s)jdbc:([\\w-]+:)*postgresql:.*")) {
                properties.setProperty("ApplicationName", "firn");
                if (LoginSockets.areVisibleToTheDriver()) {
                    properties.setProperty("socketFactory", LoginSockets.class.getName());
                }
            }
            // Wrappers disagree about the unit of socketTimeout, so only the driver itself is given one.
            boolean unwrapped = url.startsWith("jdbc:postgresql:");
            if (unwrapped) {
                // A silent host must soon make way for the next. A single one may be waking up, or overrun by logins.
                properties.setProperty("socketTimeout", url.split("\\?", 2)[0].contains(",") ? "3" : "60");
            }
            driverProperties.forEach((name, value) -> properties.setProperty(name.toString(), value.toString()));
            if (username != null) {
                properties.setProperty("user", username);
            }
            if (password != null) {
                properties.setProperty("password", password);
            }
            if (!unwrapped) {
                return connect(chosen, url, properties);
            }
            // The driver meets a login timeout by abandoning a thread and its socket. Its own DataSource spells out
            // every default in its URL, where it would override the bound.
            properties.remove("loginTimeout");
            return connect(
                    chosen, url.replaceAll("(?<=[?&])(loginTimeout=[^&]*|socketTimeout=0)(&|$)", ""), properties);
        };
    }

    private static Connection connect(@Nullable Driver chosen, String url, Properties properties) throws SQLException {
        if (chosen == null) {
            return DriverManager.getConnection(url, properties);
        }
        Connection connection = chosen.connect(url, properties);
        if (connection == null) {
            throw new SQLException(
                    "No suitable driver: " + chosen.getClass().getName() + " does not accept the URL", "08001");
        }
        return connection;
    }

    /** Returns the database that {@code firn.datasource.*} names, if it names one. */
    static Optional<DataSource> configured(Settings settings) {
        String url = settings.find(Setting.DATASOURCE_URL, String.class).orElse(null);
        String username =
                settings.find(Setting.DATASOURCE_USERNAME, String.class).orElse(null);
        String password = settings.verbatim(Setting.DATASOURCE_PASSWORD);
        if (url == null) {
            if (username != null || password != null) {
                throw Checks.refused(
                        "firn.datasource.url is not set, but its username or password is.",
                        "Set the URL too, or remove them.");
            }
            return Optional.empty();
        }
        // The driver would quote these shapes, password and all, in its log and its errors.
        if (!url.matches("jdbc:[^/?@]+(//[^/?@]*/[^/?@]*)?(\\?.*)?")) {
            throw Checks.refused(
                    "firn.datasource.url is no JDBC URL of PostgreSQL (it is not shown, as it may hold a password).",
                    "Use jdbc:postgresql://host:port/database, with firn.datasource.username and firn.datasource.password.");
        }
        Destination destination = Destination.beside(
                url, direct(url, username, password, new Properties()), List.of(), Destination.USUAL_LIFETIME_MILLIS);
        return Optional.<DataSource>of((Route) () -> destination);
    }

    @Override
    default Connection getConnection(String username, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException("The credentials are fixed.");
    }

    @Override
    default @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    default void setLogWriter(PrintWriter out) {}

    @Override
    default int getLoginTimeout() {
        return 0;
    }

    /** Ignored: through {@link DriverManager} it would change the timeout of every pool in the process. */
    @Override
    default void setLoginTimeout(int seconds) {}

    @Override
    default java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    default <T> T unwrap(Class<T> type) throws SQLException {
        throw new SQLException("Not a wrapper for " + type.getName());
    }

    @Override
    default boolean isWrapperFor(Class<?> type) {
        return false;
    }
}
