package dev.firn.upgrade;

import static dev.firn.upgrade.Version.RELEASED;
import static dev.firn.upgrade.Version.TODAY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.IdLayout;
import dev.firn.testdb.PostgresServer;
import dev.firn.testdb.TestDatabase;
import java.time.Instant;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What schemas 2 and 8 stored opens whole, by each way of migrating. On schema 2 the release writes what 0.1.0 did. */
class StoredDataTest {
    enum Way {
        JDBC,
        PRIVATE_FLYWAY,
        /** The files are among the application's migrations, and Firn may not migrate. */
        OWN_COPIES
    }

    private static final List<String> FRESH = Schemas.freshDefinition(TODAY);
    private static final String LONG_LEASE = "firn.lease-duration=3m";
    private static final String ROWS = """
            SELECT concat_ws(' ', epoch_ms, tick_ms, timestamp_bits, datacenter_bits, worker_bits, sequence_bits,
                             longest_lease_ms, restamped_us, not_before_ms) FROM firn_ids.layout
            UNION ALL SELECT l::text FROM firn_ids.worker_leases l WHERE worker_id < 2 ORDER BY 1
            """;

    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    private void flyway(String historySchema, String target) {
        Flyway.configure()
                .dataSource(database.dataSource())
                .schemas(historySchema)
                .locations("classpath:firn/migration")
                .target(target)
                .load()
                .migrate();
    }

    private void create(int schema, Way way) {
        flyway(way == Way.PRIVATE_FLYWAY ? "firn_ids" : "public", "" + schema);
    }

    private void migrate(Way way) {
        if (way == Way.OWN_COPIES) {
            flyway("public", "latest");
        }
        TODAY.start(
                        way == Way.PRIVATE_FLYWAY ? Entry.STARTER : Entry.CORE,
                        database,
                        "firn.worker-range=2-2",
                        "firn.migrate=" + (way != Way.OWN_COPIES))
                .close();
    }

    private long mintOnTheRelease(String... more) {
        try (Node node = RELEASED.start(Entry.CORE, database, more)) {
            return node.next();
        }
    }

    @ParameterizedTest
    @CsvSource({"2, JDBC", "2, PRIVATE_FLYWAY", "2, OWN_COPIES", "8, JDBC", "8, PRIVATE_FLYWAY", "8, OWN_COPIES"})
    void marksLayoutAndLongestLeaseSurviveWithNoLoss(int schema, Way way) {
        create(schema, way);
        long id = mintOnTheRelease("firn.migrate=false", "firn.worker-range=0-1", LONG_LEASE);
        database.execute("CREATE VIEW dated AS SELECT firn_ids.id_time(%1$s) AS at, (firn_ids.decode_id(%1$s)).worker"
                .formatted(id));
        List<String> rows = database.rows(ROWS);
        List<String> decoded = database.rows("TABLE dated");

        migrate(way);

        assertThat(database.rows(ROWS)).isEqualTo(rows);
        assertThat(database.rows("TABLE dated")).isEqualTo(decoded);
        assertThat(Schemas.definition(database)).isEqualTo(FRESH);
        assertThat(database.number("SELECT longest_lease_ms FROM firn_ids.constants()"))
                .isEqualTo(180_000);
    }

