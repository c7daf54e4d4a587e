package dev.firn.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import dev.firn.Firn;
import dev.firn.LeasedIdGenerator;
import dev.firn.testdb.ChildProcess;
import dev.firn.testdb.PostgresServer;
import dev.firn.testdb.Released;
import dev.firn.testdb.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a renewal costs the server, in the last release and today: the processor time of its backend, which Linux reports. The
 * argument is the size of the fleet in the table, 200 by default. Commits are not synced, because the disk would hide the rest.
 */
public final class Renewal {
    /** Three hours of renewals at the default period. */
    private static final int RENEWALS_UNDER_A_SNAPSHOT = 1_080;

    private static final int RENEWALS = 200;
    private static final int ROUNDS = 7;

    private Renewal() {}

    private record Side(String classPath, TestDatabase database) {
        double microsForEachRenewal() throws IOException, InterruptedException {
            String java =
                    Path.of(System.getProperty("java.home"), "bin", "java").toString();
            String output = ChildProcess.run(java, "-cp", classPath, Measurement.class.getName(), database.url());
            return Double.parseDouble(output.substring(output.lastIndexOf('=') + 1));
        }
    }

    public static void main(String[] arguments) throws IOException, InterruptedException, SQLException {
        try (PostgresServer server = PostgresServer.start(Map.of("fsync", "off"))) {
            Map<String, Side> sides = new LinkedHashMap<>();
            sides.put(
                    "released", new Side(Released.classPath(), server.database().createSibling()));
            sides.put(
                    "today",
                    new Side(
                            System.getProperty("java.class.path"),
                            server.database().createSibling()));
            System.out.println(server.database().text("SELECT version()"));
            for (Side side : sides.values()) {
                side.microsForEachRenewal();
                side.database().execute("""
                        UPDATE firn_ids.worker_leases SET holder = 'other', expires_at = now() + interval '1 h' WHERE worker_id < %s;
                        ANALYZE
                        """.formatted(arguments.length > 0 ? Integer.parseInt(arguments[0]) : 200));
            }
            report(sides, ROUNDS, "");
            try (Connection first =
                            sides.get("released").database().dataSource().getConnection();
                    Connection second =
                            sides.get("today").database().dataSource().getConnection()) {
                for (Connection reader : List.of(first, second)) {
                    try (Statement statement = reader.createStatement()) {
                        statement.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT");
                    }
                }
                for (Side side : sides.values()) {
                    renewTheFleet(side.database());
                }
                report(sides, 3, ", with an old snapshot");
            }
        }
    }

    private static void renewTheFleet(TestDatabase database) throws SQLException {
        try (Connection connection = database.dataSource().getConnection();
                Statement statement = connection.createStatement()) {
            for (int i = 0; i < RENEWALS_UNDER_A_SNAPSHOT; i++) {
                statement.execute(
                        "UPDATE firn_ids.worker_leases SET expires_at = expires_at + interval '1 s' WHERE holder = 'other'");
            }
        }
    }

    private static void report(Map<String, Side> sides, int rounds, String condition)
            throws IOException, InterruptedException {
        Samples micros = new Samples();
        for (int round = 0; round < rounds; round++) {
            for (Map.Entry<String, Side> side : sides.entrySet()) {
                micros.add(side.getKey(), side.getValue().microsForEachRenewal());
            }
        }
        micros.print("microseconds of the server's processor for a renewal" + condition);
        micros.printRatio("today", "released");
    }

    /** Runs in a JVM of its own, on either version's jars. The argument is the JDBC URL. */
    public static final class Measurement {
        private Measurement() {}

        public static void main(String[] arguments) throws IOException, InterruptedException, SQLException {
            try (HikariDataSource pool = new HikariDataSource()) {
                pool.setDataSource(new TestDatabase(arguments[0], "postgres", "").dataSource());
                pool.setMaximumPoolSize(1);
                Path statistics = statisticsOfBackend(pool);
                try (LeasedIdGenerator ids =
                        Firn.builder(pool).renewalPeriod(Duration.ofMillis(10)).start()) {
                    long first = awaitRenewals(ids, 20);
                    long before = cpuNanos(statistics);
                    long last = awaitRenewals(ids, first + RENEWALS);
                    long spent = cpuNanos(statistics) - before;
                    if (ids.status().renewalFailures() > 0) {
                        throw new IllegalStateException("A renewal failed.");
                    }
                    System.out.println("micros=" + spent / 1000.0 / (double) (last - first));
                }
            }
        }

        private static Path statisticsOfBackend(HikariDataSource pool) throws SQLException {
            try (Connection connection = pool.getConnection();
                    Statement statement = connection.createStatement();
                    ResultSet row = statement.executeQuery("SELECT pg_backend_pid()")) {
                row.next();
                return Path.of("/proc", row.getString(1), "schedstat");
            }
        }

        private static long cpuNanos(Path statistics) throws IOException {
            return Long.parseLong(Files.readString(statistics).split(" ", 2)[0]);
        }

        private static long awaitRenewals(LeasedIdGenerator ids, long count) throws InterruptedException {
            while (ids.status().renewals() < count) {
                Thread.sleep(20);
            }
            return ids.status().renewals();
        }
    }
}
