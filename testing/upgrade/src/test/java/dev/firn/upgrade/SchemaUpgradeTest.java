package dev.firn.upgrade;

import static dev.firn.upgrade.Version.RELEASED;
import static dev.firn.upgrade.Version.TODAY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.IdLayout;
import dev.firn.testdb.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

/** A fleet rolls forward from the last release, and perhaps back. */
class SchemaUpgradeTest {
    private static final String ONE_WORKER = "firn.worker-range=0-0";
    private static final String RENEW_OFTEN = "firn.renewal-period=100ms";
    private static final List<String> OLD_SCHEMA = Schemas.freshDefinition(RELEASED);
    private static final List<String> NEW_SCHEMA = Schemas.freshDefinition(TODAY);

    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    private long lastId;

    @ParameterizedTest
    @EnumSource
    void newCodeThatMayNotMigrateRefusesAndLeavesTheSchemaAlone(Entry entry) throws IOException {
        serve(RELEASED, entry, database);
        TestDatabase role = Schemas.withLeastRights(database);

        assertThatThrownBy(() -> serve(TODAY, entry, role)).hasStackTraceContaining("V9_01__storage.sql to V9_17");
        assertThatThrownBy(() -> serve(TODAY, entry, database, "firn.migrate=false"))
                .hasStackTraceContaining("V9_01__storage.sql to V9_17");

        assertThat(Schemas.definition(database)).isEqualTo(OLD_SCHEMA);
    }

    @ParameterizedTest
    @EnumSource
    void anOldNodeWithTheLeastRightsServesOnWhileTheSchemaIsMigrated(Entry entry) throws IOException {
        serve(RELEASED, entry, database);
        try (Node old = RELEASED.start(entry, Schemas.withLeastRights(database), ONE_WORKER, RENEW_OFTEN)) {
            assertServes(old);

            try (Node migrator = TODAY.start(entry, database)) {
                assertThat(Schemas.definition(database)).isEqualTo(NEW_SCHEMA);
                assertServes(old);
                assertThat(old.holders()).hasSize(2).isEqualTo(migrator.holders());
            }
        }
        assertThat(database.heldWorkers()).isZero();
        assertThat(database.number("SELECT not_before_ms FROM firn_ids.layout")).isZero();
    }

    @Test
    void sessionsMintInSqlThroughTheMigrationWithNoErrorRepeatOrLeap() throws Exception {
        AtomicBoolean migrated = new AtomicBoolean();
        AtomicInteger statements = new AtomicInteger();
        ExecutorService threads = Executors.newFixedThreadPool(4);
        try (Node old = RELEASED.start(Entry.CORE, database, RENEW_OFTEN, "firn.sql-minting=true")) {
            database.execute("CREATE TABLE notes (id bigint PRIMARY KEY DEFAULT firn_ids.next_id(), n integer)");
            Callable<Void> session = () -> {
                try (Connection connection = database.dataSource().getConnection();
                        Statement statement = connection.createStatement()) {
                    for (int afterwards = 0; afterwards < 100; afterwards += migrated.get() ? 1 : 0) {
                        statement.execute("INSERT INTO notes (n) SELECT generate_series(1, 5)");
                        statements.incrementAndGet();
                    }
                }
                return null;
            };
            List<Future<Void>> sessions =
                    Stream.generate(() -> threads.submit(session)).limit(4).toList();
            await().until(() -> statements.get() > 100);

            TODAY.start(Entry.CORE, database, "firn.sql-minting=true").close();

            migrated.set(true);
            for (Future<Void> each : sessions) {
                each.get();
            }
            assertServes(old);
        } finally {
            migrated.set(true);
            threads.shutdown();
        }
        assertThat(database.rows("""
                SELECT count(DISTINCT firn_ids.id_worker(id)), max(gap) < interval '4 s'
                FROM (SELECT id, firn_ids.id_time(id) - lag(firn_ids.id_time(id)) OVER (ORDER BY id) AS gap FROM notes) n
                """)).containsExactly("1|t");
    }

    /** The release kept what tells a copy from its original in a comment, which is gone. */
    @Test
    void theReleaseRefusesOnACopyUntilNewCodeHasRecordedTheLoss() {
        serve(TODAY, Entry.CORE, database);
        try (TestDatabase copy = database.named(database.name() + "_copy")) {
            database.named("postgres").execute("CREATE DATABASE " + copy.name() + " TEMPLATE " + database.name());
            assertThatThrownBy(() -> RELEASED.start(Entry.CORE, copy, "firn.start-timeout=0s")
                            .close())
                    .hasStackTraceContaining("no generator has recorded that loss");

            TODAY.start(Entry.CORE, copy).close();

            try (Node old = RELEASED.start(Entry.CORE, copy)) {
                assertThat(IdLayout.DEFAULT.decode(old.next()).timestamp()).isAfter(Instant.now());
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRollbackServesOnTheMigratedSchemaAndLeavesItFitForTheNextAttempt(Entry entry) throws IOException {
        serve(RELEASED, entry, database);
        TestDatabase grantedBefore = Schemas.withLeastRights(database);
        serve(TODAY, entry, database);

        serve(RELEASED, entry, database);
        serve(RELEASED, entry, grantedBefore);

        assertThat(Schemas.definition(database)).isEqualTo(NEW_SCHEMA);
        serve(TODAY, entry, grantedBefore);
    }

    @Test
    void flywayContinuesTheHistoryThatTheReleaseBegan() throws IOException {
        String history = "SELECT script FROM firn_ids.flyway_schema_history WHERE type = 'SQL' AND success";
        serve(RELEASED, Entry.STARTER, database);
        assertThat(database.rows(history)).containsExactlyInAnyOrderElementsOf(migrations(RELEASED));

        serve(TODAY, Entry.STARTER, database);

        assertThat(database.rows(history)).isNotEmpty().containsExactlyInAnyOrderElementsOf(migrations(TODAY));
    }

    /** Takes the one worker, mints, renews and releases. */
    private void serve(Version version, Entry entry, TestDatabase as, String... more) {
        String[] settings = Stream.concat(Stream.of(ONE_WORKER, RENEW_OFTEN), Stream.of(more))
                .toArray(String[]::new);
        try (Node node = version.start(entry, as, settings)) {
            assertServes(node);
            assertThat(node.holders()).hasSize(1);
        }
        assertThat(database.heldWorkers()).isZero();
    }

    private void assertServes(Node node) {
        long renewals = node.renewals();
        await().atMost(Duration.ofMinutes(1)).until(() -> node.renewals() >= renewals + 2);
        long id = node.next();
        assertThat(id).isGreaterThan(lastId);
        lastId = id;
        assertThat(node.renewalFailures()).as("failed renewals").isZero();
        assertThat(node.leasesLost()).as("lost leases").isZero();
    }

    private static List<String> migrations(Version version) throws IOException {
        return Stream.of(new PathMatchingResourcePatternResolver(version.loader)
                        .getResources("classpath*:firn/migration/*.sql"))
                .map(Resource::getFilename)
                .toList();
    }
}
