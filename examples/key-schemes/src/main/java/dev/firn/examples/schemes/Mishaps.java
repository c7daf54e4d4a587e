package dev.firn.examples.schemes;

import dev.firn.testdb.PostgresServer;
import dev.firn.testdb.TestDatabase;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** What happens to the database-side schemes when a second shard arrives, or something fails. */
final class Mishaps {
    private Mishaps() {}

    /** Returns how many of 2,000 keys repeat, over two shards with these key columns. */
    static long collisions(TestDatabase server, List<String> keyByShard) {
        try (Shards shards = new Shards(server, keyByShard)) {
            insert(Scheme.AUTO_INCREMENT, shards, 2000);
            return Shards.duplicatesAmong(shards.keys());
        }
    }

    /** Returns how many keys are skipped when the application, with a block in hand, and its database crash. */
    static long gapAfterCrash() throws IOException, InterruptedException {
        try (PostgresServer server = PostgresServer.start();
                Shards shards = new Shards(server.database(), Scheme.BLOCKS.keyByShard)) {
            // Hibernate never hands a block back, so closing it loses as much as a crash.
            insert(Scheme.BLOCKS, shards, 10);
            server.crash();
            server.resume();
            insert(Scheme.BLOCKS, shards, 1);
            List<Shards.Key> keys = shards.keys();
            return keys.get(10).number() - keys.get(9).number() - 1;
        }
    }

    record Failover(long rows, long duplicates, long odd, long even) {}

    /** Inserts 2,000 rows, and stops the odd server halfway. */
    static Failover ticketFailover(TestDatabase server) {
        try (TicketServers tickets = new TicketServers();
                Shards shards = new Shards(server, Scheme.TICKETS.keyByShard);
                Pools pools = new Pools();
                Inserter inserter =
                        new Inserter(Scheme.TICKETS, shards, pools, tickets.client(pools), new AtomicLong())) {
            inserter.insert(1000);
            tickets.odd.stop();
            inserter.insert(1000);
            List<Shards.Key> keys = shards.keys();
            long odd = keys.stream().filter(key -> key.number() % 2 == 1).count();
            return new Failover(keys.size(), Shards.duplicatesAmong(keys), odd, keys.size() - odd);
        }
    }

    private static void insert(Scheme scheme, Shards shards, int rows) {
        try (Pools pools = new Pools();
                Inserter inserter = new Inserter(scheme, shards, pools, null, new AtomicLong())) {
            inserter.insert(rows);
        }
    }
}
