package dev.firn.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.firn.testdb.PostgresServer;
import dev.firn.testdb.TestDatabase;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs the JMH benchmarks in rounds of one fork each. Arguments: the rounds, and a pattern for the benchmarks. */
public final class Jmh {
    private Jmh() {}

    public static void main(String[] arguments) throws RunnerException {
        int rounds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 5;
        String pattern = arguments.length > 1 ? arguments[1] : ".";
        Samples nanos = new Samples();
        Samples bytes = new Samples();
        try (PostgresServer server = PostgresServer.start()) {
            for (int round = 1; round <= rounds; round++) {
                System.out.println("Round " + round + " of " + rounds);
                for (RunResult result : new Runner(options(server.database())
                                .include(pattern)
                                .exclude("PublicIdCalls|JsonCalls")
                                .build())
                        .run()) {
                    String method = result.getParams().getBenchmark().replaceFirst(".*\\.", "");
                    String contestant = result.getParams().getParam("contestant");
                    String name = contestant == null ? method : method + " " + contestant;
                    nanos.add(name, result.getPrimaryResult().getStatistics().getPercentile(50));
                    bytes.add(
                            name,
                            requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
                                    .getScore());
                }
            }
        }
        nanos.print("ns per ID");
        bytes.print("bytes allocated per ID");
        System.out.println();
        for (String method : List.of("next", "twoThreads")) {
            for (String peer : List.of("BASELINE", "COSID", "HUTOOL", "TSID_FACTORY", "UUID_V7")) {
                nanos.printRatio(method + " FIRN", method + " " + peer);
            }
            nanos.printRatio(method + " FIRN_CACHED_CLOCK", method + " MYBATIS_PLUS");
        }
        nanos.printRatio("batch", "next FIRN");
    }

    /** Returns the median time of a single benchmark. */
    static double nanos(String classPath, ChainedOptionsBuilder options) throws RunnerException {
        // JMH gives a fork the class path that this property names.
        System.setProperty("java.class.path", classPath);
        return new Runner(options.build())
                .runSingle()
                .getPrimaryResult()
                .getStatistics()
                .getPercentile(50);
    }

    /** One short fork, with its lease in the given database. */
    static ChainedOptionsBuilder options(TestDatabase database) {
        return options().jvmArgsPrepend("-D" + Contestant.DATABASE + "=" + database.url());
    }

    static ChainedOptionsBuilder options() {
        return new OptionsBuilder()
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .forks(1)
                .warmupIterations(3)
                .warmupTime(TimeValue.milliseconds(400))
                .measurementIterations(5)
                .measurementTime(TimeValue.milliseconds(250))
                .addProfiler(GCProfiler.class)
                .jvmArgsAppend("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch")
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
    }
}
