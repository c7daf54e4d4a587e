package dev.firn.spring.jpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.firn.IdGenerator;
import dev.firn.apps.shop.Boot;
import dev.firn.apps.shop.Item;
import dev.firn.apps.shop.Legacy;
import dev.firn.spring.Apps;
import dev.firn.testdb.TestDatabase;
import jakarta.persistence.EntityManagerFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;

/** A context has one generator, however a persistence unit is built. The leases are in a database of their own. */
@Tag("long")
class HandBuiltUnitsTest {
    @AutoClose
    private final TestDatabase application = TestDatabase.create();

    @AutoClose
    private final TestDatabase leases = TestDatabase.create();

    private final DataSource source = application.dataSource();

    private ApplicationContextRunner runner() {
        return Apps.bare()
                .withPropertyValues(Apps.asLeaseDatabase(leases))
                .withPropertyValues("firn.worker-range=5-5", "spring.flyway.enabled=false")
                .withBean(DataSource.class, () -> source);
    }

    private static LocalContainerEntityManagerFactoryBean factoryBean(DataSource source, Map<String, ?> settings) {
        LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
        factory.setDataSource(source);
        factory.setPackagesToScan(Item.class.getPackageName());
        factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        factory.setJpaPropertyMap(new HashMap<>(settings));
        factory.getJpaPropertyMap().put("hibernate.hbm2ddl.auto", "update");
        return factory;
    }

    private static EntityManagerFactory built(LocalContainerEntityManagerFactoryBean factory) {
        factory.afterPropertiesSet();
        return factory.getObject();
    }

    private static EntityManagerFactory inTheBackground(DataSource source) {
        LocalContainerEntityManagerFactoryBean factory = factoryBean(source, Map.of());
        factory.setBootstrapExecutor(new SimpleAsyncTaskExecutor());
        return built(factory);
    }

