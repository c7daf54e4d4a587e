package dev.firn.examples.quarkus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.IdLayout;
import dev.firn.testdb.Checkout;
import dev.firn.testdb.ChildProcess;
import dev.firn.testdb.FaultProxy;
import dev.firn.testdb.Ports;
import dev.firn.testdb.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the packaged application. It was built with no database, and with none of the settings that are given here. */
class BesideSpringTest {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final String READY = "/q/health/ready";

    @AutoClose
    private final TestDatabase books = TestDatabase.create();

    @AutoClose
    private final TestDatabase orders = TestDatabase.create();

    @TempDir
    private Path elsewhere;

    private final int port = Ports.free();

    private ChildProcess quarkus(Map<String, String> environment, String... options) throws IOException {
        Map<String, String> all = new HashMap<>(environment);
        all.put("QUARKUS_HTTP_PORT", "" + port);
        all.put("QUARKUS_DATASOURCE_JDBC_URL", books.url());
        all.put("QUARKUS_DATASOURCE_USERNAME", books.user());
        all.put("QUARKUS_DATASOURCE_PASSWORD", books.password());
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(List.of(options));
        command.addAll(List.of(
                "-Duser.dir=" + elsewhere,
                "-XX:TieredStopAtLevel=1",
                "-jar",
                Path.of("target/quarkus-app/quarkus-run.jar").toAbsolutePath().toString()));
        return new ChildProcess(command, all);
    }

    private static Map<String, String> leasingFrom(TestDatabase leases, String name, String value) {
        return Map.of(
                "FIRN_DATASOURCE_URL",
                leases.url(),
                "FIRN_DATASOURCE_USERNAME",
                leases.user(),
                "FIRN_DATASOURCE_PASSWORD",
                leases.password(),
                name,
                value);
    }

    private static CompletableFuture<HttpResponse<String>> send(int port, String method, String path, String body) {
        return HTTP.sendAsync(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                        .timeout(Duration.ofSeconds(60))
                        .header("Content-Type", "application/json")
                        .method(method, HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private long ticket() {
        return Long.parseLong(send(port, "POST", "/tickets", "").join().body());
    }

    @Test
    void quarkusAndSpringMintFromOneLeaseTable() throws Exception {
        IdLayout layout = IdLayout.DEFAULT.withEpoch(Instant.parse("2020-01-01T00:00:00Z"));
        int springPort = Ports.free();
        try (ChildProcess quarkus = quarkus(leasingFrom(orders, "FIRN_EPOCH", "2020-01-01"));
                ChildProcess spring = ChildProcess.bootApplication(
                        ChildProcess.classPathOf(
                                Checkout.file("examples/orders").toString()),
                        "dev.firn.examples.orders.OrdersApplication",
                        springPort,
                        orders,
                        "firn.epoch=2020-01-01",
                        "firn.public-id.key=AAAAAAAAAAAAAAAAAAAAAA==")) {
            quarkus.awaitHttp(port, READY);
            spring.awaitHttp(springPort, "/actuator/health/readiness");
            for (int i = 0; i < 100; i++) {
                var order = send(
                        springPort,
                        "POST",
                        "/orders",
                        "{\"customer\":\"A\",\"items\":[{\"sku\":\"a\",\"quantity\":1}]}");
                assertThat(send(port, "POST", "/books", "Emma").join().body()).matches("\\{\"id\":\"\\d{18,19}\".*");
                assertThat(order.join().statusCode()).isEqualTo(201);
            }

            List<String> keys = new ArrayList<>(books.rows("SELECT id FROM book"));
            long book = Long.parseLong(keys.get(0));
            keys.addAll(orders.rows("SELECT id FROM orders UNION ALL SELECT id FROM order_items"));
            assertThat(keys).hasSize(300).doesNotHaveDuplicates();
            assertThat(layout.decode(book).timestamp()).isBetween(Instant.now().minusSeconds(300), Instant.now());
            assertThat(layout.decode(book).workerId())
                    .isBetween(512, 1023)
                    .isEqualTo(layout.decode(ticket()).workerId());
            assertThat(orders.heldWorkers()).isEqualTo(2);
            assertThat(books.rows("SELECT FROM pg_namespace WHERE nspname = 'firn_ids'"))
                    .isEmpty();
        }
        assertThat(orders.heldWorkers()).isZero();
    }

    @Test
    void aProfileAppliesAndWithNoLeaseDatabaseTheApplicationsOwnServes() throws Exception {
        try (ChildProcess quarkus = quarkus(Map.of("QUARKUS_PROFILE", "staging", "FIRN_PORT", "tcp://127.0.0.1:1"))) {
            quarkus.awaitHttp(port, READY);

            assertThat(IdLayout.DEFAULT.decode(ticket()).workerId()).isBetween(1000, 1023);
            assertThat(books.heldWorkers()).isOne();
        }
    }

    @Test
    void theHealthCheckFailsOnceTheLeaseHasRunOut() throws Exception {
        try (FaultProxy proxy = new FaultProxy(orders.address());
                ChildProcess quarkus = quarkus(leasingFrom(orders.via(proxy.port()), "FIRN_LEASE_DURATION", "3s"))) {
            quarkus.awaitHttp(port, READY);

            proxy.set(FaultProxy.Mode.DROP);

            await().atMost(Duration.ofSeconds(60))
                    .until(() -> send(port, "GET", READY, "").join().statusCode() == 503);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        FIRN_EPOCH=yesterday                 | firn.epoch
        FIRN_DATASOURCE_JDBC_URL=jdbc:x      | Did you mean firn.datasource.url?
        FIRN_WORKERRANGE=0-5000              | firn.worker-range
        QUARKUS_PROFILE=laptop               | recorded by the build
        -Dquarkus.hibernate-orm.unsupported-properties."firn.schema"=other | after the mappings were bound
        FIRN_WORKER_RANG=1-2                 | Did you mean firn.worker-range?
        -Dfirn.worker-range=0-5000           | firn.worker-range
        -Dfirn.epoch=${EPOCH_THAT_IS_NOT_SET} | EPOCH_THAT_IS_NOT_SET
        """)
    void aBadSettingStopsTheStartBeforeAnythingIsRecorded(String setting, String message) throws Exception {
        String[] parts = setting.split("=");
        try (ChildProcess quarkus =
                setting.startsWith("-D") ? quarkus(Map.of(), setting) : quarkus(Map.of(parts[0], parts[1]))) {
            await().atMost(Duration.ofSeconds(90))
                    .until(() -> !quarkus.isAlive() || quarkus.output().contains("Listening on"));

            assertThat(quarkus.output()).contains(message).doesNotContain("Listening on");
            assertThat(books.rows("SELECT FROM pg_namespace WHERE nspname = 'firn_ids'"))
                    .isEmpty();
        }
    }

    @Test
    void theManualShowsTheExamplesOwnCode() throws IOException {
        String source = Files.readString(Path.of("src/main/java/dev/firn/examples/quarkus/Ids.java"));

        assertThat(Files.readString(Checkout.file("docs/frameworks.md")))
                .contains(source.substring(source.indexOf("class Ids")));
    }
}
