package dev.firn.spring.database;

import static dev.firn.spring.Apps.save;
import static dev.firn.testdb.Form.shortOrLong;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.firn.GeneratorClosedException;
import dev.firn.IdGenerator;
import dev.firn.apps.shop.Item;
import dev.firn.apps.shop.Items;
import dev.firn.apps.shop.Shop;
import dev.firn.spring.Apps;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.core.SpringProperties;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

class ContextGeneratorTest {
    @AutoClose
    private final Apps apps = new Apps();

    private ApplicationContextRunner leasing() {
        return Apps.bare().withPropertyValues(Apps.asLeaseDatabase(apps.database));
    }

    private long leaseConnections() {
        return apps.database.number(
                "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'firn'");
    }

    record SavesAtBothEnds(Items items) implements InitializingBean, DisposableBean, SmartLifecycle {
        @Override
        public void afterPropertiesSet() {
            items.save(new Item());
        }

        @Override
        public void start() {}

        @Override
        public void stop() {
            items.save(new Item());
        }

        @Override
        public boolean isRunning() {
            return true;
        }

        @Override
        public int getPhase() {
            return Integer.MIN_VALUE;
        }

        @Override
        public void destroy() {
            items.save(new Item());
        }
    }

    @Test
    void theLeaseOutlastsEverythingThatSaves() {
        apps.start(List.of(Shop.class, SavesAtBothEnds.class)).close();

        assertThat(apps.database.number("SELECT count(*) FROM item")).isEqualTo(3);
        assertThat(apps.database.heldWorkers()).isZero();
    }

    /** It stops just before the web server does, so by then the shutdown is well under way. */
    @RestController
    static class SlowSave implements SmartLifecycle {
        private final Items items;
        private final ConfigurableApplicationContext context;
        private final CompletableFuture<Boolean> stopping = new CompletableFuture<>();

        SlowSave(Items items, ConfigurableApplicationContext context) {
            this.items = items;
            this.context = context;
        }

        @GetMapping("/slow")
        String saveDuringShutdown() {
            new Thread(context::close).start();
            stopping.orTimeout(20, TimeUnit.SECONDS).join();
            return "" + items.save(new Item()).id;
        }

        @Override
        public void start() {}

        @Override
        public void stop() {
            stopping.complete(true);
        }

        @Override
        public boolean isRunning() {
            return true;
        }
    }

    @Test
    void aRequestInFlightDuringGracefulShutdownStillSaves() {
        ApplicationContext context = apps.start(
                List.of(Shop.class, SlowSave.class),
                "spring.main.web-application-type=servlet",
                "server.shutdown=graceful");

        assertThat(Apps.get(context, "/slow").body()).isEqualTo(apps.database.text("SELECT id FROM item"));
        await().until(() -> apps.database.heldWorkers() == 0);
    }

    static class FailsLater {
        @Bean
        String broken(IdGenerator ids) {
            throw new IllegalStateException("broken at " + ids.next());
        }
    }

    @Test
    void restartsAndFailedStartsLeaveNoLeaseConnectionOrThread() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        ApplicationContextRunner oneWorker =
                leasing().withPropertyValues("firn.worker-range=0-0", "firn.start-timeout=0");
        for (int i = 0; i < shortOrLong(3, 20); i++) {
            oneWorker.run(context ->
                    assertThat(context.getBean(IdGenerator.class).next()).isPositive());
            oneWorker
                    .withUserConfiguration(FailsLater.class)
                    .run(context -> assertThat(context).getFailure().hasMessageContaining("broken at"));
        }
        oneWorker
                .withPropertyValues("firn.layout=tsid")
                .run(context -> assertThat(context).hasFailed());

        assertThat(apps.database.heldWorkers()).isZero();
        await().until(() -> leaseConnections() == 0);
        await().untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> !before.contains(thread))
                .noneMatch(thread -> thread.getName().startsWith("firn")));
    }

    @Test
    void aStoppedContextHoldsNoLeaseOrSocketAndSavesAgainWhenStarted() {
        ConfigurableApplicationContext context = apps.shop();
        long before = save(context);

        context.stop();
        assertThat(apps.database.heldWorkers()).isZero();
        await().until(() -> leaseConnections() == 0);
        assertThatThrownBy(context.getBean(IdGenerator.class)::next).isInstanceOf(GeneratorClosedException.class);

        context.start();
        assertThat(save(context)).isGreaterThan(before);
    }

    @Test
    void aPausedContextKeepsItsLeaseWhileAnotherCloses() {
        Method pause = ReflectionUtils.findMethod(ConfigurableApplicationContext.class, "pause");
        assumeTrue(pause != null, "Contexts pause from Spring 7 on");
        ConfigurableApplicationContext paused = apps.shop();
        String holder = apps.database.text("SELECT max(holder) FROM firn_ids.worker_leases");

        ReflectionUtils.invokeMethod(pause, paused);
        try (ConfigurableApplicationContext other = apps.shop()) {
            save(other);
        }
        ReflectionUtils.invokeMethod(
                ReflectionUtils.findMethod(ConfigurableApplicationContext.class, "restart"), paused);

        assertThat(save(paused)).isPositive();
        assertThat(apps.database.rows("SELECT holder FROM firn_ids.lease_states WHERE state = 'held'"))
                .containsExactly(holder);
    }

    record TablesAtCreation(String schema) {}

    @ParameterizedTest
    @ValueSource(strings = {"spring.context.checkpoint", "spring.context.exit"})
    void aCheckpointOrExitOnRefreshComesBeforeTheLease(String property) {
        // Spring reads the property once, as this class is first used; it must not try a real checkpoint or exit.
        leasing()
                .withPropertyValues("firn.schema=earlier")
                .run(context -> assertThat(context).hasNotFailed());
        SpringProperties.setProperty(property, "onRefresh");
        try {
            leasing()
                    .withBean(
                            TablesAtCreation.class,
                            () -> new TablesAtCreation(apps.database.text("SELECT to_regnamespace('firn_ids')")),
                            bean -> bean.setDependsOn("firnIdGenerator"))
                    .run(context -> {
                        assertThat(context.getBean(TablesAtCreation.class).schema())
                                .isEqualTo("null");
                        assertThat(context.getBean(IdGenerator.class).next()).isPositive();
                    });
        } finally {
            SpringProperties.setProperty(property, null);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"default", "deferred"})
    void lazyInitialisationStillLeasesAtStart(String bootstrapMode) {
        ApplicationContext context = apps.shop(
                "spring.main.lazy-initialization=true", "spring.data.jpa.repositories.bootstrap-mode=" + bootstrapMode);

        assertThat(apps.database.heldWorkers()).isOne();
        assertThat(save(context)).isPositive();
    }
}
