package dev.firn.examples.schemes;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;

/** Asks the ticket servers in turn, and rests one that has failed. For one thread. */
final class TicketClient {
    private static final long REST_NANOS = 10_000_000_000L;

    private final List<DataSource> servers;
    private int turn;
    private int resting = -1;
    private long restingSinceNanos;

    TicketClient(List<DataSource> servers) {
        this.servers = servers;
    }

    long next() {
        turn = 1 - turn;
        int first = turn == resting && System.nanoTime() - restingSinceNanos < REST_NANOS ? 1 - turn : turn;
        try {
            return ask(first);
        } catch (SQLException failed) {
            resting = first;
            restingSinceNanos = System.nanoTime();
            try {
                return ask(1 - first);
            } catch (SQLException alsoFailed) {
                alsoFailed.addSuppressed(failed);
                throw new IllegalStateException("Neither ticket server answers.", alsoFailed);
            }
        }
    }

    private long ask(int server) throws SQLException {
        try (Connection connection = servers.get(server).getConnection();
                PreparedStatement statement = connection.prepareStatement("SELECT nextval('tickets')");
                ResultSet ticket = statement.executeQuery()) {
            ticket.next();
            return ticket.getLong(1);
        }
    }
}
