package dev.firn.pools;

import static dev.firn.pools.Leases.asAnotherOwner;
import static dev.firn.pools.Leases.awaitRenewalWith;
import static dev.firn.pools.Leases.awaitRenewals;
import static dev.firn.pools.Leases.generatorOf;
import static dev.firn.pools.Leases.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Firn;
import dev.firn.LeasedIdGenerator;
import dev.firn.pools.Pool.Kind;
import dev.firn.testdb.FaultProxy;
import dev.firn.testdb.PostgresServer;
import dev.firn.testdb.TestDatabase;
import java.net.URL;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;

/** What holds beside every kind of pool. The build runs it on HikariCP 5.1, 6 and 7, and without HikariCP. */
@Execution(ExecutionMode.CONCURRENT)
class PoolsTest {
    @AutoClose
    private static final PostgresServer SECOND_SERVER = PostgresServer.start();

    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    static Stream<Kind> kinds() {
        return Kind.chosen();
    }

    static Stream<Kind> pools() {
        return Kind.chosen().filter(Kind::pools);
    }

    private static ApplicationContextRunner on(DataSource source) {
        return Leases.starter().withBean(DataSource.class, () -> source, bean -> bean.setDestroyMethodName(""));
    }

    private static List<Connection> borrow(int count, Pool pool) throws SQLException {
        List<Connection> connections = new ArrayList<>();
        while (connections.size() < count) {
            connections.add(pool.source().getConnection());
        }
        return connections;
    }

    private static void giveBack(List<Connection> connections) throws SQLException {
        for (Connection connection : connections) {
            connection.close();
        }
    }

    private static void assertAsNew(Pool pool) throws SQLException {
        List<Connection> all = borrow(Pool.SIZE, pool);
        for (Connection connection : all) {
            assertThat(connection.getAutoCommit()).isFalse();
            assertThat(connection.getNetworkTimeout()).isZero();
            try (Statement statement = connection.createStatement();
                    var row = statement.executeQuery(
                            "SELECT current_setting('search_path') || current_setting('lock_timeout')")) {
                row.next();
                assertThat(row.getString(1)).isEqualTo("\"$user\", public0");
            }
            connection.rollback();
        }
        giveBack(all);
    }

