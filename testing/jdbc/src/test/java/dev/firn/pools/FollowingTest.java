package dev.firn.pools;

import static dev.firn.pools.Leases.asAnotherOwner;
import static dev.firn.pools.Leases.awaitRenewalWith;
import static dev.firn.pools.Leases.awaitRenewals;
import static dev.firn.pools.Leases.generatorOf;
import static dev.firn.pools.Leases.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Firn;
import dev.firn.LeasedIdGenerator;
import dev.firn.NoFreeWorkerException;
import dev.firn.pools.Pool.Kind;
import dev.firn.spring.FirnDataSource;
import dev.firn.testdb.FaultProxy;
import dev.firn.testdb.PostgresServer;
import dev.firn.testdb.TestDatabase;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cloud.autoconfigure.RefreshAutoConfiguration;
import org.springframework.cloud.context.config.annotation.RefreshScope;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.UserCredentialsDataSourceAdapter;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** The ways in which a running application comes to connect elsewhere, or can no longer log in. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("long")
class FollowingTest {
    private static final String LAPSED = "SELECT expires_at < now() FROM firn_ids.worker_leases";

    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    private final AtomicReference<TestDatabase> configured = new AtomicReference<>(database);

    record Choice(Kind kind, AtomicReference<TestDatabase> configured) {}

    private ApplicationContextRunner with(Class<?> configuration, Kind kind) {
        return Leases.starter()
                .withBean(Choice.class, () -> new Choice(kind, configured))
                .withUserConfiguration(configuration);
    }

    private static ApplicationContextRunner on(Pool pool) {
        return Leases.starter().withBean("main", DataSource.class, pool::source);
    }

    static class Refreshed {
        @Bean
        @RefreshScope
        DataSource refreshed(Choice choice) {
            return choice.kind().open(choice.configured().get()).source();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"HIKARI", "TOMCAT", "DBCP2"})
    void aPoolInSpringCloudsRefreshScope(Kind kind) {
        TestDatabase second = asAnotherOwner(database);
        with(Refreshed.class, kind)
                .withConfiguration(AutoConfigurations.of(RefreshAutoConfiguration.class))
                .run(context -> {
                    configured.set(second);
                    context.getBean(org.springframework.cloud.context.scope.refresh.RefreshScope.class)
                            .refreshAll();

                    awaitRenewalWith(database, "session_user", second.user());
                    assertThat(generatorOf(context).status().leasesLost()).isZero();
                });

        assertThat(database.heldWorkers()).isZero();
    }

    static class Switched {
        @Bean
        @FirnDataSource
        AbstractRoutingDataSource switched(Choice choice, Map<String, Pool> pools) {
            AbstractRoutingDataSource routing = new AbstractRoutingDataSource() {
                @Override
                protected Object determineCurrentLookupKey() {
                    return choice.configured().get().user();
                }
            };
            Map<Object, Object> targets = new HashMap<>();
            pools.forEach((user, pool) -> targets.put(user, pool.source()));
            routing.setTargetDataSources(targets);
            return routing;
        }
    }

    @Test
    void aRoutingDataSourceThatIsMarked() {
        TestDatabase second = asAnotherOwner(database);
        with(Switched.class, Kind.HIKARI)
                .withBean(database.user(), Pool.class, () -> Kind.HIKARI.open(database))
                .withBean(second.user(), Pool.class, () -> Kind.HIKARI.open(second))
                .run(context -> {
                    awaitRenewalWith(database, "session_user", database.user());
                    configured.set(second);

                    awaitRenewalWith(database, "session_user", second.user());
                });
    }

    @Test
    void aBeanThatIsRegisteredAnew() {
        TestDatabase second = asAnotherOwner(database);
        try (Pool replacement = Kind.HIKARI.open(second)) {
            on(Kind.HIKARI.open(database)).run(context -> {
                var beans = (DefaultListableBeanFactory) context.getBeanFactory();
                beans.destroySingleton("main");
                beans.registerSingleton("main", replacement.source());

                awaitRenewalWith(database, "session_user", second.user());
            });
        }
    }

