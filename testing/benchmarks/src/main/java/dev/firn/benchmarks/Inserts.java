package dev.firn.benchmarks;

import dev.firn.Firn;
import dev.firn.testdb.Checkout;
import dev.firn.testdb.PostgresServer;
import dev.firn.testdb.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Inserts through a column default, by pgbench on PostgreSQL 18, with each kind of key in turn. Commits are not synced, because
 * the disk would hide the rest. The argument is the rounds. It draws {@code docs/inserts.svg} anew.
 */
public final class Inserts {
    static final List<Integer> SESSIONS = List.of(1, 4, 16, 64);
    static final List<Integer> ROWS = List.of(1, 100);
    private static final int SECONDS = 3;
    private static final int STALL_MILLIS = 500;

    private Inserts() {}

    private record Key(String name, TestDatabase database) {
        Pgbench run(int sessions, int rows, int seconds, String... options) throws IOException, InterruptedException {
            database.execute("TRUNCATE notes");
            database.execute("CHECKPOINT");
            String values = rows == 1 ? "VALUES (1)" : "SELECT generate_series(1, " + rows + ")";
            return Pgbench.run(database, "INSERT INTO notes (n) " + values, sessions, seconds, options);
        }
    }

    static String point(String key, int sessions, int rows) {
        return "%s, %s sessions, %s rows".formatted(key, sessions, rows);
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        int rounds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 5;
        Map<String, String> settings = Map.of("fsync", "off", "autovacuum", "off", "max_wal_size", "4GB");
        try (PostgresServer server = PostgresServer.start(settings)) {
            System.out.println(server.database().text("SELECT version()"));
            List<Key> keys = keys(server.database());
            List<String> names = keys.stream().map(Key::name).toList();
            Samples rates = new Samples();
            Samples tails = new Samples();
            for (int round = 0; round < rounds; round++) {
                for (int rows : ROWS) {
                    for (int sessions : SESSIONS) {
                        for (Key key : keys) {
                            Pgbench run = key.run(sessions, rows, SECONDS);
                            rates.add(point(key.name(), sessions, rows), run.perSecond() * rows);
                            tails.add(point(key.name(), sessions, rows), Pgbench.percentile(run.transactions(), 0.99));
                        }
                    }
                }
                // None always follows the same one.
                Collections.shuffle(keys, new Random(round));
            }
            print(names, rates, tails);
            Files.writeString(Checkout.file("docs/inserts.svg"), InsertsChart.draw(names, rates));
            for (Key key : keys) {
                if (List.of("next_id", "bigserial").contains(key.name())) {
                    for (int rows : ROWS) {
                        stall(key, rows, rates.median(point(key.name(), 64, rows)) / rows / 2);
                    }
                }
            }
        }
    }

    private static List<Key> keys(TestDatabase admin) {
        TestDatabase today = admin.createSibling();
        Firn.builder(today.dataSource()).sqlMinting(true).start().close();
        TestDatabase byHand = admin.createSibling();
        byHand.execute(InSql.BY_HAND);
        return new ArrayList<>(List.of(
                key("next_id", today, "bigint DEFAULT firn_ids.next_id()"),
                key("bigserial", admin.createSibling(), "bigserial"),
                key("by hand", byHand, "bigint DEFAULT by_hand()"),
                key("uuidv7", admin.createSibling(), "uuid DEFAULT uuidv7()")));
    }

    /** The hand-written function can repeat itself, so no index is unique. */
    private static Key key(String name, TestDatabase database, String column) {
        database.execute("CREATE TABLE notes (id " + column + " NOT NULL, n integer); CREATE INDEX ON notes (id)");
        return new Key(name, database);
    }

    private static void print(List<String> names, Samples rates, Samples tails) {
        System.out.printf("%nRows a second, and the rate of next_id as a share of each other's; then p99 in ms%n");
        for (int rows : ROWS) {
            for (int sessions : SESSIONS) {
                double own = rates.median(point("next_id", sessions, rows));
                System.out.printf("%2d sessions, %3d rows: %,8.0f", sessions, rows, own);
                for (String name : names.subList(1, names.size())) {
                    System.out.printf(" | %s %.2f", name, own / rates.median(point(name, sessions, rows)));
                }
                System.out.printf(
                        " | p99 %.2f, bigserial's %.2f%n",
                        tails.median(point("next_id", sessions, rows)),
                        tails.median(point("bigserial", sessions, rows)));
            }
        }
    }

    /** Locks the table once under a steady load, and prints the median latency before and in each half second after. */
    private static void stall(Key key, int rows, double perSecond) throws IOException, InterruptedException {
        CompletableFuture<Long> ended = CompletableFuture.supplyAsync(
                () -> {
                    key.database().execute("BEGIN; LOCK notes; SELECT pg_sleep(" + STALL_MILLIS / 1000.0 + "); COMMIT");
                    return System.currentTimeMillis();
                },
                CompletableFuture.delayedExecutor(3, TimeUnit.SECONDS));
        Pgbench run = key.run(64, rows, 8, "--rate=" + Math.round(perSecond));
        System.out.printf(
                "%nStall, %s, at %.0f statements a second. Median ms before:", point(key.name(), 64, rows), perSecond);
        for (long from : List.of(-1500L, 0L, 500L, 1000L, 1500L, 2000L, 2500L)) {
            double start = (double) (ended.join() + from);
            List<Pgbench.Transaction> part = run.transactions().stream()
                    .filter(it -> it.endedMillis() >= start && it.endedMillis() < start + 500)
                    .toList();
            System.out.printf(from == 0 ? "; after: %.2f" : " %.2f", Pgbench.percentile(part, 0.5));
        }
        System.out.println();
    }
}
