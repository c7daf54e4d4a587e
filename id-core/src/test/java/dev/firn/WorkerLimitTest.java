package dev.firn;

import static java.time.Duration.ofMillis;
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
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code limit_workers} keeps every process and SQL within a range of workers. */
class WorkerLimitTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    private Firn.Builder builder() {
        return Firn.builder(database.dataSource()).renewalPeriod(ofMillis(100));
    }

    private void limit(int first, int last) {
        database.execute("SELECT firn_ids.limit_workers(" + first + ", " + last + ")");
    }

    private static int workerOf(LeasedIdGenerator ids) {
        return ids.layout().decode(ids.next()).workerId();
    }

    private static int workerInSql(TestDatabase on) {
        return (int) on.number("SELECT firn_ids.id_worker(firn_ids.next_id())");
    }

    @Test
    void aNewProcessAndSqlKeepWithinTheLimit() {
        builder().start().close();
        limit(700, 702);

        try (LeasedIdGenerator first = builder().sqlMinting(true).start();
                LeasedIdGenerator second = builder().workerRange(600, 800).start()) {
            assertThat(List.of(workerOf(first), workerOf(second), workerInSql(database)))
                    .containsExactlyInAnyOrder(700, 701, 702);
            assertThat(second.status().freeWorkers()).isZero();
            assertThatThrownBy(builder().startTimeout(Duration.ZERO)::start)
                    .isInstanceOf(NoFreeWorkerException.class)
                    .hasMessageContainingAll("700-702", "3 held", "limit_workers");
        }
    }

    @Test
    void aRunningProcessAndSqlMoveIntoTheLimitAndNoCallFails() {
        builder().sqlMinting(true).workerRange(0, 9).start().close();
        List<Long> minted = new ArrayList<>();
        try (LeasedIdGenerator ids = builder().maxWait(Duration.ZERO).start()) {
            int former = workerOf(ids);
            int first = former < 512 ? 512 : 10;
            long beforeInSql = database.number("SELECT firn_ids.next_id()");

            limit(first, first + 99);

            assertThat(workerInSql(database)).isBetween(first, first + 99);
            assertThat(database.number("SELECT firn_ids.next_id()")).isGreaterThan(beforeInSql);
            // The lease lasts 30 s, so this does not wait for the old worker's time to run out.
            await().atMost(ofSeconds(20)).pollInterval(ofMillis(1)).until(() -> {
                minted.add(ids.next());
                return workerOf(ids) != former;
            });
            assertThat(workerOf(ids)).isBetween(first, first + 99);
            assertThat(minted).isSorted().doesNotHaveDuplicates();
            assertThat(ids.status().leasesLost()).isZero();
            assertThat(database.rows("SELECT state FROM firn_ids.lease_states WHERE worker_id = " + former))
                    .containsExactly("free");
            assertThat(database.number("SELECT not_before_ms FROM firn_ids.layout"))
                    .isZero();
        }
    }

    @Test
    void aProcessWhollyOutsideTheLimitIsRefused() {
        builder().start().close();
        limit(0, 511);

        for (Firn.Builder outside : List.of(
                builder().workerRange(512, 1023),
                builder().workerRange(512, 1023).sqlMinting(true),
                builder().workerRange(511, 1023).workers(2))) {
            assertThatThrownBy(outside::start)
                    .isInstanceOf(LeaseDatabaseException.class)
                    .hasMessageContainingAll("limited to the workers 0-511", "firn.worker-range", "limit_workers");
        }
        assertThatThrownBy(() -> database.execute("SELECT firn_ids.start_minting(512, 1023)"))
                .hasMessageContaining("limited to the workers 0 to 511");
        assertThat(database.heldWorkers()).isZero();
        assertThat(database.number("SELECT firn_ids.start_minting(511, 1023)")).isEqualTo(511);
    }

    @Test
    @Tag("long")
    void aRunningProcessOutsideTheLimitRefusesUntilItWidensAndThenSkipsWhatOthersMayHaveLeased() {
        try (LeasedIdGenerator ids = builder().workerRange(512, 1023).start()) {
            limit(0, 511);

            await().atMost(ofSeconds(60))
                    .untilAsserted(() -> assertThatThrownBy(ids::next).hasMessageContaining("limited to the workers"));
            assertThat(database.heldWorkers()).isZero();

            Instant widened = Instant.now();
            limit(0, 1023);

            long id = await().atMost(ofSeconds(60)).ignoreExceptions().until(ids::next, next -> true);
            assertThat(id).isGreaterThan(ids.layout().maxIdAt(widened.plusSeconds(30)));
        }
    }

    @Test
    void sqlSkipsWhatOthersMayHaveLeasedWhenTheLimitMoves() {
        builder().sqlMinting(true).start().close();
        limit(0, 511);
        Instant moved = Instant.now();

        limit(512, 1023);

        assertThat(database.number("SELECT firn_ids.next_id()"))
                .isGreaterThan(IdLayout.DEFAULT.maxIdAt(moved.plusSeconds(30)));
    }

    @Test
    @Tag("long")
    void aNewSchemaSkipsWhatOthersMayHaveLeased() {
        SchemaFiles.runCurrent(database);
        database.execute("SELECT firn_ids.record_layout()");
        Instant limited = Instant.now();
        limit(512, 1023);

        try (LeasedIdGenerator ids = builder().start()) {
            assertThat(ids.next()).isGreaterThan(ids.layout().maxIdAt(limited.plusSeconds(30)));
        }
    }

    @Test
    void aSnapshotFromBeforeTheLimitWidenedSkipsToo() throws SQLException {
        builder().workerRange(600, 601).start().close();
        limit(0, 511);
        Instant widened = Instant.now();
        try (Connection early = database.dataSource().getConnection();
                Statement statement = early.createStatement()) {
            statement.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
            limit(0, 1023);

            statement.execute("SELECT firn_ids.start_minting(600, 601); COMMIT");
        }

        assertThat(database.number("SELECT firn_ids.next_id()"))
                .isGreaterThan(IdLayout.DEFAULT.maxIdAt(widened.plusSeconds(30)));
    }

    @Test
    void aLimitThatLeavesNoWorkerForAProcessIsRefused() {
        builder().sqlMinting(true).workerRange(0, 9).start().close();

        assertThatThrownBy(() -> limit(700, 700)).hasMessageContaining("none for a process");
        assertThat(workerInSql(database)).isBetween(0, 9);
    }

    @Test
    void theLimitCountsDatacenterAndWorkerTogether() {
        IdLayout layout = IdLayout.DEFAULT.withBits(41, 3, 7, 12);
        builder().layout(layout).datacenter(2).sqlMinting(true).start().close();
        limit(2 * 128 + 126, 1023);

        try (LeasedIdGenerator ids = builder().layout(layout).datacenter(2).start()) {
            assertThat(List.of(workerOf(ids), workerInSql(database))).containsExactlyInAnyOrder(126, 127);
        }
        assertThatThrownBy(builder().layout(layout).datacenter(1)::start).hasMessageContaining("firn.datacenter");
    }

    @Test
    void aDatabaseWhoseLeasesAreElsewhereIsNamedAndFollowsAtTheNextStart() throws SQLException {
        try (TestDatabase shard = TestDatabase.create()) {
            builder().sqlMintingIn(shard.dataSource()).workerRange(0, 9).start().close();
            assertThatThrownBy(() -> shard.execute("SELECT firn_ids.limit_workers(512, 1023)"))
                    .hasMessageContaining("leases are in another");
            try (Connection connection = database.dataSource().getConnection();
                    Statement statement = connection.createStatement()) {
                statement.execute("SELECT firn_ids.limit_workers(512, 1023)");
                assertThat((Throwable) statement.getWarnings()).hasMessageContaining("SQL in " + shard.name());
            }

            builder().sqlMintingIn(shard.dataSource()).start().close();

            assertThat(workerInSql(shard)).isBetween(512, 1023);
        }
    }

    @ParameterizedTest
    @Tag("long")
    @ValueSource(strings = {"TRUNCATE firn_ids.layout, firn_ids.worker_leases", "DROP SCHEMA firn_ids CASCADE"})
    void aRunningProcessStaysWithinTheLimitAfter(String accident) {
        builder().start().close();
        limit(700, 700);
        try (LeasedIdGenerator ids = builder().start()) {
            database.execute(accident);

            await().atMost(ofSeconds(60)).ignoreExceptions().until(() -> database.heldWorkers() == 1);
            assertThat(database.rows("SELECT worker_id FROM firn_ids.lease_states WHERE state = 'held'"))
                    .containsExactly("700");
            assertThat(workerOf(ids)).isEqualTo(700);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-1, 5", "5, 4", "0, 1024", "NULL, 5", "0, NULL"})
    void aBadRangeIsRefused(String range) {
        builder().start().close();

        assertThatThrownBy(() -> database.execute("SELECT firn_ids.limit_workers(" + range + ")"))
                .hasMessageContaining("no range within 0 to 1023");
    }

    @Test
    void aLimitNeedsTheRightsOfAGeneratorAndFixesTheLayout() {
        SchemaFiles.runCurrent(database);
        database.execute("SELECT firn_ids.record_layout(); GRANT USAGE ON SCHEMA firn_ids TO PUBLIC");

        assertThatThrownBy(() -> database.asNewRole().execute("SELECT firn_ids.limit_workers(0, 511)"))
                .hasMessageContaining("permission denied");
        limit(0, 511);
        assertThatThrownBy(builder().layout(IdLayout.TSID)::start).isInstanceOf(LayoutMismatchException.class);
    }
}