    @Test
    @EnabledIfSystemProperty(named = "hikari", matches = ".+")
    void theBuildHasPutTheIntendedHikariOnTheClassPath() {
        URL found = getClass().getResource("/com/zaxxer/hikari/HikariDataSource.class");

        assertThat(found == null ? "HikariCP-none" : found.toString())
                .contains("HikariCP-" + System.getProperty("hikari"));
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void theLeaseLogsInAsThePoolDoesAndKeepsNoneOfItsConnections(Kind kind) {
        try (Pool pool = kind.open(database)) {
            on(new LazyConnectionDataSourceProxy(pool.source())).run(context -> {
                awaitRenewalWith(database, "current_setting('application_name')", Pool.MARK);

                patiently().until(() -> pool.lent().getAsInt() == (kind == Kind.UNKNOWN ? 1 : 0));
                assertThat(generatorOf(context).leases()).isNotEmpty();
            });
            assertThat(pool.lent().getAsInt()).isZero();
            assertThat(database.heldWorkers()).isZero();
        }
    }

    /** Supplies the password itself on a plain URL, as a driver for cloud tokens does. */
    public static final class TokenDriver extends org.postgresql.Driver {
        @Override
        public Connection connect(String url, Properties given) throws SQLException {
            Properties properties = (Properties) given.clone();
            properties.setProperty("password", "role-secret");
            return super.connect(url, properties);
        }
    }

    static Stream<Kind> poolsWithADriver() {
        return Kind.chosen().filter(List.of(Kind.HIKARI, Kind.TOMCAT, Kind.DBCP2)::contains);
    }

    @ParameterizedTest
    @MethodSource("poolsWithADriver")
    void theLeaseLogsInThroughThePoolsDriver(Kind kind) {
        String role = asAnotherOwner(database).user();
        try (Pool pool = kind.open(new TestDatabase(database.url(), role, "none"))) {
            new BeanWrapperImpl(pool.source()).setPropertyValue("driverClassName", TokenDriver.class.getName());

            on(pool.source())
                    .run(context -> assertThat(generatorOf(context).next()).isPositive());
        }
    }

    @ParameterizedTest
    @MethodSource("pools")
    void thePoolsInitialStatementRunsForTheLeaseToo(Kind kind) {
        String role = asAnotherOwner(database).user();
        try (Pool pool = kind.open(database, "SET ROLE " + role)) {
            on(pool.source()).run(context -> awaitRenewalWith(database, "current_user", role));
        }
    }

    @ParameterizedTest
    @MethodSource("pools")
    void anExhaustedPoolDoesNotStarveTheLease(Kind kind) {
        try (Pool pool = kind.open(database)) {
            on(pool.source()).run(context -> {
                List<Connection> all = borrow(kind == Kind.UNKNOWN ? Pool.SIZE - 1 : Pool.SIZE, pool);

                awaitRenewals(generatorOf(context), 4);
                giveBack(all);
            });
        }
    }

    @ParameterizedTest
    @MethodSource("pools")
    void theStarterAndItsFlywayLeaveThePoolsConnectionsAsTheyWere(Kind kind) throws SQLException {
        try (Pool pool = kind.open(database)) {
            on(pool.source())
                    .withPropertyValues("spring.flyway.enabled=true")
                    .run(context -> awaitRenewals(generatorOf(context), 1));

            assertThat(database.number("SELECT count(*) FROM firn_ids.flyway_schema_history"))
                    .isPositive();
            assertAsNew(pool);
        }
    }

    @ParameterizedTest
    @MethodSource("pools")
    void borrowedConnectionsGoBackAsTheyCameAlsoAfterAFailure(Kind kind) throws SQLException {
        try (Pool pool = kind.open(database);
                Connection other = database.dataSource().getConnection();
                Statement locker = other.createStatement()) {
            try (LeasedIdGenerator ids = Firn.builder(pool.source())
                    .leaseDuration(Duration.ofSeconds(3))
                    .start()) {
                patiently().until(() -> pool.lent().getAsInt() == 0);
                locker.execute("BEGIN; SELECT FROM firn_ids.worker_leases FOR UPDATE");
                patiently().until(() -> ids.status().renewalFailures() > 0);
                locker.execute("COMMIT");
                awaitRenewals(ids, 1);
            }

            assertAsNew(pool);
        }
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void theLeaseFollowsNewCredentials(Kind kind) {
        TestDatabase first = asAnotherOwner(database);
        TestDatabase second = asAnotherOwner(database);
        database.execute("ALTER ROLE " + second.user() + " PASSWORD 'rotated'");
        try (Pool pool = kind.open(first)) {
            on(pool.source()).run(context -> {
                awaitRenewalWith(database, "session_user", first.user());

                pool.credentials().accept(second.user(), "rotated");

                awaitRenewalWith(database, "session_user", second.user());
                assertThat(generatorOf(context).status().leasesLost()).isZero();
            });
        }
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void theLeaseFollowsAPoolThatIsReplacedBehindADelegate(Kind kind) {
        TestDatabase second = asAnotherOwner(database);
        try (Pool old = kind.open(database);
                Pool replacement = kind.open(second)) {
            DelegatingDataSource delegate = new DelegatingDataSource(old.source());
            on(delegate).run(context -> {
                delegate.setTargetDataSource(replacement.source());

                awaitRenewalWith(database, "session_user", second.user());
                assertThat(old.lent().getAsInt()).isZero();
            });
        }
    }

    /** The unknown kind goes wherever its pool's connections go, and those have a long life here. */
    static Stream<Kind> known() {
        return Kind.chosen().filter(kind -> kind != Kind.UNKNOWN);
    }

    @ParameterizedTest
    @MethodSource("known")
    void theLeaseFollowsAHostNameThatMovesWhileTheOldServerKeepsItsSessions(Kind kind) throws Exception {
        SECOND_SERVER.database().execute("CREATE DATABASE " + database.name());
        TestDatabase moved = SECOND_SERVER.database().named(database.name());
        moved.execute("CREATE TABLE restored ()");
        try (FaultProxy name = new FaultProxy(database.address());
                Pool pool = kind.open(database.via(name.port()))) {
            on(pool.source()).run(context -> {
                awaitRenewals(generatorOf(context), 1);

                name.redirect(moved.address());

                patiently().ignoreExceptions().until(() -> moved.heldWorkers() == 1);
            });
        }
    }
}
