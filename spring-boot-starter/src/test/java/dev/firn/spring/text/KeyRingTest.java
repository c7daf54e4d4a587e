package dev.firn.spring.text;

import static dev.firn.spring.WebApps.RAW;
import static dev.firn.spring.WebApps.TEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.PublicIds;
import dev.firn.spring.Apps;
import dev.firn.spring.PublicId;
import dev.firn.spring.WebApps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

class KeyRingTest {
    private static final String NEW_KEY = "AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=";
    /** From the test vectors of that key. */
    private static final String NEW_TEXT = "aH58hlQjWUVt";

    record Order(@PublicId("order") long id, long raw) {}

    @RestController
    static class Orders {
        @GetMapping("/orders/{id}")
        Order show(@PathVariable @PublicId("order") long id) {
            return new Order(id, id);
        }
    }

    private static ApplicationContextRunner runner(String... properties) {
        return Apps.bare()
                .withConfiguration(AutoConfigurations.of(
                        ClassUtils.resolveClassName("dev.firn.spring.json.PublicIdAutoConfiguration", null)))
                .withPropertyValues("firn.enabled=false")
                .withPropertyValues(properties);
    }

    /** The steps of the manual, at each of which nodes of the step before still run. */
    @Tag("long")
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            firn.public-id.current= | EEBLMg59oZf  | true
            firn.public-id.current=a | aH58hlQjWUVt | true
            firn.public-id.current=a | aH58hlQjWUVt | false
            """)
    void oldLinksWorkOnTheSameRouteUntilTheirKeyIsRemoved(String current, String issued, boolean oldKey) {
        String[] properties = Stream.of(
                        oldKey ? WebApps.KEY : "unused",
                        "firn.public-id.keys.a=" + NEW_KEY,
                        current,
                        "management.endpoints.web.exposure.include=prometheus")
                .toArray(String[]::new);
        try (ConfigurableApplicationContext context = WebApps.start(List.of(Orders.class), properties)) {
            String order = "{\"id\":\"" + issued + "\",\"raw\":" + RAW + "}";

            assertThat(Apps.get(context, "/orders/" + NEW_TEXT).body()).isEqualTo(order);
            assertThat(Apps.get(context, "/orders/" + NEW_TEXT).body()).isEqualTo(order);
            assertThat(Apps.get(context, "/orders/" + TEXT).body()).contains(oldKey ? order : "\"status\":400");
            String metrics = Apps.get(context, "/actuator/prometheus").body();
            assertThat(metrics).contains("firn_public_id_decodes_total{key=\"a\"} 2");
            assertThat(metrics.contains("firn_public_id_decodes_total{key=\"unlabelled\"} 1"))
                    .isEqualTo(oldKey);
        }
    }

    @Test
    void keysAreReadFromTheEnvironment() {
        String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
        Map<String, Object> variables = Map.of(
                "FIRN_PUBLIC_ID_KEYS_A",
                NEW_KEY + "\n",
                "FIRN_PUBLIC_ID_KEYS_1",
                NEW_KEY,
                "FIRN_PUBLICID_KEYS_B",
                NEW_KEY,
                "FIRN_PUBLIC_ID_CURRENT",
                "A");

        runner().withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .replace(name, new SystemEnvironmentPropertySource(name, variables)))
                .run(context -> {
                    PublicIds ring = context.getBean(PublicIds.class);
                    assertThat(ring.decodeCounts()).containsOnlyKeys("1", "a", "b");
                    assertThat(ring.scoped("order").encode(RAW)).isEqualTo(NEW_TEXT);
                });
    }

    @Test
    @Tag("long")
    void aDigitIsALabelInYaml(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("a.yaml"), "firn:\n  public-id:\n    current: 1\n    keys:\n      1: " + NEW_KEY + "\n");

        try (var context = WebApps.start(List.of(), "spring.config.additional-location=" + file.toUri())) {
            assertThat(context.getBean(PublicIds.class).scoped("order").encode(RAW))
                    .isEqualTo("1" + NEW_TEXT.substring(1));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            key=hunter2              | firn.public-id.key is not 16, 24 or 32 bytes
            key=#;keys.a=hunter2-    | firn.public-id.keys.a is not 16, 24 or 32 bytes
            key=#;keys.a=            | firn.public-id.keys.a is not 16, 24 or 32 bytes
            keys.a=#                 | firn.public-id.current is not set
            keys.a=#;current=b       | firn.public-id.keys.b is not set
            current=a | firn.public-id.keys.a is not set
            keys.a=#;current=hunter2 | firn.public-id.current names no key
            key=#;keys.hunter2=#     | has a bad label
            key=#;keys=hunter2       | has a key without a label
            """)
    void aBadRingStopsTheStartAndIsNotQuoted(String settings, String problem) {
        runner(Stream.of(settings.split(";"))
                        .map(it -> "firn.public-id." + it.replace("#", NEW_KEY))
                        .toArray(String[]::new))
                .run(context -> {
                    assertThat(Apps.analysisOf(context.getStartupFailure())).contains(problem);
                    assertThat(Throwables.getStackTrace(context.getStartupFailure()))
                            .doesNotContain("hunter2", NEW_KEY);
                });
    }

    @Test
    void aBeanThatOverridesTheConfiguredKeyGetsAWarningThatNamesTheRing() {
        Logger log = Logger.getLogger("dev.firn");
        List<String> logged = new CopyOnWriteArrayList<>();
        log.setFilter(line -> logged.add(line.getLevel() + " " + line.getMessage()));
        try {
            byte[] leaked = Base64.getDecoder().decode(NEW_KEY);
            runner().withBean(PublicIds.class, () -> PublicIds.of(leaked))
                    .run(context -> assertThat(logged).isEmpty());
            runner(WebApps.KEY).run(context -> assertThat(logged).isEmpty());
            runner(WebApps.KEY)
                    .withBean("old", PublicIds.class, () -> PublicIds.of(leaked))
                    .run(context -> assertThat(logged)
                            .singleElement()
                            .asString()
                            .contains("WARNING", "[old]", "key ring", "firn.public-id.keys.<label>"));
        } finally {
            log.setFilter(null);
        }
    }
}
