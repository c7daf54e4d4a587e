package dev.firn.examples.schemes;

import dev.firn.testdb.PostgresServer;
import dev.firn.testdb.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Runs every scheme, prints a table and writes a chart. The arguments, if any, are the numbers of rows. */
public final class Comparison {
    private static final Path CHART = Path.of("examples", "key-schemes", "target", "key-schemes.svg");

    private Comparison() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (!Stream.of(arguments).allMatch(rows -> rows.matches("[1-9][0-9]{3,6}"))) {
            System.err.println(
                    "Each argument is a number of rows, from 1000 to 9999999. The default is 100000 1000000.");
            System.exit(2);
        }
        List<Integer> sizes = arguments.length == 0
                ? List.of(100_000, 1_000_000)
                : Stream.of(arguments).map(Integer::valueOf).distinct().sorted().toList();
        List<Trial> trials = new ArrayList<>();
        try (PostgresServer server = PostgresServer.start();
                TicketServers tickets = new TicketServers()) {
            tellMishaps(server.database());
            for (Scheme scheme : Scheme.values()) {
                System.out.println("Warming up: " + scheme.title);
                Trial.run(scheme, 1, Math.min(sizes.get(0), 50_000), server.database(), tickets);
            }
            for (int rows : sizes) {
                for (Scheme scheme : Scheme.values()) {
                    for (int writers : new int[] {1, 4}) {
                        System.out.printf(
                                "[%d/%d] %s, %,d rows, writers: %d%n",
                                trials.size() + 1,
                                sizes.size() * Scheme.values().length * 2,
                                scheme.title,
                                rows,
                                writers);
                        trials.add(Trial.run(scheme, writers, rows, server.database(), tickets));
                    }
                }
            }
        }
        printTable(trials);
        Files.writeString(
                CHART,
                Chart.of(trials.stream()
                        .filter(trial -> trial.rows() == sizes.get(sizes.size() - 1))
                        .toList()));
        System.out.println("\nThe chart is in " + CHART);
    }

    private static void tellMishaps(TestDatabase server) throws IOException, InterruptedException {
        String plain = Scheme.AUTO_INCREMENT.keyByShard.get(0);
        System.out.println("Auto-increment on two independent shards: "
                + Mishaps.collisions(server, List.of(plain, plain)) + " of 2000 keys repeat.");
        System.out.println("With a stride and an offset for each shard: "
                + Mishaps.collisions(server, Scheme.STRIDE.keyByShard) + " repeat.");
        System.out.println(
                "Blocks, when application and database crash: a gap of " + Mishaps.gapAfterCrash() + " keys.");
        Mishaps.Failover failover = Mishaps.ticketFailover(server);
        System.out.printf(
                "Ticket servers, the odd one stopped halfway: %d rows, %d odd, %d even, %d repeat.%n%n",
                failover.rows(), failover.odd(), failover.even(), failover.duplicates());
    }

    private static void printTable(List<Trial> trials) {
        System.out.println("""

                | Rows      | Scheme           | Writers | Inserts/s | Trips/ID | Index MB | Leaf % | WAL MB | Displacement |
                |----------:|------------------|--------:|----------:|---------:|---------:|-------:|-------:|-------------:|""");
        for (Trial trial : trials) {
            System.out.printf(
                    Locale.ROOT,
                    "| %,9d | %-16s | %7d | %,9.0f | %8.3f | %8.1f | %6.0f | %6.0f | %,12.1f |%n",
                    trial.rows(),
                    trial.scheme().title,
                    trial.writers(),
                    trial.insertsPerSecond(),
                    trial.roundTripsPerId(),
                    trial.indexMegabytes(),
                    trial.leafDensity(),
                    trial.walMegabytes(),
                    trial.displacement());
        }
    }
}
