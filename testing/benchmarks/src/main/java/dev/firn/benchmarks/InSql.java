package dev.firn.benchmarks;

import dev.firn.Firn;
import dev.firn.testdb.PostgresServer;
import dev.firn.testdb.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** What a key costs inside PostgreSQL 18. The times include the scan that makes the calls, or else the round trip. */
public final class InSql {
    private static final int CALLS = 100_000;
    private static final int STATEMENTS = 4_000;
    static final String BY_HAND = """
            CREATE SEQUENCE plain;
            CREATE FUNCTION by_hand() RETURNS bigint LANGUAGE plpgsql AS $$
            DECLARE
                counted bigint;
                millis  bigint;
            BEGIN
                SELECT nextval('plain') % 4096 INTO counted;
                SELECT floor(extract(epoch FROM clock_timestamp()) * 1000) INTO millis;
                RETURN (millis - 1704067200000) << 22 | 4096 | counted;
            END $$""";

    private InSql() {}

    private record Case(String sql, int statements, int callsEach) {
        static Case scanning(String call) {
            return new Case("SELECT count(" + call + ") FROM generate_series(1, " + CALLS + ") n", 1, CALLS);
        }
    }

    public static void main(String[] arguments) throws SQLException, InterruptedException, ExecutionException {
        Map<String, Case> cases = new LinkedHashMap<>();
        cases.put("next_id", Case.scanning("firn_ids.next_id()"));
        cases.put("by hand", Case.scanning("by_hand()"));
        cases.put("next_ids", new Case("SELECT count(*) FROM firn_ids.next_ids(" + CALLS + ")", 1, CALLS));
        cases.put("nextval", Case.scanning("nextval('plain')"));
        cases.put("gen_random_uuid", Case.scanning("gen_random_uuid()"));
        cases.put("uuidv7", Case.scanning("uuidv7()"));
        cases.put("id_time", Case.scanning("firn_ids.id_time(n::bigint << 40)"));
        cases.put("next_id, a statement each", new Case("SELECT firn_ids.next_id()", STATEMENTS, 1));
        cases.put("by hand, a statement each", new Case("SELECT by_hand()", STATEMENTS, 1));

        try (PostgresServer server = PostgresServer.start(Map.of("fsync", "off", "jit", "off"))) {
            TestDatabase database = server.database();
            Firn.builder(database.dataSource()).sqlMinting(true).start().close();
            database.execute(BY_HAND);
            System.out.println(database.text("SELECT version()"));
            for (int sessions : List.of(1, 4)) {
                Samples nanos = inTurns(database, cases, sessions);
                nanos.print("ns an ID, sessions: " + sessions);
                nanos.printRatio("next_id", "by hand");
                nanos.printRatio("next_ids", "nextval");
                nanos.printRatio("id_time", "by hand");
                nanos.printRatio("next_id, a statement each", "by hand, a statement each");
            }
        }
    }

    private static Samples inTurns(TestDatabase database, Map<String, Case> cases, int sessions)
            throws SQLException, InterruptedException, ExecutionException {
        ExecutorService threads = Executors.newFixedThreadPool(sessions);
        List<Connection> connections = new ArrayList<>();
        try {
            for (int i = 0; i < sessions; i++) {
                connections.add(database.dataSource().getConnection());
            }
            Samples nanos = new Samples();
            for (int round = -1; round < 7; round++) {
                for (Map.Entry<String, Case> named : cases.entrySet()) {
                    Case each = named.getValue();
                    long startNanos = System.nanoTime();
                    for (Future<Boolean> done : threads.invokeAll(
                            connections.stream().map(it -> work(it, each)).toList())) {
                        done.get();
                    }
                    if (round >= 0) {
                        nanos.add(
                                named.getKey(),
                                (System.nanoTime() - startNanos)
                                        / (1.0 * sessions * each.statements() * each.callsEach()));
                    }
                }
            }
            return nanos;
        } finally {
            threads.shutdown();
            for (Connection connection : connections) {
                connection.close();
            }
        }
    }

    private static Callable<Boolean> work(Connection connection, Case each) {
        return () -> {
            try (PreparedStatement statement = connection.prepareStatement(each.sql())) {
                for (int i = 0; i < each.statements(); i++) {
                    statement.executeQuery().close();
                }
            }
            return true;
        };
    }
}
