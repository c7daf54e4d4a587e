package dev.firn.benchmarks;

import dev.firn.Firn;
import dev.firn.testdb.PostgresServer;
import dev.firn.testdb.TestDatabase;
import java.util.List;

/** How long {@code readiness} takes among 5,000 tables that each have a view, when ten of them hold the key and when all do. */
public final class Readiness {
    private Readiness() {}

    public static void main(String[] arguments) {
        Samples millis = new Samples();
        try (PostgresServer server = PostgresServer.start()) {
            TestDatabase database = server.database();
            Firn.builder(database.dataSource()).start().close();
            database.execute("CREATE TABLE t0 (id integer PRIMARY KEY)");
            // Each table refers to the one before it.
            database.execute("""
                    DO $$ BEGIN FOR n IN 1..4999 LOOP
                        EXECUTE format('CREATE TABLE t%s (id integer PRIMARY KEY REFERENCES t%s); CREATE VIEW v%1$s AS TABLE t%1$s', n, n - 1);
                        IF n % 100 = 0 THEN COMMIT; END IF;
                    END LOOP; END $$
                    """);
            for (String holders : List.of("all tables", "ten tables")) {
                for (int round = 0; round < 3; round++) {
                    long startNanos = System.nanoTime();
                    int rows = database.rows("SELECT * FROM firn_ids.readiness('t0')")
                            .size();
                    millis.add(holders + ", " + rows + " rows", (System.nanoTime() - startNanos) / 1e6);
                }
                database.execute("ALTER TABLE t10 DROP CONSTRAINT IF EXISTS t10_id_fkey");
            }
        }
        millis.print("ms for a call");
    }
}