    private static EntityManagerFactory nativeFactoryBean(DataSource source) {
        Boot.SessionFactoryBean factory = new Boot.SessionFactoryBean();
        factory.setDataSource(source);
        factory.setAnnotatedClasses(Item.class, Legacy.class);
        factory.getHibernateProperties().put("hibernate.hbm2ddl.auto", "update");
        try {
            factory.afterPropertiesSet();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return factory.getObject();
    }

    private static EntityManagerFactory hibernateAlone(DataSource source) {
        return hibernateAlone(source, Map.of(), Item.class, Legacy.class);
    }

    private static EntityManagerFactory hibernateAlone(DataSource source, Map<String, ?> settings, Class<?>... types) {
        Configuration configuration = new Configuration();
        Stream.of(types).forEach(configuration::addAnnotatedClass);
        configuration.getProperties().putAll(settings);
        configuration.getProperties().put("hibernate.connection.datasource", source);
        return configuration.setProperty("hibernate.hbm2ddl.auto", "update").buildSessionFactory();
    }

    static Stream<Named<Function<DataSource, EntityManagerFactory>>> ways() {
        return Stream.of(
                Named.of("afterPropertiesSet and getObject", source -> built(factoryBean(source, Map.of()))),
                Named.of("in the background", HandBuiltUnitsTest::inTheBackground),
                Named.of("a native factory bean", HandBuiltUnitsTest::nativeFactoryBean),
                Named.of("Hibernate alone", HandBuiltUnitsTest::hibernateAlone));
    }

    private void assertSavesWithTheContextsGenerator(EntityManagerFactory factory, IdGenerator ids) {
        Item item = new Item();
        factory.unwrap(SessionFactory.class).inTransaction(session -> session.persist(item));

        assertThat(ids.layout().decode(item.id).workerId()).isEqualTo(5);
        assertThat(leases.heldWorkers()).isOne();
        assertThat(application.text("SELECT to_regnamespace('firn_ids')")).isEqualTo("null");
    }

    @ParameterizedTest
    @MethodSource("ways")
    void aBeanThatIsBuiltByHandGetsTheGeneratorAndTheSwitches(Function<DataSource, EntityManagerFactory> way) {
        runner().withPropertyValues("firn.replace-auto=true")
                .withBean(EntityManagerFactory.class, () -> way.apply(source))
                .run(context -> {
                    assertSavesWithTheContextsGenerator(
                            context.getBean(EntityManagerFactory.class), context.getBean(IdGenerator.class));
                    assertThat(application.rows("SELECT sequencename FROM pg_sequences WHERE schemaname = 'public'"))
                            .isEmpty();
                });
    }

    record Holder(EntityManagerFactory factory) implements AutoCloseable {
        @Override
        public void close() {
            factory.unwrap(SessionFactory.class).inTransaction(session -> session.persist(new Item()));
            factory.close();
        }
    }

    @Test
    void aUnitInsideAnotherBeanOnASourceOfItsOwnGetsItUntilThatBeanIsDestroyed() {
        runner().withBean(Holder.class, () -> new Holder(hibernateAlone(application.dataSource())))
                .run(context -> assertSavesWithTheContextsGenerator(
                        context.getBean(Holder.class).factory(), context.getBean(IdGenerator.class)));

        assertThat(application.number("SELECT count(*) FROM item")).isEqualTo(2);
    }

    @Test
    void aUnitThatIsBuiltLaterOnTheContextsDataSourceGetsIt() {
        runner().run(context -> {
            try (EntityManagerFactory late = hibernateAlone(source)) {
                assertSavesWithTheContextsGenerator(late, context.getBean(IdGenerator.class));
            }
        });
    }

    @ParameterizedTest
    @MethodSource("ways")
    void aTenantsUnitThatIsBuiltLaterOnAPoolThatIsNoBeanGetsIt(Function<DataSource, EntityManagerFactory> way) {
        runner().run(context -> {
            try (EntityManagerFactory tenant = way.apply(application.dataSource())) {
                assertSavesWithTheContextsGenerator(tenant, context.getBean(IdGenerator.class));
            }
        });
    }

    @Test
    void aUnitThatABeanHasAnotherThreadBuildGetsIt() {
        runner().withBean(
                        Holder.class,
                        () -> new Holder(CompletableFuture.supplyAsync(
                                        () -> hibernateAlone(application.dataSource()), new SimpleAsyncTaskExecutor())
                                .orTimeout(1, TimeUnit.MINUTES)
                                .join()))
                .run(context -> assertSavesWithTheContextsGenerator(
                        context.getBean(Holder.class).factory(), context.getBean(IdGenerator.class)));
    }

    @Test
    void aChildContextThatSharesItsParentsGeneratorCausesNoDoubt() {
        runner().run(parent -> Apps.bare().withParent(parent).run(child -> {
            try (EntityManagerFactory tenant = hibernateAlone(application.dataSource())) {
                assertSavesWithTheContextsGenerator(tenant, child.getBean(IdGenerator.class));
            }
        }));
    }

    @Test
    void betweenTwoGeneratorsAUnitThatNeedsIdsIsRefusedUntilItIsPassedOne() {
        runner().run(context -> Apps.bare()
                .withPropertyValues("firn.unsafe-fixed-worker=9")
                .run(other -> {
                    DataSource pool = application.dataSource();
                    IdGenerator ids = context.getBean(IdGenerator.class);

                    assertThat(Apps.analysisOf(catchThrowable(() -> hibernateAlone(pool))))
                            .contains("2 Spring contexts", "| Put the IdGenerator bean", "firn.id-generator");
                    hibernateAlone(pool, Map.of(), Legacy.class).close();
                    try (EntityManagerFactory passed =
                            hibernateAlone(pool, Map.of("firn.id-generator", ids), Item.class)) {
                        assertSavesWithTheContextsGenerator(passed, ids);
                    }
                }));
    }

    @Test
    void aUnitThatOnlySharesTheJvmMayNameItsOwnWorkerButNoOtherSetting() {
        runner().run(context -> {
            DataSource pool = application.dataSource();
            Item item = new Item();
            try (EntityManagerFactory apart =
                    hibernateAlone(pool, Map.of("firn.unsafe-fixed-worker", "9"), Item.class)) {
                apart.unwrap(SessionFactory.class).inTransaction(session -> session.persist(item));
            }

            assertThat(context.getBean(IdGenerator.class)
                            .layout()
                            .decode(item.id)
                            .workerId())
                    .isEqualTo(9);
            assertThat(Apps.analysisOf(
                            catchThrowable(() -> hibernateAlone(pool, Map.of("firn.workers", "2"), Item.class))))
                    .contains("firn.workers is set among the JPA properties");
        });
    }

    static class Catalog {
        EntityManagerFactory factory;

        @Bean
        DataSource lookedUp(TestDatabase database) {
            factory = hibernateAlone(database.dataSource());
            return database.dataSource();
        }
    }

    @Test
    void aUnitThatTheDataSourceItselfNeedsIsNoCycle() {
        Apps.bare()
                .withPropertyValues("firn.worker-range=5-5", "spring.flyway.enabled=false")
                .withBean(TestDatabase.class, () -> leases, bean -> bean.setDestroyMethodName(""))
                .withUserConfiguration(Catalog.class)
                .run(context -> {
                    try (EntityManagerFactory catalog = context.getBean(Catalog.class).factory) {
                        assertSavesWithTheContextsGenerator(catalog, context.getBean(IdGenerator.class));
                    }
                });
    }

    @Test
    void aUnitThatWasBuiltBeforeTheContextStopsTheStart() {
        try (EntityManagerFactory early = hibernateAlone(application.dataSource())) {
            runner().withBean("early", EntityManagerFactory.class, () -> early, bean -> bean.setDestroyMethodName(""))
                    .run(context -> assertThat(Apps.analysisOf(context.getStartupFailure()))
                            .contains(
                                    "bean 'early'",
                                    "second generator",
                                    "| Put the IdGenerator bean",
                                    "firn.id-generator"));
        }
    }

    static class Passed {
        @Bean
        LocalContainerEntityManagerFactoryBean passed(DataSource source, IdGenerator ids) {
            return factoryBean(source, Map.of("firn.id-generator", ids));
        }
    }

    @Test
    void theGeneratorMayBePassedButNoOtherSetting() {
        runner().withUserConfiguration(Passed.class)
                .run(context -> assertSavesWithTheContextsGenerator(
                        context.getBean(EntityManagerFactory.class), context.getBean(IdGenerator.class)));

        runner().withBean(EntityManagerFactory.class, () -> built(factoryBean(source, Map.of("firn.workers", "2"))))
                .run(context -> assertThat(Apps.analysisOf(context.getStartupFailure()))
                        .contains("firn.workers is set among the JPA properties"));
    }
}
