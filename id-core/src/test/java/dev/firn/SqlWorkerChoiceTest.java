package dev.firn;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.testdb.FaultProxy;
import dev.firn.testdb.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The worker that a database mints with lies in the configured range, and belongs to that database alone. */
@Tag("long")
class SqlWorkerChoiceTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    private static Firn.Builder minting(TestDatabase on) {
        return Firn.builder(on.dataSource()).leaseDuration(ofSeconds(1)).sqlMinting(true);
    }

    private static int workerAfterAStart(Firn.Builder builder, TestDatabase on) {
        builder.start().close();
        return (int) on.number("SELECT firn_ids.id_worker(firn_ids.next_id())");
    }

    private int workerAfterAStartIn(int first, int last) {
        return workerAfterAStart(minting(database).workerRange(first, last), database);
    }

    private TestDatabase copy(String name) {
        TestDatabase copy = database.named(database.name() + name);
        database.named("postgres").execute("CREATE DATABASE " + copy.name() + " TEMPLATE " + database.name());
        return copy;
    }

    @Test
    void theWorkersMarkCoversTheHighestExistingId() {
        Instant newest = Instant.now().minusSeconds(1).truncatedTo(ChronoUnit.MILLIS);

        minting(database)
                .highestExistingId(IdLayout.DEFAULT.maxIdAt(newest))
                .start()
                .close();

        assertThat(database.number("SELECT mark_ms FROM firn_ids.constants()")).isEqualTo(newest.toEpochMilli());
    }

    @ParameterizedTest(name = "the halves set firn.sql-minting: {0}")
    @ValueSource(booleans = {true, false})
    void theHalvesOfASplitDatabaseMintInTheirOwnRanges(boolean asked) {
        int shared = workerAfterAStartIn(0, 1023);
        try (TestDatabase low = copy("low");
                TestDatabase high = copy("high")) {
            assertThat(workerAfterAStart(minting(low).sqlMinting(asked).workerRange(0, 511), low))
                    .isBetween(0, 511)
                    .isNotEqualTo(shared);
            assertThat(workerAfterAStart(minting(high).sqlMinting(asked).workerRange(512, 1023), high))
                    .isBetween(512, 1023)
                    .isNotEqualTo(shared);
        }
    }

    @Test
    void aCopyGetsAnotherWorkerOnceHoweverManyProcessesStartOnIt() {
        int original = workerAfterAStartIn(0, 1023);
        try (TestDatabase staging = copy("staging")) {
            SqlMintingTest.together(
                            4,
                            () -> minting(staging).startTimeout(ofSeconds(60)).start())
                    .forEach(LeasedIdGenerator::close);

            assertThat(workerAfterAStart(minting(staging), staging)).isNotEqualTo(original);
            assertThat(staging.heldWorkers())
                    .as("the inherited worker and its own")
                    .isEqualTo(2);
        }
    }

    @Test
    void aCopyWhoseRangeHasNoOtherWorkerToSpareKeepsItsOwn() {
        int original = workerAfterAStartIn(0, 1);
        try (TestDatabase moved = copy("moved")) {
            assertThat(workerAfterAStart(minting(moved).workerRange(0, 1), moved))
                    .isEqualTo(original);
        }
    }

    @Test
    void theWorkerFollowsTheDatacenterAndASessionsIdsGoOnRising() throws SQLException {
        IdLayout layout = IdLayout.DEFAULT.withBits(41, 3, 7, 12);
        List<Long> ids = new ArrayList<>();
        try (Connection open = database.dataSource().getConnection();
                Statement session = open.createStatement()) {
            for (int datacenter : List.of(5, 2)) {
                minting(database).layout(layout).datacenter(datacenter).start().close();
                try (ResultSet row = session.executeQuery("SELECT firn_ids.next_id() FROM generate_series(1, 2)")) {
                    while (row.next()) {
                        ids.add(row.getLong(1));
                    }
                }
            }
        }

        assertThat(ids).isSorted().map(id -> layout.decode(id).datacenterId()).containsExactly(5, 5, 2, 2);
    }

    @Test
    void servicesWhoseRangesOverlapSettleOnOneWorker() {
        workerAfterAStartIn(0, 9);
        workerAfterAStartIn(8, 20);
        int settled = workerAfterAStartIn(0, 9);

        assertThat(workerAfterAStartIn(8, 20)).isEqualTo(settled).isBetween(8, 9);
    }

    @Test
    void servicesWithNoWorkerInCommonAreRefusedRatherThanSwapItBackUntilAnOperatorDecides() {
        workerAfterAStartIn(0, 9);
        assertThat(workerAfterAStartIn(10, 19)).isBetween(10, 19);

        assertThatThrownBy(() -> workerAfterAStartIn(0, 9))
                .isInstanceOf(LeaseDatabaseException.class)
                .hasMessageContainingAll("disagree", "from 10 to 19", "0 to 9", "start_minting");
        assertThat(workerAfterAStart(minting(database).sqlMinting(false).workerRange(0, 9), database))
                .isBetween(10, 19);

        long chosen = database.number("SELECT firn_ids.start_minting(0, 9)");
        assertThat(workerAfterAStartIn(0, 9)).isEqualTo(chosen).isBetween(0, 9);
    }

    @Test
    void theReservationsOfDatabasesThatAreGoneAreNamedAndCanBeFreed() {
        Firn.Builder onPreview = minting(database).workerRange(0, 3).startTimeout(Duration.ZERO);
        for (int i = 0; i < 3; i++) {
            try (TestDatabase preview = TestDatabase.create()) {
                workerAfterAStart(onPreview.sqlMintingIn(preview.dataSource()), preview);
            }
        }
        try (TestDatabase preview = TestDatabase.create()) {
            assertThatThrownBy(onPreview.sqlMintingIn(preview.dataSource())::start)
                    .isInstanceOf(NoFreeWorkerException.class)
                    .hasMessageContainingAll("SQL in firn_test_", "release_worker");
            assertThatThrownBy(minting(database)
                            .sqlMinting(false)
                            .workerRange(0, 3)
                            .workers(2)
                            .startTimeout(Duration.ZERO)::start)
                    .hasMessageContainingAll("3 held", "SQL in firn_test_", "release_worker")
                    .hasMessageNotContaining("next free");

            database.execute("""
                    SELECT firn_ids.release_worker(holder, (extract(epoch FROM now()) * 1000)::bigint + 5000)
                    FROM firn_ids.lease_states WHERE holder LIKE 'SQL in %'
                    """);

            assertThat(workerAfterAStart(onPreview.startTimeout(ofSeconds(60)), preview))
                    .isBetween(0, 3);
        }
    }

    @Test
    void aSilentShardDelaysNoRenewalEvenAfterALoss() throws IOException {
        try (TestDatabase shard = TestDatabase.create();
                FaultProxy link = new FaultProxy(shard.address());
                LeasedIdGenerator ids = minting(database)
                        .sqlMintingIn(shard.via(link.port()).dataSource())
                        .start()) {
            link.set(FaultProxy.Mode.SWALLOW);

            database.execute("DROP SCHEMA firn_ids CASCADE");

            await().atMost(ofSeconds(60)).ignoreExceptions().until(() -> database.heldWorkers() == 2 && ids.next() > 0);
            assertThat(database.rows("SELECT worker_id FROM firn_ids.reserved_workers"))
                    .isEqualTo(shard.rows("SELECT worker FROM firn_ids.constants()"));
            await().atMost(ofSeconds(60))
                    .until(() -> ids.status().sqlMintingProblem().isPresent());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"DROP SCHEMA firn_ids CASCADE", "SELECT firn_ids.stop_minting()"})
    void aShardThatNoLongerMintsIsReportedWithTheCure(String restore) {
        try (TestDatabase shard = TestDatabase.create();
                LeasedIdGenerator ids =
                        minting(database).sqlMintingIn(shard.dataSource()).start()) {
            assertThat(ids.status().sqlMintingProblem()).isEmpty();

            shard.execute(restore);

            await().atMost(ofSeconds(60))
                    .untilAsserted(() -> assertThat(ids.status().sqlMintingProblem())
                            .get()
                            .asString()
                            .contains(shard.name(), "next_id() fails", "Restart one process"));
            minting(database).sqlMintingIn(shard.dataSource()).start().close();
            await().atMost(ofSeconds(60))
                    .until(() -> ids.status().sqlMintingProblem().isEmpty());
        }
    }

    @Test
    void aReservationThatAFailoverForgotIsPutBackWithoutDdl() {
        minting(database).sqlMinting(false).start().close();
        String before = database.text("SELECT pg_get_functiondef('firn_ids.constants'::regproc)");
        try (TestDatabase shard = TestDatabase.create();
                LeasedIdGenerator ids =
                        minting(database).sqlMintingIn(shard.dataSource()).start()) {
            String reserved = "SELECT worker_id FROM firn_ids.worker_leases WHERE holder LIKE 'SQL%'";
            List<String> worker = database.rows(reserved);

            database.execute(before + """
                    ; UPDATE firn_ids.worker_leases SET holder = NULL, expires_at = NULL WHERE holder LIKE 'SQL%';
                    UPDATE firn_ids.layout SET timeline = 'lost'
                    """);

            await().atMost(ofSeconds(60)).until(() -> database.rows(reserved).equals(worker));
            assertThat(database.rows("TABLE firn_ids.reserved_workers")).isEmpty();
            assertThat(ids.status().leasesLost()).isZero();
            database.execute(shard.text("SELECT firn_ids.stop_minting()"));
            assertThat(database.rows(reserved)).isEmpty();
        }
    }
}
