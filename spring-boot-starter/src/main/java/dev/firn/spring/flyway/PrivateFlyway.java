package dev.firn.spring.flyway;

import dev.firn.internal.Generators;
import dev.firn.internal.connect.ConnectorDataSource;
import java.io.Reader;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.ResourceProvider;
import org.flywaydb.core.api.resource.LoadableResource;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.springframework.util.ClassUtils;

/** Migrates the lease schema, with a history in that schema. It is no bean: one would switch off the application's Flyway. */
public final class PrivateFlyway {
    private static final int NETWORK_TIMEOUT_MILLIS = 60_000;

    private PrivateFlyway() {}

    public static void migrate(DataSource direct, String schema, Map<String, String> scripts) {
        ConnectorDataSource bounded = () -> {
            Connection connection = direct.getConnection();
            connection.setNetworkTimeout(Runnable::run, NETWORK_TIMEOUT_MILLIS);
            return connection;
        };
        // Flyway sets the session's search path, which a pooler would pass on to other clients. JDBC then migrates.
        if (ClassUtils.isPresent("org.postgresql.PGConnection", null) && isBehindPooler(bounded)) {
            return;
        }
        if (mightPublishNewHistory(bounded, schema)) {
            return;
        }
        Flyway.configure()
                .dataSource(bounded)
                .schemas(schema)
                .resourceProvider(new Scripts(scripts))
                .javaMigrationClassProvider(List::of)
                .skipDefaultCallbacks(true)
                // The tables may have been made over JDBC. Every script is safe to run again.
                .baselineOnMigrate(true)
                .baselineVersion("0")
                // The history may list superseded files, which are no longer offered.
                .ignoreMigrationPatterns("*:missing", "*:future")
                .load()
                .migrate();
    }

    /** A pooler makes up the process ID that it gives at login. */
    private static boolean isBehindPooler(DataSource source) {
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT pg_backend_pid()")) {
            return row.next()
                    && connection.isWrapperFor(PGConnection.class)
                    && connection.unwrap(PGConnection.class).getBackendPID() != row.getInt(1);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Flyway's own table could stall the subscribers of a publication, which have only the tables from Firn's files. */
    private static boolean mightPublishNewHistory(DataSource source, String schema) {
        String question =
                "SELECT EXISTS (SELECT FROM pg_publication) AND to_regclass('\"%s\".flyway_schema_history') IS NULL"
                        .formatted(schema);
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(question)) {
            return row.next() && row.getBoolean(1);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private record Scripts(Map<String, String> byName) implements ResourceProvider {
        @Override
        public @Nullable LoadableResource getResource(String name) {
            String sql = byName.get(name);
            return sql == null ? null : new Script(name, sql);
        }

        @Override
        public Collection<LoadableResource> getResources(String prefix, String[] suffixes) {
            return byName.entrySet().stream()
                    .filter(script ->
                            script.getKey().startsWith(prefix) && !Generators.isSupersededMigration(script.getKey()))
                    .<LoadableResource>map(script -> new Script(script.getKey(), script.getValue()))
                    .toList();
        }
    }

    private static final class Script extends LoadableResource {
        private final String name;
        private final String sql;

        Script(String name, String sql) {
            this.name = name;
            this.sql = sql;
        }

        @Override
        public Reader read() {
            return new StringReader(sql);
        }

        @Override
        public String getAbsolutePath() {
            return name;
        }

        @Override
        public String getAbsolutePathOnDisk() {
            return name;
        }

        @Override
        public String getFilename() {
            return name;
        }

        @Override
        public String getRelativePath() {
            return name;
        }
    }
}
