package dev.firn.faults;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.Firn;
import dev.firn.IdLayout;
import dev.firn.LeaseDatabaseException;
import dev.firn.LeasedIdGenerator;
import dev.firn.internal.connect.ConnectorDataSource;
import dev.firn.testdb.FaultProxy;
import dev.firn.testdb.Form;
import dev.firn.testdb.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ways in which one PostgreSQL server forgets leases. With a range of one worker, an overlap would be certain. */
@Execution(ExecutionMode.CONCURRENT)
class LossesTest {
    private static final String TRUNCATE_ALL = "TRUNCATE firn_ids.layout, firn_ids.worker_leases RESTART IDENTITY";
    private static final String DELETE_ALL = "DELETE FROM firn_ids.layout; DELETE FROM firn_ids.worker_leases";

    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    @AutoClose
    private final FaultProxy link = new FaultProxy(database.address());

    LossesTest() throws IOException {}

    private static Firn.Builder oneWorker(TestDatabase database, int leaseSeconds) {
        return Firn.builder(database.dataSource()).workerRange(0, 0).leaseDuration(ofSeconds(leaseSeconds));
    }

    private long ceiling() {
        return database.number("SELECT max(last_seen_ms) FROM firn_ids.worker_leases");
    }

    private static long millisOf(long id) {
        return IdLayout.DEFAULT.decode(id).timestamp().toEpochMilli();
    }

