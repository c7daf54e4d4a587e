package dev.firn.spring.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.Credentials;
import dev.firn.IdGenerator;
import dev.firn.LeasedIdGenerator;
import dev.firn.internal.connect.ConnectorDataSource;
import dev.firn.spring.Apps;
import dev.firn.spring.FirnDataSource;
import dev.firn.spring.jpa.HibernateHandOver;
import dev.firn.testdb.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

class LeaseDatabaseTest {
    @AutoClose
    private final Apps apps = new Apps();

    @AutoClose
    private final TestDatabase other = TestDatabase.create();

    private ApplicationContextRunner twoDataSources() {
        return Apps.bare()
                .withBean("orders", DataSource.class, apps.database::dataSource)
                .withBean("reports", DataSource.class, other::dataSource);
    }

    @Test
    void anAmbiguousDataSourceNamesTheSetting() {
        twoDataSources()
                .run(context -> assertThat(Apps.analysisOf(context.getStartupFailure()))
                        .contains("several DataSource beans (orders, reports)", "| Set firn.datasource.url"));
    }

    static class Marked {
        @Bean
        @FirnDataSource
        DataSource leases(TestDatabase database) {
            return database.dataSource();
        }
    }

    @Test
    void theSettingOrTheQualifierChooses() {
        twoDataSources()
                .withPropertyValues(Apps.asLeaseDatabase(other))
                .run(context -> assertThat(other.heldWorkers()).isOne());
        Apps.bare()
                .withBean(DataSource.class, apps.database::dataSource, bean -> bean.setPrimary(true))
                .withBean(TestDatabase.class, () -> other, bean -> bean.setDestroyMethodName(""))
                .withUserConfiguration(Marked.class)
                .run(context -> assertThat(other.heldWorkers()).isOne());

        assertThat(apps.database.text("SELECT to_regnamespace('firn_ids')")).isEqualTo("null");
    }

    @Test
    void aRoutingDataSourceIsRefusedEvenBehindAProxy() {
        AbstractRoutingDataSource routing = new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
                return "first";
            }
        };
        routing.setTargetDataSources(Map.of("first", apps.database.dataSource(), "second", other.dataSource()));
        routing.afterPropertiesSet();

        Apps.bare()
                .withBean(DataSource.class, () -> new LazyConnectionDataSourceProxy(routing))
                .run(context -> assertThat(Apps.analysisOf(context.getStartupFailure()))
                        .contains("routes between databases", "firn.datasource.url"));
    }

    @Test
    @Tag("long")
    void tenantsWithTheirOwnSearchPathShareOneLeaseTable() {
        apps.database.execute("CREATE SCHEMA a; CREATE SCHEMA b");

        Apps.save(apps.shop("spring.datasource.hikari.connection-init-sql=SET search_path = a"));
        Apps.save(apps.shop("spring.datasource.hikari.schema=b"));

        assertThat(
                        apps.database.rows(
                                "SELECT schemaname || '.' || tablename FROM pg_tables WHERE tablename IN ('item', 'worker_leases')"))
                .containsExactlyInAnyOrder("a.item", "b.item", "firn_ids.worker_leases");
        assertThat(apps.database.heldWorkers()).isEqualTo(2);
    }

    @Test
    @Tag("long")
    void anExhaustedApplicationPoolDoesNotStarveTheLease() throws SQLException {
        ApplicationContext context =
                apps.shop("spring.datasource.hikari.maximum-pool-size=1", "firn.lease-duration=2s");
        LeasedIdGenerator ids = (LeasedIdGenerator) context.getBean(IdGenerator.class);

        try (Connection only = context.getBean(DataSource.class).getConnection()) {
            long before = ids.status().renewals() - ids.status().renewalFailures();
            await().until(() -> ids.status().renewals() - ids.status().renewalFailures() >= before + 2);
        }
        assertThat(DriverManager.getLoginTimeout())
                .as("the application pool's, left alone")
                .isEqualTo(30);
    }

    @Test
    void credentialsThatThePoolSuppliesForEachConnectionAreUsed() {
        HikariDataSource pool = new HikariDataSource() {
            @Override
            public Credentials getCredentials() {
                return Credentials.of(apps.database.user(), apps.database.password());
            }
        };
        pool.setJdbcUrl(apps.database.url());
        pool.setUsername("stale");

        Apps.bare()
                .withBean(DataSource.class, () -> pool)
                .run(context ->
                        assertThat(context.getBean(IdGenerator.class).next()).isPositive());
    }

    @Test
    @Tag("long")
    void aDatabaseThatIsSlowToConnectToStillGivesALease() {
        ConnectorDataSource slow = () -> {
            new CompletableFuture<>()
                    .completeOnTimeout(true, 1600, TimeUnit.MILLISECONDS)
                    .join();
            return apps.database.dataSource().getConnection();
        };

        Apps.bare()
                .withPropertyValues("spring.flyway.enabled=false")
                .withBean(DataSource.class, () -> slow)
                .run(context ->
                        assertThat(context.getBean(IdGenerator.class).next()).isPositive());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://app:hunter2@127.0.0.1:1/db",
                "postgresql://app:hunter2/x@127.0.0.1/db",
                "jdbc:postgresql://127.0.0.1:1?password=hunter2",
                "jdbc:postgresql://127.0.0.1:1/db/?password=hunter2"
            })
    void aUrlThatTheDriverWouldQuoteIsRefusedUnseen(String url) {
        Apps.bare().withPropertyValues("firn.datasource.url=" + url).run(context -> {
            assertThat(Apps.analysisOf(context.getStartupFailure())).contains("firn.datasource.url is no JDBC URL");
            assertThat(org.assertj.core.util.Throwables.getStackTrace(context.getStartupFailure()))
                    .doesNotContain("hunter2");
        });
    }

    @Test
    void worksWithNoneOfTheOptionalLibraries() {
        Apps.bare()
                .withClassLoader(new FilteredClassLoader("org.hibernate", "org.flywaydb", "org.springframework.orm"))
                .withPropertyValues(Apps.asLeaseDatabase(other))
                .run(context -> {
                    assertThat(context).doesNotHaveBean(HibernateHandOver.class);
                    assertThat(context.getBean(IdGenerator.class).next()).isPositive();
                });
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void wrongCredentialsAreReportedWithoutThePassword(CapturedOutput output) {
        assertThatThrownBy(() -> apps.shop(
                        "firn.datasource.url=" + other.url(),
                        "firn.datasource.username=" + other.asNewRole().user(),
                        "firn.datasource.password=hunter2",
                        "logging.level.com.zaxxer=debug",
                        "logging.level.dev.firn.spring=debug"))
                .hasRootCauseInstanceOf(SQLException.class);

        assertThat(output)
                .contains(
                        "APPLICATION FAILED TO START",
                        "The lease database rejected the login",
                        "Correct the user name or password")
                .doesNotContain("hunter2");
    }
}
