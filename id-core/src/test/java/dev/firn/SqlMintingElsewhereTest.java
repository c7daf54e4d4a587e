package dev.firn;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.testdb.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The leases are in one database, and others mint. */
@Tag("long")
class SqlMintingElsewhereTest {
    private static final String NEXT = "SELECT firn_ids.next_id()";

    @AutoClose
    private final TestDatabase leases = TestDatabase.create();

    @AutoClose
    private final TestDatabase shard = TestDatabase.create();

    private Firn.Builder mintingIn(TestDatabase... databases) {
        return Firn.builder(leases.dataSource())
                .leaseDuration(ofSeconds(1))
                .sqlMintingIn(Stream.of(databases).map(TestDatabase::dataSource).toArray(DataSource[]::new));
    }

    private static int workerOf(TestDatabase database) {
        return IdLayout.DEFAULT.decode(database.number(NEXT)).workerId();
    }

    private List<Integer> reserved() {
        return leases.rows("SELECT worker_id FROM firn_ids.lease_states WHERE expires_at > '9000-01-01'").stream()
                .map(Integer::valueOf)
                .toList();
    }

    private TestDatabase copyOf(TestDatabase original) {
        TestDatabase copy = original.named(original.name() + "_copy");
        original.named("postgres").execute("CREATE DATABASE " + copy.name() + " TEMPLATE " + original.name());
        return copy;
    }

    @Test
    void eachShardGetsOneWorkerAndTheLeasesLayout() {
        try (TestDatabase other = TestDatabase.create()) {
            SqlMintingTest.together(
                            4,
                            () -> mintingIn(shard, other)
                                    .layout(IdLayout.TSID)
                                    .leaseDuration(ofSeconds(30))
                                    .start())
                    .forEach(LeasedIdGenerator::close);

            assertThat(reserved()).containsExactlyInAnyOrder(workerOf(shard), workerOf(other));
            assertThat(IdLayout.TSID.decode(shard.number(NEXT)).timestamp())
                    .isBetween(Instant.now().minusSeconds(30), Instant.now());
            assertThat(shard.number("SELECT firn_ids.import_id('2021-01-01Z', 7)"))
                    .isEqualTo(IdLayout.TSID.importId(Instant.parse("2021-01-01T00:00:00Z"), 7));
            assertThatThrownBy(() -> leases.rows(NEXT)).hasMessageContaining("firn.sql-minting");
        }
    }

    @Test
    void theLeaseDatabaseMayBeAmongThem() {
        mintingIn(leases, shard).start().close();
        Firn.builder(leases.dataSource()).sqlMinting(true).start().close();

        assertThat(reserved()).containsExactlyInAnyOrder(workerOf(shard), workerOf(leases));
    }

    @Test
    void aProcessThatTakesTheShardForItsLeaseDatabaseIsRefusedUntilThatStopsMinting() {
        mintingIn(shard).start().close();
        Firn.Builder stray = Firn.builder(shard.dataSource());

        assertThatThrownBy(() -> stray.start().close())
                .isInstanceOf(LeaseDatabaseException.class)
                .hasMessageContainingAll("firn.datasource.url", "stop_minting()");

        shard.execute("SELECT firn_ids.stop_minting()");
        stray.start().close();
    }

    @Test
    void rowsFromBeforeAReservationDoNotOfferItsWorkerAgain() {
        mintingIn(shard).start().close();
        int worker = workerOf(shard);
        leases.execute(
                "SET session_replication_role = replica; UPDATE firn_ids.worker_leases SET holder = NULL, expires_at = NULL");

        assertThatThrownBy(() -> leases.execute("SELECT firn_ids.start_minting(" + worker + ")"))
                .hasMessageContaining("is free");
    }

