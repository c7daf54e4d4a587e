package dev.firn.benchmarks;

import dev.firn.testdb.ChildProcess;
import dev.firn.testdb.Programs;
import dev.firn.testdb.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One run of the installed pgbench, with one prepared statement. */
record Pgbench(double perSecond, List<Transaction> transactions) {
    /** Under a fixed rate, the latency counts from when the transaction was due. */
    record Transaction(double endedMillis, double latencyMillis) {}

    static Pgbench run(TestDatabase database, String sql, int sessions, int seconds, String... options)
            throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("firn-pgbench");
        Path script = Files.writeString(folder.resolve("script"), sql);
        List<String> command = new ArrayList<>(List.of(
                Programs.find("pgbench").orElseThrow(() -> new IllegalStateException("Install pgbench.")),
                "--no-vacuum",
                "--protocol=prepared",
                "--client=" + sessions,
                "--time=" + seconds,
                "--file=" + script,
                "--log",
                "--log-prefix=" + folder.resolve("log")));
        command.addAll(List.of(options));
        command.add(database.url().replace("jdbc:postgresql://", "postgresql://postgres@"));
        String output = ChildProcess.run(command.toArray(String[]::new));
        Files.delete(script);
        List<Transaction> transactions = new ArrayList<>();
        try (Stream<Path> logs = Files.list(folder)) {
            for (Path log : logs.toList()) {
                Files.readAllLines(log).stream().map(Pgbench::parse).forEach(transactions::add);
                Files.delete(log);
            }
        }
        Files.delete(folder);
        return new Pgbench(Double.parseDouble(output.split("tps = ", 2)[1].split(" ", 2)[0]), transactions);
    }

    private static Transaction parse(String line) {
        String[] fields = line.split(" ", -1);
        return new Transaction(
                Double.parseDouble(fields[4]) * 1000 + Double.parseDouble(fields[5]) / 1000,
                Double.parseDouble(fields[2]) / 1000);
    }

    static double percentile(List<Transaction> transactions, double share) {
        double[] sorted = transactions.stream()
                .mapToDouble(Transaction::latencyMillis)
                .sorted()
                .toArray();
        return sorted[(int) (share * (sorted.length - 1))];
    }
}
