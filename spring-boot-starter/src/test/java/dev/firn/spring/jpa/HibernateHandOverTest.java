package dev.firn.spring.jpa;

import static dev.firn.spring.Apps.save;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.firn.Firn;
import dev.firn.IdGenerator;
import dev.firn.IdLayout;
import dev.firn.apps.many.Many;
import dev.firn.apps.shop.Boot;
import dev.firn.apps.shop.Item;
import dev.firn.apps.shop.Items;
import dev.firn.apps.shop.Legacies;
import dev.firn.apps.shop.Legacy;
import dev.firn.apps.shop.Shop;
import dev.firn.spring.Apps;
import jakarta.persistence.EntityManagerFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionBuilder;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.dao.DataAccessException;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;

class HibernateHandOverTest {
    @AutoClose
    private final Apps apps = new Apps();

    @Test
    void anApplicationThatConfiguresNothingSavesWithLeasedKeys() {
        ApplicationContext context = apps.shop();

        assertThat(IdLayout.DEFAULT.decode(save(context)).workerId())
                .isEqualTo(apps.database.number("SELECT worker FROM firn_ids.lease_states WHERE state = 'held'"));
        assertThat(context.getBean(Legacies.class).save(new Legacy()).getId()).isOne();
        assertThat(apps.database.rows("SELECT sequencename FROM pg_sequences WHERE schemaname = 'public'"))
                .containsExactly("legacy_seq");
        assertThatThrownBy(() -> context.getBean(Items.class).save(Item.withId(42)))
                .isInstanceOf(DataAccessException.class);
        assertThat(apps.database.number("SELECT count(*) FROM item")).isOne();
    }

    @Test
    void aKeyThatIsTooNarrowStopsTheStartWithTheCure() {
        apps.database.execute("CREATE TABLE item (id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY)");

        assertThat(Apps.analysisOf(catchThrowable(() -> apps.shop("spring.jpa.hibernate.ddl-auto=none"))))
                .contains("item.id is integer, item.id is GENERATED ALWAYS. | ", "firn_ids.readiness");
    }

    @Test
    void theSwitchesReachAbstractPersistableAndPresetIds() {
        ApplicationContext context = apps.shop("firn.replace-auto=true", "firn.keep-preset-ids=true");

        assertThat(context.getBean(IdGenerator.class).next())
                .isLessThan(context.getBean(Legacies.class).save(new Legacy()).getId());
        assertThat(apps.database.rows("SELECT sequencename FROM pg_sequences WHERE schemaname = 'public'"))
                .isEmpty();
        assertThat(context.getBean(Items.class).save(Item.withId(42)).id).isEqualTo(42);
    }

    @Test
    @Tag("long")
    void saveAllIsBatched() {
        ApplicationContext context = apps.shop(
                "spring.jpa.properties.hibernate.jdbc.batch_size=50",
                "spring.datasource.hikari.data-source-properties.reWriteBatchedInserts=true");

        context.getBean(Items.class)
                .saveAll(Stream.generate(Item::new).limit(10_000).toList());

        // The driver turns a batch of 50 into statements of 32, 16 and 2 rows.
        assertThat(apps.database.text("SELECT count(DISTINCT id), count(DISTINCT cmin::text) FROM item"))
                .isEqualTo("10000|600");
    }

    static class TwoFactories {
        @Bean
        LocalContainerEntityManagerFactoryBean first(DataSource source) {
            return factory(source);
        }

        @Bean
        LocalContainerEntityManagerFactoryBean second(DataSource source) {
            return factory(source);
        }

        private static LocalContainerEntityManagerFactoryBean factory(DataSource source) {
            LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
            factory.setDataSource(source);
            factory.setPackagesToScan(Many.class.getPackageName());
            factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
            factory.setJpaPropertyMap(Map.of("hibernate.hbm2ddl.auto", "update"));
            return factory;
        }
    }

