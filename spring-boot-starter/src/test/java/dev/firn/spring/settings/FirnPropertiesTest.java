package dev.firn.spring.settings;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.jayway.jsonpath.JsonPath;
import dev.firn.IdGenerator;
import dev.firn.IdLayout;
import dev.firn.internal.settings.Setting;
import dev.firn.internal.settings.Settings;
import dev.firn.spring.Apps;
import dev.firn.spring.FirnAutoConfiguration;
import dev.firn.testdb.Checkout;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.PropertySourcesPlaceholderConfigurer;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class FirnPropertiesTest {
    @TempDir
    Path directory;

    private ConfigurableApplicationContext startWith(String file, String text) throws IOException {
        Path path = Files.writeString(directory.resolve(file), text);
        return new SpringApplicationBuilder(FirnAutoConfiguration.class)
                .web(WebApplicationType.NONE)
                .run("--spring.config.location=" + path.toUri(), "--firn.unsafe-fixed-worker=1");
    }

    static Stream<Arguments> spellings() {
        return Stream.of(
                Arguments.of(
                        "a.properties",
                        "firn.epoch=2020-01-01\nfirn.datacenter-bits=3\nfirn.datacenter=5\nfirn.tick=10ms\n"),
                Arguments.of(
                        "a.properties",
                        "\uFEFFfirn.epoch=1577836800000\r\nfirn.datacenter-bits=3\r\nfirn.datacenter=5\r\nfirn.tick=PT0.01S\r\n"),
                Arguments.of(
                        "a.properties",
                        "firn.enabled=true \nfirn.epoch = 2020-01-01T00:00:00Z  \nfirn.datacenter-bits=3 \nfirn.datacenter=5\t\nfirn.tick=10ms \n"),
                Arguments.of(
                        "a.properties",
                        "firn.epoch=\"2020-01-01\"\nfirn.datacenter-bits=\"3\"\nfirn.datacenter='5'\nfirn.tick=\"10ms\"\nfirn.clock-policy=\"wait\"\nfirn.migrate=\"true\""),
                Arguments.of(
                        "a.properties",
                        "FIRN.EPOCH=2020-01-01\nFirn.DatacenterBits=3\nfirn.Datacenter=5\nfirn.tick=10MS\nfirn.clock_policy=Logical"),
                Arguments.of(
                        "a.yaml",
                        "\uFEFFfirn:\r\n  epoch: 2020-01-01\r\n  datacenter-bits: '3'\r\n  datacenter: 5 \r\n  tick: 10ms\r\n"),
                Arguments.of(
                        "a.yaml",
                        "firn:\n  epoch: 1577836800000\n  datacenterBits: 3\n  datacenter: ${dc:5}\n  tick: 10ms\n  http:\n"));
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void configurationAsPeopleSaveItGivesTheSameResult(String file, String text) throws IOException {
        try (ConfigurableApplicationContext context = startWith(file, text)) {
            IdGenerator ids = context.getBean(IdGenerator.class);

            assertThat(ids.layout())
                    .isEqualTo(IdLayout.TSID.withTick(ofMillis(10)).withBits(41, 3, 7, 12));
            assertThat(ids.layout().decode(ids.next()).datacenterId()).isEqualTo(5);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '>', quoteCharacter = '`', textBlock = """
            firn.datacentre=1         > firn.datacentre is not a setting of Firn. | Did you mean firn.datacenter?
            firn.lease.duration=5s    > Did you mean firn.lease-duration?
            FIRN_EPOCH=2020-01-01     > Did you mean firn.epoch?
            frin.epoch=2020-01-01     > Did you mean firn.epoch?
            spring.firn.epoch=0       > spring.firn.epoch is not a setting of Firn.
            firn.layout.epoch=0       > Remove it, or use one of: firn.cached-clock
            firn.quarantine=60        > firn.quarantine is '60'. | Use a whole number with a unit
            firn.datacenter=one       > firn.datacenter is 'one'. | Use a whole number.
            firn.datacenter=          > firn.datacenter is ''.
            firn.enabled=nope         > firn.enabled is 'nope'. | Use true or false.
            firn.sequence-bits=31     > firn.sequence-bits is 31. | Use 1 to 30.
            firn.highest-existing-id=9000000000000000000 > could repeat existing ones. | Set firn.layout or firn.epoch
            """)
    void aBadPropertyIsReportedWithItsCure(String line, String analysis) {
        assertThat(Apps.analysisOf(catchThrowable(() -> startWith("a.properties", line))))
                .contains(analysis);
    }

    private static ApplicationContextRunner withVariables(Map<String, Object> variables) {
        String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
        return Apps.bare()
                .withPropertyValues("firn.unsafe-fixed-worker=0")
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .replace(name, new SystemEnvironmentPropertySource(name, variables)));
    }

    @Test
    void environmentVariablesAreReadAndCheckedButKubernetesOwnAreOnlyLogged() {
        java.util.logging.Logger log = java.util.logging.Logger.getLogger("dev.firn");
        List<String> logged = new CopyOnWriteArrayList<>();
        log.setFilter(line -> logged.add(line.getMessage()));
        withVariables(Map.of(
                        "FIRN_DATACENTER_BITS",
                        "2",
                        "FIRN_WORKERBITS",
                        "4",
                        "FIRN_DATACENTER",
                        "1",
                        "FIRN_SERVICE_HOST",
                        "x"))
                .run(context -> assertThat(context.getBean(IdGenerator.class).layout())
                        .isEqualTo(IdLayout.DEFAULT.withBits(45, 2, 4, 12)));
        log.setFilter(null);
        assertThat(logged).contains("firn.service.host is not a setting of Firn. It is ignored.");

        withVariables(Map.of("FIRN_DATA_CENTER", "1"))
                .run(context -> assertThat(Apps.analysisOf(context.getStartupFailure()))
                        .contains("Did you mean firn.datacenter?"));
    }

    @Test
    void settingsAmongTheJpaPropertiesAreNotDroppedInSilence() {
        try (Apps apps = new Apps()) {
            assertThat(Apps.analysisOf(catchThrowable(() -> apps.shop("spring.jpa.properties.firn.datacenter=1"))))
                    .contains("firn.datacenter is set among the JPA properties");
        }
    }

    @Test
    void everySettingIsReadUnderItsOwnName() {
        // Each gets a value that no other has, or for a switch the opposite of its default.
        Function<Setting, String> text = setting -> switch (setting.type()) {
            case FLAG -> "" + !Settings.DEFAULTS.isOn(setting);
            case DURATION -> List.of(Setting.values()).indexOf(setting) + "s";
            case CLOCK_POLICY -> "wait";
            default -> "" + List.of(Setting.values()).indexOf(setting);
        };

        Apps.bare()
                .withPropertyValues(Stream.of(Setting.values())
                        .map(setting -> setting.key() + "=" + text.apply(setting))
                        .toArray(String[]::new))
                .run(context -> assertThat(Setting.values())
                        .allSatisfy(setting -> assertThat(context.getBean(FirnProperties.class)
                                        .values()
                                        .verbatim(setting))
                                .isEqualTo(text.apply(setting))));
    }

    @Test
    void theLeaseSettingsReachTheTable() {
        try (Apps apps = new Apps()) {
            Apps.bare()
                    .withPropertyValues(Apps.asLeaseDatabase(apps.database))
                    .withPropertyValues(
                            "spring.flyway.enabled=false",
                            "firn.schema=other",
                            "firn.worker-range=3-5",
                            "firn.workers=2",
                            "firn.lease-duration=41s",
                            "firn.quarantine=7s")
                    .run(context -> assertThat(
                                    apps.database.text(
                                            "SELECT min(worker_id), max(worker_id), count(holder), max(quarantine_ms), max(longest_lease_ms) FROM other.worker_leases, other.layout"))
                            .isEqualTo("3|5|2|7000|41000"));
        }
    }

    @Test
    void aPlaceholderConfigurersOwnPropertiesAreRead() {
        Properties own = new Properties();
        own.setProperty("firn.layout", "tsid");
        var configurer = new PropertySourcesPlaceholderConfigurer();
        configurer.setProperties(own);

        withVariables(Map.of())
                .withBean(PropertySourcesPlaceholderConfigurer.class, () -> configurer)
                .run(context ->
                        assertThat(context.getBean(IdGenerator.class).layout()).isEqualTo(IdLayout.TSID));
    }

    @Test
    void theMetadataAndTheManualListExactlyTheProperties() throws IOException {
        List<String> described = new ArrayList<>();
        for (URL metadata : Collections.list(
                getClass().getClassLoader().getResources("META-INF/spring-configuration-metadata.json"))) {
            try (InputStream in = metadata.openStream()) {
                described.addAll(
                        JsonPath.read(in, "$.properties[?(@.name =~ /firn\\..*/ && @.description && @.type)].name"));
            }
        }
        Map<String, String> documented = Pattern.compile(
                        "(?m)^\\| `(firn\\.[a-z.-]+?)(?:\\.<label>)?` \\| `?(.*?)`? \\|")
                .matcher(Files.readString(Checkout.file("docs/configuration.md")))
                .results()
                .collect(Collectors.toMap(row -> row.group(1), row -> row.group(2)));

        assertThat(described)
                .containsExactlyInAnyOrderElementsOf(
                        Stream.of(Setting.values()).map(Setting::key).toList());
        assertThat(documented).containsOnlyKeys(described);
        assertThat(Setting.values())
                .filteredOn(setting -> setting.fallback() != null)
                .isNotEmpty()
                .allSatisfy(setting -> assertThat(documented).containsEntry(setting.key(), setting.fallback()));
    }
}
