package dev.firn.examples.schemes;

import dev.firn.testdb.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.jspecify.annotations.Nullable;

/** One writer, with session factories of its own as a separate process would have. */
final class Inserter implements AutoCloseable {
    private static final int ROWS_PER_TRANSACTION = 1000;

    private final Scheme scheme;
    private final @Nullable TicketClient tickets;
    private final AtomicLong creations;
    private final List<SessionFactory> factories = new ArrayList<>();
    private final Shards shards;

    Inserter(Scheme scheme, Shards shards, Pools pools, @Nullable TicketClient tickets, AtomicLong creations) {
        this.scheme = scheme;
        this.shards = shards;
        this.tickets = tickets;
        this.creations = creations;
        for (TestDatabase shard : shards.databases) {
            Configuration configuration =
                    new Configuration().addAnnotatedClass(scheme.newRow.get().getClass());
            configuration.getProperties().put("jakarta.persistence.nonJtaDataSource", pools.open(shard));
            factories.add(configuration.buildSessionFactory());
        }
    }

    void insert(int rows) {
        for (int left = rows; left > 0; left -= ROWS_PER_TRANSACTION) {
            int count = Math.min(left, ROWS_PER_TRANSACTION);
            factories.get(shards.nextTurn()).inStatelessTransaction(session -> {
                session.setJdbcBatchSize(50);
                for (int i = 0; i < count; i++) {
                    session.insert(newRow());
                }
            });
        }
    }

    private Row newRow() {
        Row row = scheme.newRow.get();
        row.created = creations.getAndIncrement();
        if (row instanceof Row.Ticket ticket) {
            ticket.id = Objects.requireNonNull(tickets).next();
        }
        return row;
    }

    @Override
    public void close() {
        factories.forEach(SessionFactory::close);
    }
}
