package dev.firn.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.HikariDataSource;
import dev.firn.Firn;
import dev.firn.LeasedIdGenerator;
import dev.firn.testdb.ChildProcess;
import dev.firn.testdb.Ports;
import dev.firn.testdb.PostgresServer;
import dev.firn.testdb.Programs;
import dev.firn.testdb.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PgBouncerTest {
    private static final String SESSION = """
            SELECT current_setting('statement_timeout'), current_setting('lock_timeout'),
                   current_setting('idle_in_transaction_session_timeout'), current_setting('synchronous_commit'),
                   current_setting('search_path'), (SELECT count(*) FROM pg_prepared_statements),
                   (SELECT count(*) FROM pg_locks WHERE pid = pg_backend_pid() AND locktype = 'advisory')""";

    @Test
    void tenNodesShareTwoServerConnectionsInTransactionModeAndLeakNothing(@TempDir Path folder) throws Exception {
        Optional<String> program = Programs.find("pgbouncer");
        assumeTrue(program.isPresent(), "pgbouncer is not installed");
        int port = Ports.free();
        try (PostgresServer server = PostgresServer.start(Map.of("synchronous_commit", "off"));
                ChildProcess bouncer =
                        new ChildProcess(List.of(program.get(), configure(folder, server, port)), Map.of());
                HikariDataSource pool = new HikariDataSource()) {
            TestDatabase pooled = server.database().via(port);
            String untouched = server.database().text(SESSION);
            await().ignoreExceptions().until(() -> pooled.text(SESSION).equals(untouched));
            // Lasting client connections are the ones on which a driver would begin to name its statements.
            pool.setDataSource(pooled.dataSource());

            List<LeasedIdGenerator> nodes = Fleet.startTogether(
                    10,
                    () -> Firn.builder(pool)
                            .renewalPeriod(Duration.ofMillis(100))
                            .start());
            try {
                await().atMost(Duration.ofMinutes(1))
                        .pollInterval(Duration.ofMillis(10))
                        .until(() -> {
                            assertThat(pooled.text(SESSION)).isEqualTo(untouched);
                            return nodes.stream().allMatch(node -> node.status().renewals() >= 20);
                        });
                assertThat(nodes.stream()
                                .map(node -> node.layout().decode(node.next()).workerId()))
                        .doesNotHaveDuplicates();
                assertThat(nodes).allMatch(node -> node.status().renewalFailures() == 0);
            } finally {
                nodes.forEach(LeasedIdGenerator::close);
            }
            assertThat(pooled.heldWorkers()).isZero();
            assertThat(bouncer.output()).doesNotContain("ERROR");
        }
    }

    private static String configure(Path folder, PostgresServer server, int port) throws IOException {
        // PgBouncer refuses to run as root.
        String user = System.getProperty("user.name").equals("root") ? "user = nobody" : "";
        return Files.writeString(folder.resolve("pgbouncer.ini"), """
                [databases]
                postgres = host=127.0.0.1 port=%s user=postgres
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %s
                unix_socket_dir =
                auth_type = any
                pool_mode = transaction
                default_pool_size = 2
                ignore_startup_parameters = extra_float_digits
                %s
                """.formatted(
                                server.database().address().getPort(), port, user))
                .toString();
    }
}