    @Test
    void credentialsThatAWrapperSupplies() {
        TestDatabase second = asAnotherOwner(database);
        try (Pool pool = Kind.TOMCAT.open(database)) {
            ((org.apache.tomcat.jdbc.pool.DataSource) pool.source()).setAlternateUsernameAllowed(true);
            UserCredentialsDataSourceAdapter adapter = new UserCredentialsDataSourceAdapter();
            adapter.setTargetDataSource(pool.source());
            adapter.setUsername(second.user());
            adapter.setPassword(second.password());

            Leases.starter()
                    .withBean(DataSource.class, () -> adapter)
                    .run(context -> awaitRenewalWith(database, "session_user", second.user()));
        }
    }

    @Test
    void whileNoLoginSucceedsTheLeaseServesOnItsOldConnectionAsThePoolDoes() {
        TestDatabase role = asAnotherOwner(database);
        on(Kind.HIKARI.open(role)).run(context -> {
            database.execute("ALTER ROLE " + role.user() + " PASSWORD 'changed'");

            awaitRenewalWith(
                    database,
                    "now() - backend_start > '6 s' FROM pg_stat_activity WHERE pid = pg_backend_pid()",
                    "true");
        });
    }

    @Test
    void butNoLongerThanThePoolsOwnConnectionsLive() {
        TestDatabase role = asAnotherOwner(database);
        Pool pool = Kind.TOMCAT.open(role);
        ((org.apache.tomcat.jdbc.pool.DataSource) pool.source()).setMaxAge(2_000);
        on(pool).run(context -> {
            database.execute("ALTER ROLE " + role.user() + " PASSWORD 'changed'");

            patiently()
                    .until(() ->
                            generatorOf(context).status().refusal().orElse("").contains("rejected the login"));
        });
    }

    @Test
    void aKeptConnectionThatTheServerEndsCostsNoRenewal() {
        on(Kind.HIKARI.open(database))
                .withPropertyValues("firn.lease-duration=30s", "firn.renewal-period=2s")
                .run(context -> {
                    awaitRenewals(generatorOf(context), 1);
                    assertThat(database.rows(
                                    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND application_name = '"
                                            + Pool.MARK + "'"))
                            .containsExactly("t");

                    awaitRenewals(generatorOf(context), 1);
                    assertThat(generatorOf(context).status().renewalFailures()).isZero();
                });
    }

    /** An application that renewed on the old server would let its lease on the copy lapse, and share its worker. */
    @Test
    void aMoveToACopyGoesThroughTheGuardAndKeepsTheWorkerFromNewcomers() throws Exception {
        try (PostgresServer old = PostgresServer.start();
                PostgresServer copy = old.startStandby(old.database().address());
                FaultProxy name = new FaultProxy(old.database().address())) {
            on(Kind.HIKARI.open(old.database().via(name.port())))
                    .withPropertyValues("firn.worker-range=0-0")
                    .run(context -> {
                        LeasedIdGenerator ids = generatorOf(context);
                        patiently()
                                .ignoreExceptions()
                                .until(() -> copy.database().heldWorkers() == 1);
                        copy.database().execute("SELECT pg_promote()");

                        name.redirect(copy.database().address());

                        patiently().until(() -> old.database().text(LAPSED).equals("t"));
                        awaitRenewals(ids, 1);
                        assertThat(copy.database().number("SELECT not_before_ms FROM firn_ids.layout"))
                                .isPositive();
                        patiently().ignoreExceptions().until(() -> ids.next() > 0);
                        assertThatThrownBy(Firn.builder(copy.database().dataSource())
                                        .workerRange(0, 0)
                                        .quarantine(Duration.ZERO)
                                        .startTimeout(Duration.ZERO)::start)
                                .isInstanceOf(NoFreeWorkerException.class);
                    });
        }
    }
}
