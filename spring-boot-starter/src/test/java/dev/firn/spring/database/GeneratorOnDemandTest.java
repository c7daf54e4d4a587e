package dev.firn.spring.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.firn.IdGenerator;
import dev.firn.spring.Apps;
import dev.firn.spring.WebApps;
import dev.firn.testdb.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactoryBean;
import org.springframework.context.ConfigurableApplicationContext;

/** Contexts that have no {@code DataSource}. */
class GeneratorOnDemandTest {
    record NeedsIds(IdGenerator ids) {}

    @Test
    void aWebApplicationThatUsesNoIdStartsAndIsHealthy() {
        try (ConfigurableApplicationContext context = WebApps.start(
                List.of(),
                "firn.enabled=true",
                "management.endpoints.web.exposure.include=*",
                "management.endpoint.health.group.ready.include=ping,firn")) {
            assertThat(Apps.get(context, "/actuator/health/ready").body()).contains("UP");
            assertThat(Apps.get(context, "/actuator/metrics").body())
                    .contains("jvm")
                    .doesNotContain("firn.worker");
            assertThat(Apps.analysisOf(catchThrowable(() -> context.getBean(IdGenerator.class))))
                    .contains("no DataSource");
        }
    }

    @Test
    void aBeanThatNeedsIdsStopsTheStartWithTheCure() {
        Apps.bare()
                .withBean(NeedsIds.class)
                .run(context -> assertThat(Apps.analysisOf(context.getStartupFailure()))
                        .contains("no DataSource", "| Set firn.datasource.url"));
    }

    @Test
    void soDoesASettingThatOnlyAGeneratorReads() {
        for (String setting : List.of("firn.sql-minting=true", "firn.datasource.username=shop")) {
            Apps.bare()
                    .withPropertyValues(setting)
                    .run(context -> assertThat(Apps.analysisOf(context.getStartupFailure()))
                            .contains("firn.datasource.url"));
        }
    }

    @Test
    void aDataSourceWhoseTypeIsNotKnownBeforehandStillCounts() {
        try (TestDatabase database = TestDatabase.create()) {
            Apps.bare()
                    .withBean(ProxyFactoryBean.class, () -> {
                        ProxyFactoryBean factory = new ProxyFactoryBean();
                        factory.setTarget(database.dataSource());
                        return factory;
                    })
                    .run(context -> assertThat(database.heldWorkers()).isOne());
        }
    }
}