    private void assertNewcomerMintsAbove(long forgottenCeiling) {
        try (LeasedIdGenerator newcomer = oneWorker(database, 1).start()) {
            assertThat(millisOf(newcomer.next()))
                    .isGreaterThan(forgottenCeiling)
                    .isLessThanOrEqualTo(System.currentTimeMillis() + 24_000);
            assertThat(newcomer.status().lead()).isPositive();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {TRUNCATE_ALL, DELETE_ALL, DELETE_ALL + "; VACUUM"})
    void emptyingEveryTableDoesNotForgetALongerLease(String cleanUp) {
        try (LeasedIdGenerator holder = oneWorker(database.via(link.port()), 20).start()) {
            link.set(FaultProxy.Mode.DROP);
            long ceiling = ceiling();
            Stream.of(cleanUp.split(";")).forEach(database::execute);

            assertNewcomerMintsAbove(ceiling);
        }
    }

    /** The cleaner must not fail either, as it would in a deadlock. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                TRUNCATE_ALL,
                "TRUNCATE firn_ids.worker_leases, firn_ids.layout",
                DELETE_ALL,
                "SET session_replication_role = replica; " + DELETE_ALL,
                "ALTER TABLE firn_ids.worker_leases DISABLE TRIGGER ALL; " + DELETE_ALL
                        + "; ALTER TABLE firn_ids.worker_leases ENABLE TRIGGER ALL"
            })
    void noCallFailsWhileASuiteKeepsEmptyingTheTables(String cleanUp) throws Exception {
        try (LeasedIdGenerator ids = Firn.builder(database.dataSource())
                        .workerRange(0, 7)
                        .leaseDuration(ofSeconds(3))
                        .start();
                Connection cleaner = database.dataSource().getConnection();
                Statement statement = cleaner.createStatement()) {
            long last = 0;
            long endMillis = System.currentTimeMillis() + Form.shortOrLong(8000, 20_000);
            while (System.currentTimeMillis() < endMillis) {
                statement.execute(cleanUp);
                Thread.sleep(200);
                long id = ids.next();
                assertThat(id).isGreaterThan(last);
                last = id;
            }
            assertThat(ids.status().leasesLost()).isPositive();
        }
    }

    @ParameterizedTest
    @Tag("long")
    @ValueSource(
            strings = {
                "",
                "SET session_replication_role = replica",
                "ALTER TABLE firn_ids.layout DISABLE TRIGGER ALL; ALTER TABLE firn_ids.worker_leases DISABLE TRIGGER ALL"
            })
    void rowsThatArePutBackByHandAreNoticed(String first) {
        oneWorker(database, 20).start().close();
        database.execute(
                "CREATE TABLE old_layout AS TABLE firn_ids.layout; CREATE TABLE old_leases AS TABLE firn_ids.worker_leases");
        try (LeasedIdGenerator holder = oneWorker(database.via(link.port()), 20).start()) {
            link.set(FaultProxy.Mode.DROP);
            long ceiling = ceiling();

            database.execute(first + "; " + """
                    DELETE FROM firn_ids.worker_leases; DELETE FROM firn_ids.layout;
                    INSERT INTO firn_ids.layout TABLE old_layout; INSERT INTO firn_ids.worker_leases TABLE old_leases
                    """);

            assertNewcomerMintsAbove(ceiling);
        }
    }

    @Test
    void aCopyThatTakesTheDatabasesNameIsNoticed() {
        oneWorker(database, 20).start().close();
        TestDatabase admin = database.named("postgres");
        String copy = database.name() + "_copy";
        admin.execute("CREATE DATABASE " + copy + " TEMPLATE " + database.name());
        try (LeasedIdGenerator holder = oneWorker(database.via(link.port()), 20).start()) {
            link.set(FaultProxy.Mode.DROP);
            long ceiling = ceiling();
            admin.execute("DROP DATABASE " + database.name() + " WITH (FORCE)");
            admin.execute("ALTER DATABASE " + copy + " RENAME TO " + database.name());

            assertNewcomerMintsAbove(ceiling);
        }
    }

    @Test
    void aDayLongLeaseThatWasReleasedDoesNotCountAfterVacuumFull() {
        try (LeasedIdGenerator once = oneWorker(database, 86_400).start()) {
            once.next();
        }
        database.execute("VACUUM FULL firn_ids.worker_leases");

        try (LeasedIdGenerator ids =
                oneWorker(database, 30).startTimeout(Duration.ZERO).start()) {
            assertThat(millisOf(ids.next())).isLessThanOrEqualTo(System.currentTimeMillis() + 1);
        }
    }

    @Test
    void anOperatorCanDeclareALossAndResetTheLongestLease() {
        oneWorker(database, 86_400).start().close();
        database.execute("UPDATE firn_ids.layout SET timeline = 'lost', server_started = 'epoch'");
        assertThatThrownBy(() ->
                        oneWorker(database, 20).startTimeout(Duration.ZERO).start())
                .hasMessageContaining("failover guard");

        database.execute("UPDATE firn_ids.layout SET longest_lease_ms = 20000");

        assertNewcomerMintsAbove(System.currentTimeMillis() + 20_000);
    }

    @ParameterizedTest(name = "the whole database: {0}")
    @ValueSource(booleans = {false, true})
    void aHolderThatReachesANewSchemaStopsAndRaisesTheGuard(boolean wholeDatabase) {
        try (LeasedIdGenerator holder = oneWorker(database.via(link.port()), 60)
                .renewalPeriod(ofMillis(200))
                .start()) {
            link.set(FaultProxy.Mode.DROP);
            long ceiling = ceiling();
            if (wholeDatabase) {
                recreateDatabase();
            } else {
                database.execute("DROP SCHEMA firn_ids CASCADE");
            }
            try (LeasedIdGenerator newcomer = oneWorker(database, 1).start()) {
                link.set(FaultProxy.Mode.PASS);

                await().until(() -> holder.status().leasesLost() == 1);
                assertThat(holder.status().leaseTimeLeft()).isZero();
                assertThat(database.number("SELECT not_before_ms FROM firn_ids.layout"))
                        .isGreaterThan(ceiling);
            }
        }
    }

    @Test
    @Tag("long")
    void aNewDatabaseIsLeftForItsRestoreUntilItHasTables() {
        try (LeasedIdGenerator holder =
                oneWorker(database, 20).renewalPeriod(ofMillis(200)).start()) {
            long ceiling = ceiling();
            recreateDatabase();

            await().atMost(ofSeconds(30))
                    .untilAsserted(() -> assertThat(holder.status().refusal())
                            .get()
                            .asString()
                            .contains("Finish the restore"));
            assertThat(holder.status().leaseTimeLeft()).isZero();
            assertThat(database.text("SELECT to_regnamespace('firn_ids')")).isEqualTo("null");

            database.execute("CREATE TABLE restored (id bigint)");
            assertThat(millisOf(await().atMost(ofSeconds(30)).ignoreExceptions().until(holder::next, id -> true)))
                    .isGreaterThan(ceiling);
        }
    }

    private void recreateDatabase() {
        database.named("postgres").execute("DROP DATABASE " + database.name() + " WITH (FORCE)");
        database.named("postgres").execute("CREATE DATABASE " + database.name());
    }

    /** A real server stands in for the nodes: each connection is told another timeline. */
    @Test
    void connectionsThatReachSeveralServersEndTheStart() {
        AtomicInteger connections = new AtomicInteger();
        ConnectorDataSource nodes = () -> new TestDatabase(
                        database.url() + "?options=-c%20neon.timeline_id=" + connections.incrementAndGet() % 3,
                        database.user(),
                        database.password())
                .dataSource()
                .getConnection();

        assertThatThrownBy(() -> Firn.builder(nodes)
                        .workerRange(0, 0)
                        .leaseDuration(ofSeconds(2))
                        .start())
                .isInstanceOf(LeaseDatabaseException.class)
                .hasMessageContainingAll("several servers", "firn.datasource.url");
    }
}
