package dev.firn.hibernate;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static dev.firn.hibernate.Factories.persist;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.firn.DecodedId;
import dev.firn.Firn;
import dev.firn.IdLayout;
import dev.firn.LeasedIdGenerator;
import dev.firn.testdb.StaticState;
import dev.firn.testdb.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PlainHibernateTest {
    @AutoClose
    private final Factories factories = new Factories();

    @Entity(name = "Thing")
    static class Thing {
        @Id
        @SnowflakeId
        Long id;
    }

    @Entity(name = "Other")
    static class Other {
        @Id
        Long id;
    }

    @Test
    void theLeaseFollowsTheSettingsAndEndsWithTheFactory() {
        SessionFactory factory = factories
                .with("firn.layout", " Twitter ")
                .with("FIRN.datacenter", "\"3\"")
                .with("firn.workerRange", "5-5")
                .build(Thing.class);

        assertThat(IdLayout.TWITTER.decode(persist(factory, new Thing()).id))
                .extracting(DecodedId::datacenterId, DecodedId::workerId)
                .containsExactly(3, 5);
        assertThat(factories.database.heldWorkers()).isOne();
        factory.close();
        assertThat(factories.database.heldWorkers()).isZero();
    }

    @Test
    void theLeaseIsRenewedAfterHibernatesConnectionsAreKilled() {
        factories.with("firn.lease-duration", "1s").build(Thing.class);
        factories.database.execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()");
        String killed = factories.database.text("SELECT now()");

        await().until(() ->
                factories.database.number("SELECT count(*) FROM firn_ids.worker_leases WHERE expires_at > timestamptz '"
                                + killed + "' + interval '1 s'")
                        == 1);
    }

    @Test
    void aFactoryWithNoConnectionsIsBuiltWithoutALease() {
        factories.settings.clear();
        factories
                .with("hibernate.dialect", "org.hibernate.dialect.PostgreSQLDialect")
                .with("hibernate.boot.allow_jdbc_metadata_access", "false");

        assertThat(factories.build(PersistingTest.Plain.class).getMetamodel().getEntities())
                .hasSize(1);
    }

    @Test
    void aFactoryWithNoSnowflakeTakesNoLease() {
        factories.build(Other.class);

        assertThat(factories.database.text("SELECT to_regnamespace('firn_ids')"))
                .isEqualTo("null");
    }

    @Test
    void leasesCanLiveInAnotherDatabaseWhosePasswordHibernateDoesNotPublish() {
        try (TestDatabase shared = TestDatabase.create();
                SessionFactory factory = factories
                        .with("firn.datasource.url", shared.url())
                        .with("firn.datasource.username", shared.user())
                        .with("firn.datasource.password", shared.password())
                        .build(Thing.class)) {
            assertThat(shared.heldWorkers()).isOne();
            assertThat(factory.getProperties()).containsEntry("firn.datasource.password", "****");
        }
    }

    @Test
    void aSuppliedGeneratorIsUsedAndLeftOpen() {
        try (LeasedIdGenerator ids =
                Firn.builder(factories.database.dataSource()).start()) {
            try (SessionFactory factory =
                    factories.with("firn.id-generator", ids).build(Thing.class)) {
                persist(factory, new Thing());
            }
            assertThat(ids.status().idsIssued()).isOne();
            assertThat(ids.next()).isPositive();
        }
    }

    @Test
    void aMisspeltSettingStopsTheStart() {
        assertThat(factories.with("firn.datacentre", "1").refusalOf(Thing.class))
                .contains("firn.datacentre is not a setting of Firn. Did you mean firn.datacenter?");
    }

    @Test
    void theModuleKnowsNothingOfSpringAndHasNoCycleOrStaticState() {
        JavaClasses module = new ClassFileImporter()
                .importUrl(
                        SnowflakeId.class.getProtectionDomain().getCodeSource().getLocation());

        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.springframework..",
                        "dev.firn.spring..",
                        "dev.firn.internal.store..",
                        "dev.firn.internal.lease",
                        "dev.firn.internal.mint")
                .check(module);
        slices().matching("dev.firn.(**)").should().beFreeOfCycles().check(module);
        assertThat(StaticState.in(module.stream().map(JavaClass::reflect))).isEmpty();
    }
}
