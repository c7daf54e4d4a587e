package dev.firn.examples.demo;

import dev.firn.DecodedId;
import dev.firn.IdLayout;
import dev.firn.PublicIds;
import dev.firn.testdb.ChildProcess;
import dev.firn.testdb.Ports;
import dev.firn.testdb.PostgresServer;
import dev.firn.testdb.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Saves orders through two processes at once and one from SQL, and then looks at the keys in the database. */
public final class Demo {
    private static final int ORDERS_EACH = 500;
    private static final int KEYS_PER_ORDER = 3;
    private static final String ORDER = """
            {"customer": "Acme", "items": [{"sku": "rope", "quantity": 2}, {"sku": "axe", "quantity": 1}]}""";

    private Demo() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        System.out.println("Starting PostgreSQL and two instances of examples/orders.");
        byte[] key = new byte[32];
        new SecureRandom().nextBytes(key);
        List<Integer> ports = Stream.generate(Ports::free).distinct().limit(2).toList();
        try (PostgresServer server = PostgresServer.start();
                ChildProcess first = startOrders(server.database(), ports.get(0), key);
                ChildProcess second = startOrders(server.database(), ports.get(1), key)) {
            TestDatabase database = server.database();
            first.awaitHttp(ports.get(0), "/actuator/health/readiness");
            second.awaitHttp(ports.get(1), "/actuator/health/readiness");

            System.out.println(
                    "Saving " + ORDERS_EACH + " orders of two items through each, side by side, and one from SQL.");
            placeOrders(ports, database);
            printKeys(database, PublicIds.of(key).scoped("order").prefixed("ord"));
            printLeases(database);
            checkForDuplicates(database, ports.size() * ORDERS_EACH * KEYS_PER_ORDER + 1);

            if (List.of(arguments).contains("--keep")) {
                System.out.println("\nRunning until Ctrl-C. The database is " + database.url() + ", as user postgres.");
                ports.forEach(port -> System.out.printf(
                        "  http://127.0.0.1:%d/orders   http://127.0.0.1:%1$d/actuator/firn%n", port));
                Thread.currentThread().join();
            }
        }
        System.out.println("\nStopped everything.");
    }

    private static ChildProcess startOrders(TestDatabase database, int port, byte[] key) throws IOException {
        return ChildProcess.bootApplication(
                ChildProcess.classPathOf("examples/orders"),
                "dev.firn.examples.orders.OrdersApplication",
                port,
                database,
                "firn.sql-minting=true",
                "firn.public-id.key=" + Base64.getEncoder().encodeToString(key));
    }

    private static void placeOrders(List<Integer> ports, TestDatabase database) {
        HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        for (int i = 0; i < ORDERS_EACH; i++) {
            if (i == ORDERS_EACH - 1) {
                database.execute("INSERT INTO orders VALUES (firn_ids.next_id(), 'SQL', now())");
            }
            List<CompletableFuture<HttpResponse<String>>> replies = ports.stream()
                    .map(port -> HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/orders"))
                            .timeout(Duration.ofSeconds(60))
                            .header("Content-Type", "application/json")
                            .POST(HttpRequest.BodyPublishers.ofString(ORDER))
                            .build())
                    .map(request -> http.sendAsync(request, HttpResponse.BodyHandlers.ofString()))
                    .toList();
            for (CompletableFuture<HttpResponse<String>> reply : replies) {
                if (reply.join().statusCode() != 201) {
                    throw new IllegalStateException(
                            "An order was refused: " + reply.join().body());
                }
            }
        }
    }

    private static void printKeys(TestDatabase database, PublicIds publicIds) {
        String format = "  %-19s  %-24s  %6s  %8s  %-15s  %s%n";
        System.out.printf("%nThe newest orders:%n" + format, "key", "time", "worker", "sequence", "public ID", "from");
        for (String row : database.rows("SELECT id, customer FROM orders ORDER BY id DESC LIMIT 5")) {
            long id = Long.parseLong(row.split("\\|")[0]);
            DecodedId decoded = IdLayout.DEFAULT.decode(id);
            System.out.printf(
                    format,
                    id,
                    decoded.timestamp(),
                    decoded.workerId(),
                    decoded.sequence(),
                    publicIds.encode(id),
                    row.endsWith("SQL") ? "SQL" : "a JVM");
        }
    }

    private static void printLeases(TestDatabase database) {
        String format = "  %6s  %-5s  %-26s  %s%n";
        System.out.printf(
                "%nThe lease table, without its free workers:%n" + format, "worker", "state", "expires", "holder");
        for (String row : database.rows(
                "SELECT worker, state, expires_at::timestamptz(0), holder FROM firn_ids.lease_states WHERE state <> 'free' ORDER BY worker")) {
            System.out.printf(format, (Object[]) row.split("\\|"));
        }
    }

    /** A repeat within one table would have failed its INSERT, and one across the tables would show here. */
    private static void checkForDuplicates(TestDatabase database, int expected) {
        String keys = " FROM (SELECT id FROM orders UNION ALL SELECT id FROM order_items) AS keys";
        long all = database.number("SELECT count(*)" + keys);
        long distinct = database.number("SELECT count(DISTINCT id)" + keys);
        long workers = database.number("SELECT count(DISTINCT firn_ids.id_worker(id))" + keys);
        System.out.printf(
                "%nDuplicate check over both tables: %d keys from %d workers, %d duplicates.%n",
                all, workers, all - distinct);
        if (distinct != expected) {
            throw new IllegalStateException("Expected " + expected + " different keys.");
        }
    }
}