    @Test
    void aChangeOfReservationDoesNotWaitForADump() throws SQLException {
        mintingIn(shard).start().close();
        String release = shard.text("SELECT firn_ids.stop_minting()");
        try (Connection dump = leases.dataSource().getConnection();
                Statement session = dump.createStatement()) {
            session.execute("BEGIN; TABLE firn_ids.reserved_workers");

            leases.execute("SET lock_timeout = '1s'; " + release);

            assertThat(reserved()).isEmpty();
        }
    }

    @Test
    void aCopyRefusesUntilItHasAWorkerOfItsOwn() {
        mintingIn(shard).start().close();
        int original = workerOf(shard);
        try (TestDatabase copy = copyOf(shard)) {
            assertThatThrownBy(() -> copy.rows(NEXT)).hasMessageContainingAll("is a copy", "firn.sql-minting");
            assertThatThrownBy(() -> copy.rows("SELECT firn_ids.start_minting()"))
                    .hasMessageContaining("leases are in another");

            mintingIn(copy).start().close();

            assertThat(reserved()).containsExactlyInAnyOrder(original, workerOf(copy));
            assertThat(workerOf(shard)).isEqualTo(original);
        }
    }

    @Test
    void aShardCopiedFromTheLeaseDatabaseLeavesItsWorkerBehind() {
        mintingIn(leases).start().close();
        try (TestDatabase copy = copyOf(leases)) {
            mintingIn(copy).start().close();

            assertThat(reserved()).containsExactlyInAnyOrder(workerOf(leases), workerOf(copy));
        }
    }

    @Test
    void emptyingTheLeaseTablesFreesNothingAndSwitchingOffSaysHowTo() {
        mintingIn(shard).start().close();
        int worker = workerOf(shard);
        leases.execute("TRUNCATE firn_ids.layout, firn_ids.worker_leases");
        Firn.Builder rival = Firn.builder(leases.dataSource())
                .workerRange(worker, worker)
                .leaseDuration(ofSeconds(1))
                .quarantine(Duration.ZERO);
        assertThatThrownBy(rival::start).isInstanceOf(NoFreeWorkerException.class);
        long highest = shard.number("SELECT max(id) FROM firn_ids.next_ids(1000000) id");

        leases.execute(shard.text("SELECT firn_ids.stop_minting()"));

        assertThatThrownBy(() -> shard.rows(NEXT)).hasMessageContaining("firn.sql-minting");
        try (LeasedIdGenerator successor = rival.start()) {
            assertThat(successor.next()).isGreaterThan(highest);
        }
    }

    @Test
    void aRunningGeneratorRenewsAReservationThatTheLeaseDatabaseLost() {
        try (LeasedIdGenerator ids = mintingIn(shard).start()) {
            int worker = workerOf(shard);

            leases.execute("DROP SCHEMA firn_ids CASCADE");

            await().atMost(ofSeconds(60))
                    .ignoreExceptions()
                    .until(() -> reserved().equals(List.of(worker)) && ids.next() > 0);
            assertThat(workerOf(shard)).isEqualTo(worker);
        }
    }

    @Test
    void aShardWhoseWorkerWasTakenMeanwhileMovesToAnother() {
        mintingIn(shard).start().close();
        int taken = workerOf(shard);
        leases.execute("DROP SCHEMA firn_ids CASCADE");
        try (LeasedIdGenerator taker =
                Firn.builder(leases.dataSource()).workerRange(taken, taken).start()) {
            mintingIn(shard).start().close();

            assertThat(reserved()).containsExactly(workerOf(shard)).doesNotContain(taken);
            assertThat(taker.status().leasesLost()).isZero();
        }
    }

    @Test
    void aShardThatCannotBeSetUpStopsTheStartAndCostsNoWorker() {
        assertThatThrownBy(() -> mintingIn(shard.asNewRole()).start())
                .isInstanceOf(LeaseDatabaseException.class)
                .hasMessageContainingAll("mint in SQL", "permission denied");
        assertThat(reserved()).isEmpty();
    }
}
