package dev.firn.spring.operations;

import static dev.firn.spring.Apps.get;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.DocumentContext;
import com.jayway.jsonpath.JsonPath;
import dev.firn.PublicIds;
import dev.firn.apps.shop.Shop;
import dev.firn.spring.Apps;
import dev.firn.testdb.Checkout;
import dev.firn.testdb.FaultProxy;
import dev.firn.testdb.TestDatabase;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;

class OperationsTest {
    private static final String KEY = "c2VjcmV0LXNlY3JldC0xNg==";

    @AutoClose
    private final Apps apps = new Apps();

    private ApplicationContext service(List<Class<?>> sources, String... more) {
        Stream<String> actuator = Stream.of(
                "spring.main.web-application-type=servlet",
                "management.endpoints.web.exposure.include=*",
                "management.endpoint.health.show-details=always",
                "management.endpoint.health.probes.enabled=true",
                "management.endpoint.health.group.readiness.include=readinessState,firn",
                "firn.http.enabled=true");
        return apps.start(sources, Stream.concat(actuator, Stream.of(more)).toArray(String[]::new));
    }

    private static double metric(ApplicationContext context, String series) {
        return get(context, "/actuator/prometheus")
                .body()
                .lines()
                .filter(line -> line.startsWith(series + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
                .findAny()
                .orElseThrow();
    }

    @Test
    @Tag("long")
    void anOutageShowsInHealthReadinessMetricsAndRepliesButNeverInLiveness() throws IOException {
        try (FaultProxy proxy = new FaultProxy(apps.database.address())) {
            ApplicationContext context = service(
                    List.of(Shop.class),
                    Stream.concat(
                                    Stream.of(Apps.asLeaseDatabase(apps.database.via(proxy.port()))),
                                    Stream.of("firn.lease-duration=2s"))
                            .toArray(String[]::new));
            await().until(() -> get(context, "/actuator/health/readiness").statusCode() == 200);
            get(context, "/v1/ids?count=10000");
            assertThat(metric(context, "firn_ids_issued_total")).isEqualTo(10_000);
            assertThat(metric(context, "firn_workers_free")).isEqualTo(1023);
            assertThat(metric(context, "firn_workers_held")).isOne();
            assertThat(metric(context, "firn_workers_quarantined")).isZero();
            long id = Apps.save(context);
            assertThat(get(context, "/v1/ids/" + id + "/decode").body())
                    .contains("\"workerId\":" + (int) metric(context, "firn_worker") + ",")
                    .doesNotContain("mintedBy");
            assertThat(metric(context, "firn_lease_time_left_seconds")).isStrictlyBetween(0.0, 2.1);

            proxy.set(FaultProxy.Mode.DROP);
            await().until(() -> get(context, "/actuator/health/readiness").statusCode() == 503);
            await().untilAsserted(() -> assertThat(
                            get(context, "/actuator/health/firn").body())
                    .contains("DOWN", "The lease database is unavailable"));
            assertThat(get(context, "/actuator/health/liveness").statusCode()).isEqualTo(200);
            assertThat(get(context, "/actuator/firn").body()).contains("\"reason\"", "\"error\"");
            assertThat(get(context, "/actuator/firn/" + id).body()).contains("\"workerId\"", "\"error\"");
            HttpResponse<String> refused = get(context, "/v1/ids");
            assertThat(refused.statusCode()).isEqualTo(503);
            assertThat(refused.headers().firstValue("Retry-After")).hasValue("1");
            assertThat(refused.body()).contains("LeaseUnavailableException").doesNotContain("127.0.0.1");
            assertThat(metric(context, "firn_refusals_total{cause=\"lease_unavailable\"}"))
                    .isOne();
            assertThat(metric(context, "firn_refusing")).isOne();
            assertThat(metric(context, "firn_lease_renewal_failures_total")).isPositive();

            proxy.set(FaultProxy.Mode.PASS);
            await().until(() -> get(context, "/actuator/health/readiness").statusCode() == 200);
            assertThat(Apps.save(context)).isPositive();
        }
    }

    @Test
    @Tag("long")
    void savesOutliveASuiteThatEmptiesEveryTableAndTheLeadIsShown() throws InterruptedException {

        ApplicationContext context = service(List.of(Shop.class), "firn.lease-duration=6s");
        assertThat(metric(context, "firn_lead_seconds")).isZero();

        double mostLead = 0;
        for (int test = 0; test < 50; test++) {
            if (test == 0) {
                // This once, the cleaner restarts a sequence that shortens the guard.
                apps.database.execute("ALTER SEQUENCE firn_ids.guard_ceiling RESTART");
            }
            apps.database.execute("TRUNCATE item, firn_ids.layout, firn_ids.worker_leases");
            Thread.sleep(200);
            assertThat(Apps.save(context)).isPositive();
            mostLead = Math.max(mostLead, metric(context, "firn_lead_seconds"));
        }

        assertThat(mostLead).isStrictlyBetween(0.0, 10.0);
        assertThat(get(context, "/actuator/health/firn").body()).contains("UP", "leadMillis");
    }

    @Test
    void theEndpointShowsTheFleetAndDecodesAndNothingShowsASecret() throws IOException {
        TestDatabase role = apps.database.asNewRole();
        apps.database.execute("GRANT CREATE ON DATABASE " + role.name() + " TO " + role.user());
        ApplicationContext context = service(
                List.of(Shop.class),
                "firn.worker-range=0-0",
                "spring.application.name=shop",
                "firn.datasource.url=" + role.url(),
                "firn.datasource.username=" + role.user(),
                "firn.datasource.password=" + role.password(),
                "firn.http.token=token-secret",
                "firn.public-id.key=" + KEY,
                "firn.public-id.keys.a=" + KEY,
                "management.endpoint.env.show-values=always",
                "management.endpoint.configprops.show-values=always");
        apps.database.execute(
                "INSERT INTO firn_ids.worker_leases VALUES (1, 'crashed', now(), 1, 60000), (2, NULL, NULL, 1, 0), (3, NULL, NULL, 0, 0)");

        DocumentContext report = JsonPath.parse(get(context, "/actuator/firn").body());
        assertThat(report.<List<String>>read("$.fleet.leases[*].state")).containsExactly("held", "quarantined", "free");
        assertThat(report.<Integer>read("$.fleet.free")).isEqualTo(2);
        assertThat(report.<String>read("$.node.holder")).isEqualTo(report.read("$.fleet.leases[0].holder"));
        assertThat(get(context, "/actuator/firn/419565569").body())
                .isEqualTo("{\"id\":\"419565569\",\"origin\":\"from before Firn\"}");
        long id = Apps.save(context);
        assertThat(JsonPath.<String>read(get(context, "/actuator/firn/" + id).body(), "$.mintedBy"))
                .isEqualTo(report.read("$.node.holder"))
                .contains("/shop/");
        assertThat(get(context, "/actuator/firn/abc").statusCode()).isEqualTo(400);
        assertThat(Apps.post(context, "/actuator/firn", "{}").statusCode()).isEqualTo(405);
        for (String endpoint : List.of(
                "configprops/firn",
                "env/firn.datasource.password",
                "env/firn.http.token",
                "env/firn.public-id.key",
                "env/firn.public-id.keys.a",
                "firn",
                "health")) {
            assertThat(get(context, "/actuator/" + endpoint).body())
                    .containsAnyOf("******", "\"holder\"")
                    .doesNotContain("role-secret", "token-secret", KEY);
        }

        Set<String> exported =
                metricNames(get(context, "/actuator/prometheus").body().replaceAll("(?m)^#.*", ""));
        assertThat(metricNames(Files.readString(Checkout.file("docs/prometheus/alerts.yml"))))
                .isNotEmpty()
                .isSubsetOf(exported);
        assertThat(metricNames(Files.readString(Checkout.file("docs/operations.md"))))
                .containsAll(exported);
    }

    private static Set<String> metricNames(String text) {
        return Pattern.compile("\\bfirn_(?!test_)[a-z_]+_[a-z]+|firn_(ref[a-z]+|worker)\\b")
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .collect(toSet());
    }

    @ParameterizedTest
    @CsvSource({
        "management.health.defaults.enabled=false, 404",
        "management.health.defaults.enabled=false;management.health.firn.enabled=true, 200"
    })
    @Tag("long")
    void theHealthIndicatorIsSwitchedAsBootsOwnAre(String settings, int status) {
        ApplicationContext context = apps.start(
                List.of(Shop.class),
                (settings + ";spring.main.web-application-type=servlet;management.endpoint.health.show-details=always")
                        .split(";"));

        assertThat(get(context, "/actuator/health/firn").statusCode()).isEqualTo(status);
    }

    static class Own {
        @Bean
        MeterBinder firnMetrics() {
            return registry -> {};
        }

        @Bean
        String firnHealthIndicator() {
            return "mine";
        }

        @Bean
        String firnEndpoint() {
            return "mine";
        }

        @Bean
        String firnIdRoutes() {
            return "mine";
        }

        @Bean
        PublicIds myPublicIds() {
            return PublicIds.of(new byte[16]);
        }
    }

    @Test
    void everyBeanBacksOffForTheApplicationsOwn() {
        ApplicationContext context = apps.start(
                List.of(Shop.class, Own.class),
                "management.endpoints.web.exposure.include=*",
                "spring.main.web-application-type=servlet",
                "firn.http.enabled=true",
                "firn.public-id.key=" + KEY);

        assertThat(get(context, "/actuator/prometheus").body()).doesNotContain("firn_ids");
        assertThat(Stream.of("/actuator/firn", "/actuator/health/firn", "/v1/ids")
                        .map(path -> get(context, path).statusCode()))
                .containsOnly(404);
        assertThat(context.getBeanNamesForType(PublicIds.class)).containsExactly("myPublicIds");
    }
}