    @ParameterizedTest
    @CsvSource({"JDBC", "PRIVATE_FLYWAY", "OWN_COPIES"})
    void reservationsHistoryAndAllThatCallsFirnsFunctionsSurvive(Way way) {
        create(8, way);
        long id = mintOnTheRelease("firn.worker-range=0-1", "firn.sql-minting=true");
        database.execute("""
                CREATE TABLE notes (id bigint PRIMARY KEY DEFAULT firn_ids.next_id(),
                                    created timestamptz GENERATED ALWAYS AS (firn_ids.id_time(id)) STORED);
                CREATE INDEX ON notes (firn_ids.id_time(id));
                INSERT INTO notes (id) VALUES (DEFAULT), (firn_ids.import_id('2025-01-01Z', 1))
                """);
        String kept = """
                SELECT r::text FROM firn_ids.reserved_workers r
                UNION ALL SELECT h::text FROM firn_ids.lease_history h WHERE worker_id < 2
                UNION ALL SELECT firn_ids.minted_by(%s)
                UNION ALL SELECT firn_ids.import_id('2025-01-01Z', 1)::text ORDER BY 1
                """.formatted(id);
        List<String> before = database.rows(kept);
        long highest = database.number("SELECT max(id) FROM firn_ids.next_ids(1000000) id");

        migrate(way);

        assertThat(database.rows(kept)).isEqualTo(before).hasSize(5);
        database.execute("TRUNCATE firn_ids.layout, firn_ids.worker_leases");
        long next = database.number("INSERT INTO notes DEFAULT VALUES RETURNING id");
        assertThat(next).isGreaterThan(highest);
        assertThat(IdLayout.DEFAULT.decode(next).workerId())
                .isEqualTo(IdLayout.DEFAULT.decode(highest).workerId());
        assertThat(database.number("SELECT count(*) FROM notes WHERE firn_ids.id_time(id) = created"))
                .isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'@omit'", "NULL", "'[1]'", "'{\"longest_lease_ms\": \"long\"}'"})
    void aCommentThatAToolHasOverwrittenCostsALossAndNoMore(String comment) {
        mintOnTheRelease(LONG_LEASE);
        database.execute("COMMENT ON FUNCTION firn_ids.remember IS " + comment);

        try (Node node = TODAY.start(Entry.CORE, database)) {
            assertThat(IdLayout.DEFAULT.decode(node.next()).timestamp())
                    .isAfter(Instant.now().plusSeconds(150));
        }
    }

    @Test
    void theLongestLeaseIsCarriedOverFromTablesThatWereEmptied() {
        mintOnTheRelease(LONG_LEASE);
        database.execute("TRUNCATE firn_ids.layout, firn_ids.worker_leases");

        try (Node node = TODAY.start(Entry.CORE, database)) {
            assertThat(IdLayout.DEFAULT.decode(node.next()).timestamp())
                    .isAfter(Instant.now().plusSeconds(150));
        }
    }

    @ParameterizedTest(name = "it has been through a recovery: {0}")
    @ValueSource(booleans = {false, true})
    void aShardKeepsItsWorkerUnlessItMayBeAPhysicalCopy(boolean recovered) throws Exception {
        String worker = "SELECT worker FROM firn_ids.constants()";
        try (PostgresServer server = PostgresServer.start()) {
            TestDatabase shard = server.database();
            String[] settings = {
                "firn.sql-minting=true",
                "firn.datasource.url=" + database.url(),
                "firn.datasource.username=postgres",
                "firn.datasource.password=" + database.password()
            };
            RELEASED.start(Entry.STARTER, shard, settings).close();
            long before = shard.number(worker);
            if (recovered) {
                server.crash();
                server.resume();
            }

            TODAY.start(Entry.STARTER, shard, settings).close();

            assertThat(shard.number(worker) != before).isEqualTo(recovered);
        }
    }

    @Test
    void aCopyThatWasMadeBeforeTheMigrationIsStillNoticed() {
        mintOnTheRelease("firn.sql-minting=true");
        String worker = "SELECT worker FROM firn_ids.constants()";
        try (TestDatabase copy = database.named(database.name() + "_copy")) {
            database.named("postgres").execute("CREATE DATABASE " + copy.name() + " TEMPLATE " + database.name());

            try (Node node = TODAY.start(Entry.CORE, copy, "firn.sql-minting=true")) {
                assertThat(IdLayout.DEFAULT.decode(node.next()).timestamp()).isAfter(Instant.now());
            }

            assertThat(copy.number(worker)).isNotEqualTo(database.number(worker));
        }
    }
}
