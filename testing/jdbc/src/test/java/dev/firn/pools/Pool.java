package dev.firn.pools;

import com.zaxxer.hikari.HikariDataSource;
import dev.firn.internal.connect.ConnectorDataSource;
import dev.firn.testdb.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.function.BiConsumer;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;
import org.postgresql.ds.PGSimpleDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/**
 * An application's source of up to {@link #SIZE} connections, with auto-commit off where it has a say.
 *
 * @param lent how many connections are out, or always 0 where there is no pool
 * @param credentials changes user and password, in the way that this kind has for a running application
 */
record Pool(DataSource source, IntSupplier lent, BiConsumer<String, String> credentials, AutoCloseable end)
        implements AutoCloseable {
    static final int SIZE = 3;
    /** Every kind passes it to the driver as a property. */
    static final String MARK = "marked";

    enum Kind {
        HIKARI,
        /** With a {@code jdbcUrl} too, which Hikari then ignores. */
        HIKARI_BY_CLASS_NAME,
        HIKARI_AROUND_A_SOURCE,
        TOMCAT,
        DBCP2,
        PLAIN,
        PLAIN_OF_SPRING,
        /** A pool behind a wrapper that reveals nothing. */
        UNKNOWN;

        /** Returns those that the build has chosen for this class path. */
        static Stream<Kind> chosen() {
            return Stream.of(values()).filter(kind -> kind.name().matches(System.getProperty("pools", ".*")));
        }

        boolean pools() {
            return this != PLAIN && this != PLAIN_OF_SPRING;
        }

        Pool open(TestDatabase database) {
            return open(database, "SELECT 1");
        }

        Pool open(TestDatabase database, String initSql) {
            return switch (this) {
                case HIKARI, HIKARI_BY_CLASS_NAME, HIKARI_AROUND_A_SOURCE, UNKNOWN ->
                    Hikari.open(this, database, initSql);
                case TOMCAT -> tomcat(database, initSql);
                case DBCP2 -> dbcp(database, initSql);
                case PLAIN -> plain(database);
                case PLAIN_OF_SPRING -> springs(database);
            };
        }
    }

    /** Apart, because some runs have no HikariCP. */
    private static final class Hikari {
        static Pool open(Kind kind, TestDatabase database, String initSql) {
            HikariDataSource pool = new HikariDataSource();
            pool.setJdbcUrl(database.url());
            pool.addDataSourceProperty("ApplicationName", MARK);
            if (kind == Kind.HIKARI_BY_CLASS_NAME) {
                pool.setJdbcUrl(database.named("ignored").url());
                pool.setDataSourceClassName(PGSimpleDataSource.class.getName());
                pool.getDataSourceProperties().clear();
                pool.addDataSourceProperty("url", database.url() + "?ApplicationName=" + MARK);
            } else if (kind == Kind.HIKARI_AROUND_A_SOURCE) {
                pool.setDataSource(plain(database).source());
            }
            pool.setUsername(database.user());
            pool.setPassword(database.password());
            pool.setMaximumPoolSize(SIZE);
            pool.setMinimumIdle(0);
            pool.setAutoCommit(false);
            pool.setConnectionInitSql(initSql);
            pool.setIsolateInternalQueries(true);
            return new Pool(
                    kind == Kind.UNKNOWN ? (ConnectorDataSource) pool::getConnection : pool,
                    () -> pool.getHikariPoolMXBean() == null
                            ? 0
                            : pool.getHikariPoolMXBean().getActiveConnections(),
                    (user, password) -> {
                        pool.setUsername(user);
                        pool.setPassword(password);
                        evict(pool);
                    },
                    pool);
        }

        private static void evict(HikariDataSource pool) {
            if (pool.getHikariPoolMXBean() != null) {
                pool.getHikariPoolMXBean().softEvictConnections();
            }
        }
    }

    private static Pool tomcat(TestDatabase database, String initSql) {
        var pool = new org.apache.tomcat.jdbc.pool.DataSource();
        pool.setDriverClassName("org.postgresql.Driver");
        pool.setUrl(database.url());
        pool.setUsername(database.user());
        pool.setPassword(database.password());
        pool.setConnectionProperties("ApplicationName=" + MARK);
        pool.setInitialSize(0);
        pool.setMinIdle(0);
        pool.setMaxIdle(SIZE);
        pool.setMaxActive(SIZE);
        pool.setDefaultAutoCommit(false);
        pool.setInitSQL(initSql + "; COMMIT");
        return new Pool(
                pool,
                pool::getActive,
                (user, password) -> {
                    pool.setUsername(user);
                    pool.setPassword(password);
                },
                pool::close);
    }

    private static Pool dbcp(TestDatabase database, String initSql) {
        BasicDataSource pool = new BasicDataSource();
        pool.setUrl(database.url());
        pool.setUsername(database.user());
        pool.setPassword(database.password());
        pool.addConnectionProperty("ApplicationName", MARK);
        pool.setMaxTotal(SIZE);
        pool.setMaxWait(Duration.ofSeconds(30));
        pool.setDefaultAutoCommit(false);
        pool.setConnectionInitSqls(List.of(initSql));
        return new Pool(
                pool,
                pool::getNumActive,
                (user, password) -> {
                    pool.setUsername(user);
                    pool.setPassword(password);
                },
                pool);
    }

    private static Pool plain(TestDatabase database) {
        PGSimpleDataSource source = (PGSimpleDataSource) database.dataSource();
        source.setApplicationName(MARK);
        return new Pool(
                source,
                () -> 0,
                (user, password) -> {
                    source.setUser(user);
                    source.setPassword(password);
                },
                () -> {});
    }

    private static Pool springs(TestDatabase database) {
        var source = new DriverManagerDataSource(database.url(), database.user(), database.password());
        Properties properties = new Properties();
        properties.setProperty("ApplicationName", MARK);
        source.setConnectionProperties(properties);
        return new Pool(
                source,
                () -> 0,
                (user, password) -> {
                    source.setUsername(user);
                    source.setPassword(password);
                },
                () -> {});
    }

    @Override
    public void close() {
        try {
            end.close();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
