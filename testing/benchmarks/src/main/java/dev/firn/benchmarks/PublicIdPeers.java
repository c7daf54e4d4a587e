package dev.firn.benchmarks;

import dev.firn.testdb.Released;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;

/** Times public IDs and their JSON beside the last release and two peers, one fork of each in turn. The argument is the rounds. */
public final class PublicIdPeers {
    private static final List<String> METHODS = List.of("encode", "decode");

    private PublicIdPeers() {}

    private record Side(String name, String classPath, PublicIdCalls.Library library) {
        double nanos(String method) throws RunnerException {
            return Jmh.nanos(classPath, fork(method).param("library", library.name()));
        }

        double nanosToWrite(JsonCalls.Case written) throws RunnerException {
            return Jmh.nanos(
                    classPath,
                    Jmh.options()
                            .include("JsonCalls")
                            .param("written", written.name())
                            .warmupIterations(6));
        }
    }

    public static void main(String[] arguments) throws RunnerException {
        int rounds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 5;
        String today = System.getProperty("java.class.path");
        List<Side> sides = new ArrayList<>(List.of(
                new Side("today", today, PublicIdCalls.Library.FIRN),
                new Side("with a prefix", today, PublicIdCalls.Library.FIRN_WITH_A_PREFIX),
                new Side("released", Released.classPath(), PublicIdCalls.Library.FIRN),
                new Side("Sqids", today, PublicIdCalls.Library.SQIDS),
                new Side("Bouncy Castle", today, PublicIdCalls.Library.BOUNCY_CASTLE)));
        Samples nanos = new Samples();
        Samples responses = new Samples();
        for (int round = 1; round <= rounds; round++) {
            System.out.println("Round " + round + " of " + rounds);
            for (String method : METHODS) {
                for (Side side : sides) {
                    nanos.add(method + " " + side.name(), side.nanos(method));
                }
            }
            for (JsonCalls.Case written : JsonCalls.Case.values()) {
                for (Side side : sides) {
                    if (side.library() == PublicIdCalls.Library.FIRN) {
                        responses.add(written + " " + side.name(), side.nanosToWrite(written) / 1000);
                    }
                }
            }
            nanos.add("ten AES blocks", Jmh.nanos(today, fork("tenBlocks")));
            Collections.reverse(sides);
        }
        nanos.print("ns per ID");
        System.out.println();
        for (String method : METHODS) {
            for (String other : List.of("released", "Sqids", "Bouncy Castle")) {
                nanos.printRatio(method + " today", method + " " + other);
            }
            nanos.printRatio(method + " today", "ten AES blocks");
            nanos.printRatio(method + " with a prefix", method + " today");
        }
        responses.print("microseconds per response");
        System.out.println();
        for (JsonCalls.Case written : JsonCalls.Case.values()) {
            responses.printRatio(written + " today", written + " released");
        }
    }

    private static ChainedOptionsBuilder fork(String method) {
        return Jmh.options().include("PublicIdCalls.*\\." + method + "$");
    }
}
