package dev.firn.examples.plain;

import dev.firn.IdLayout;
import dev.firn.testdb.PostgresServer;
import dev.firn.testdb.TestDatabase;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Persistence;
import java.util.List;
import java.util.Map;

/** Saves three books. The one optional argument is a JDBC URL with its user and password. */
public final class Library {
    private Library() {}

    public static void main(String[] arguments) {
        if (arguments.length > 0) {
            saveBooks(Map.of("jakarta.persistence.jdbc.url", arguments[0]));
            return;
        }
        try (PostgresServer server = PostgresServer.start()) {
            saveBooks(connectionTo(server.database()));
        }
    }

    static Map<String, String> connectionTo(TestDatabase database) {
        return Map.of(
                "jakarta.persistence.jdbc.url",
                database.url(),
                "jakarta.persistence.jdbc.user",
                database.user(),
                "jakarta.persistence.jdbc.password",
                database.password());
    }

    /** The lease begins and ends with the factory. */
    static void saveBooks(Map<String, String> connection) {
        try (EntityManagerFactory factory = Persistence.createEntityManagerFactory("library", connection)) {
            factory.runInTransaction(entities -> {
                for (String title : List.of("Snow", "Firn", "Ice")) {
                    Book book = new Book();
                    book.title = title;
                    entities.persist(book);
                    System.out.println(book.title + " has key " + book.id + ": " + IdLayout.DEFAULT.decode(book.id));
                }
            });
        }
    }
}
