package dev.firn.examples.schemes;

import dev.firn.testdb.PostgresServer;
import java.util.List;

/** Two servers that hand out numbers, one the odd and one the even. */
final class TicketServers implements AutoCloseable {
    final PostgresServer odd = start(1);
    final PostgresServer even = start(2);

    private static PostgresServer start(int first) {
        PostgresServer server = PostgresServer.start();
        server.database().execute("CREATE SEQUENCE tickets START " + first + " INCREMENT 2");
        return server;
    }

    TicketClient client(Pools pools) {
        return new TicketClient(List.of(pools.open(odd.database()), pools.open(even.database())));
    }

    @Override
    public void close() {
        odd.close();
        even.close();
    }
}