    @Test
    @Tag("long")
    void thirtyEntitiesTwoFactoriesAndTheBeanShareOneLease() {
        Apps.bare()
                .withBean(DataSource.class, apps.database::dataSource)
                .withUserConfiguration(TwoFactories.class)
                .run(context -> {
                    List<Long> ids = new ArrayList<>();
                    for (EntityManagerFactory factory :
                            context.getBeansOfType(EntityManagerFactory.class).values()) {
                        for (Class<?> type : Many.class.getDeclaredClasses()) {
                            Many entity = (Many) type.getConstructor().newInstance();
                            factory.unwrap(SessionFactory.class).inTransaction(session -> session.persist(entity));
                            ids.addAll(List.of(
                                    entity.id,
                                    context.getBean(IdGenerator.class).next()));
                        }
                    }
                    assertThat(ids).hasSize(120).isSorted().doesNotHaveDuplicates();
                    assertThat(apps.database.heldWorkers()).isOne();
                });
    }

    /** Its bean class is a subclass of Spring's, and every instance gets the same properties. */
    private static BeanDefinition nativeFactory(DataSource source, Properties shared) {
        return BeanDefinitionBuilder.genericBeanDefinition(Boot.SessionFactoryBean.class)
                .addPropertyValue("dataSource", source)
                .addPropertyValue("annotatedClasses", Item.class)
                .addPropertyValue("hibernateProperties", shared)
                .getBeanDefinition();
    }

    @Test
    void nativeFactoriesThatShareTheirPropertiesGetTheContextsGenerator() {
        Properties shared = new Properties();
        shared.setProperty("hibernate.hbm2ddl.auto", "update");
        DataSource source = apps.database.dataSource();

        Apps.bare()
                .withPropertyValues("firn.worker-range=5-5", "spring.flyway.enabled=false")
                .withBean(DataSource.class, () -> source)
                .withInitializer(context -> List.of("first", "second")
                        .forEach(name -> ((BeanDefinitionRegistry) context)
                                .registerBeanDefinition(name, nativeFactory(source, shared))))
                .run(context -> {
                    context.getBeansOfType(SessionFactory.class)
                            .values()
                            .forEach(factory -> factory.inTransaction(session -> session.persist(new Item())));

                    assertThat(apps.database.rows("SELECT firn_ids.id_worker(id) FROM item"))
                            .containsExactly("5", "5");
                    assertThat(apps.database.heldWorkers()).isOne();
                    assertThat(shared).hasSize(1);
                });
    }

    static class OwnGenerator {
        @Bean
        IdGenerator mine() {
            return Firn.unsafeFixedWorker(77).build();
        }
    }

    @Test
    void theApplicationsOwnGeneratorIsUsedAndNoLeaseIsTaken() {
        ApplicationContext context = apps.start(List.of(Shop.class, OwnGenerator.class));

        assertThat(IdLayout.DEFAULT.decode(save(context)).workerId()).isEqualTo(77);
        assertThat(apps.database.text("SELECT to_regnamespace('firn_ids')")).isEqualTo("null");
    }

    @Test
    void switchedOffThereIsNoBeanAndAnEntityThatNeedsOneStopsTheStart() {
        Apps.bare()
                .withPropertyValues("firn.enabled=false")
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(IdGenerator.class));

        assertThat(Apps.analysisOf(catchThrowable(() -> apps.shop("firn.enabled=false"))))
                .contains("shop.Item.id needs Firn, but firn.enabled is false. | Enable Firn");
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void virtualThreadsSaveSideBySide() {
        ApplicationContext context = apps.shop("spring.threads.virtual.enabled=true");
        AsyncTaskExecutor executor = context.getBean("applicationTaskExecutor", AsyncTaskExecutor.class);

        List<CompletableFuture<String>> threads = IntStream.range(0, 2000)
                .mapToObj(i -> executor.submitCompletable(() -> {
                    context.getBean(IdGenerator.class).nextBatch(3000);
                    save(context);
                    return Thread.currentThread().toString();
                }))
                .toList();

        assertThat(threads).map(CompletableFuture::join).allMatch(thread -> thread.startsWith("VirtualThread"));
        assertThat(apps.database.number("SELECT count(DISTINCT id) FROM item")).isEqualTo(2000);
    }
}
