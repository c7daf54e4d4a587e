package dev.firn.examples.schemes;

import dev.firn.testdb.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The figures of one scheme under one load.
 *
 * @param roundTripsPerId statements and batches sent for each row, those for keys and leases included
 * @param displacement how many places a row's rank by key lies from its rank by creation, on average
 */
record Trial(
        Scheme scheme,
        int writers,
        int rows,
        double insertsPerSecond,
        double roundTripsPerId,
        double indexMegabytes,
        double leafDensity,
        double walMegabytes,
        double displacement) {
    static Trial run(Scheme scheme, int writers, int rows, TestDatabase server, TicketServers tickets) {
        AtomicLong creations = new AtomicLong();
        List<Inserter> inserters = new ArrayList<>();
        try (Shards shards = new Shards(server, scheme.keyByShard);
                Pools pools = new Pools()) {
            long roundTrips;
            long walBytes;
            long nanos;
            try {
                for (int i = 0; i < writers; i++) {
                    inserters.add(new Inserter(scheme, shards, pools, tickets.client(pools), creations));
                }
                server.execute("CHECKPOINT");
                roundTrips = -pools.roundTrips();
                walBytes = -walBytes(server, tickets);
                nanos = -System.nanoTime();
                insertSideBySide(inserters, rows);
                nanos += System.nanoTime();
                roundTrips += pools.roundTrips();
                walBytes += walBytes(server, tickets);
            } finally {
                inserters.forEach(Inserter::close);
            }

            List<Shards.Key> keys = shards.keys();
            if (keys.size() - Shards.duplicatesAmong(keys) != rows) {
                throw new IllegalStateException(scheme.title + " did not store " + rows + " different keys.");
            }
            double displacement = IntStream.range(0, rows)
                    .mapToLong(rank -> Math.abs(keys.get(rank).created() - rank))
                    .average()
                    .orElseThrow();
            return new Trial(
                    scheme,
                    writers,
                    rows,
                    rows * 1e9 / nanos,
                    (double) roundTrips / rows,
                    shards.sumOfIndex("index_size") / 1e6,
                    shards.sumOfIndex("avg_leaf_density") / shards.databases.size(),
                    walBytes / 1e6,
                    displacement);
        }
    }

    private static void insertSideBySide(List<Inserter> inserters, int rows) {
        int writers = inserters.size();
        CompletableFuture.allOf(IntStream.range(0, writers)
                        .mapToObj(i -> CompletableFuture.runAsync(
                                () -> inserters.get(i).insert((rows + i) / writers), work -> new Thread(work).start()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    private static long walBytes(TestDatabase server, TicketServers tickets) {
        return Stream.of(server, tickets.odd.database(), tickets.even.database())
                .mapToLong(database -> database.number("SELECT pg_current_wal_insert_lsn() - '0/0'"))
                .sum();
    }
}
