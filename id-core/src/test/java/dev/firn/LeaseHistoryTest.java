package dev.firn;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.testdb.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LeaseHistoryTest {
    private static final String ENTRIES = "SELECT count(*) FROM firn_ids.lease_history";

    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    private Firn.Builder onOneWorker() {
        return Firn.builder(database.dataSource()).workerRange(7, 7).quarantine(Duration.ZERO);
    }

    private static String holderOf(LeasedIdGenerator ids) {
        return ids.status().holder().orElseThrow();
    }

    private String mintedBy(long id) {
        return database.text("SELECT coalesce(firn_ids.minted_by(" + id + "), 'unknown')");
    }

    @Test
    void eachHolderOfAWorkerIsToldFromItsNeighbours() {
        Map<Long, String> minted = new LinkedHashMap<>();
        for (int round = 0; round < 3; round++) {
            try (LeasedIdGenerator ids = onOneWorker().start()) {
                long[] batch = ids.nextBatch(10_000);
                minted.put(batch[0], holderOf(ids));
                minted.put(batch[batch.length - 1], holderOf(ids));
                assertThat(ids.mintedBy(batch[0])).hasValue(holderOf(ids));
            }
        }

        assertThat(minted).allSatisfy((id, holder) -> assertThat(mintedBy(id)).isEqualTo(holder));
        assertThat(database.rows("SELECT ending FROM firn_ids.lease_history"))
                .containsExactly("released", "released", "released");
        long id = minted.keySet().iterator().next();
        long imported = IdLayout.DEFAULT.importId(Instant.now().minusSeconds(60), 7 << 12);
        for (long foreign : new long[] {id + (1 << 12), id + (10_000L << 22), imported, 0, -id}) {
            assertThat(mintedBy(foreign)).isEqualTo("unknown");
        }
    }

    @Test
    @Tag("long")
    void renewalsWriteNothingAndAnExpiredLeaseEndsAtItsMark() {
        onOneWorker().leaseDuration(ofSeconds(1)).start().close();
        database.execute("""
                UPDATE firn_ids.worker_leases SET holder = 'killed', expires_at = now(), last_seen_ms = firn_ids._now_ms() + 300""");
        long last = IdLayout.DEFAULT.importId(
                Instant.ofEpochMilli(database.number("SELECT last_seen_ms FROM firn_ids.worker_leases")), 7 << 12);

        try (LeasedIdGenerator ids = onOneWorker().leaseDuration(ofSeconds(1)).start()) {
            String versions = "SELECT xmin, ctid, ending FROM firn_ids.lease_history ORDER BY began_at";
            var before = database.rows(versions);
            await().until(() -> ids.status().renewals() > 3);

            assertThat(database.rows(versions)).isEqualTo(before).hasSize(3);
            assertThat(before.get(1)).endsWith("expired");
            assertThat(mintedBy(last)).isEqualTo("killed");
            assertThat(mintedBy(last + (1 << 22))).isEqualTo(holderOf(ids));
            assertThat(mintedBy(ids.next())).isEqualTo(holderOf(ids));
        }
    }

    /** The database goes back to while the first holder was on, and so forgets the second. */
    @ParameterizedTest
    @Tag("long")
    @ValueSource(
            strings = {
                "UPDATE firn_ids.layout SET timeline = 'lost'",
                "TRUNCATE firn_ids.layout, firn_ids.worker_leases",
                "TRUNCATE firn_ids.worker_leases; INSERT INTO firn_ids.worker_leases TABLE leases"
            })
    void aForgottenHoldersIdsAreUnknownAndThoseDatedAheadAreKnown(String loss) {
        Firn.Builder builder = onOneWorker().leaseDuration(ofSeconds(6));
        try (LeasedIdGenerator first = builder.start()) {
            first.next();
            database.execute(
                    "CREATE TABLE leases AS TABLE firn_ids.worker_leases; CREATE TABLE history AS TABLE firn_ids.lease_history");
        }
        long forgotten;
        try (LeasedIdGenerator second = builder.start()) {
            forgotten = second.next();
        }
        database.execute("""
                DELETE FROM firn_ids.worker_leases; INSERT INTO firn_ids.worker_leases TABLE leases;
                DELETE FROM firn_ids.lease_history; INSERT INTO firn_ids.lease_history TABLE history;
                """ + loss);
        assertThat(mintedBy(forgotten)).as("before a generator notices").isEqualTo("unknown");

        try (LeasedIdGenerator third = builder.startTimeout(ofSeconds(30)).start()) {
            long ahead = third.next();

            assertThat(third.layout().decode(ahead).timestamp().toEpochMilli())
                    .isGreaterThan(
                            database.number("SELECT not_before_ms FROM firn_ids.layout WHERE not_before_ms > 0"));
            assertThat(mintedBy(ahead)).isEqualTo(holderOf(third));
            assertThat(mintedBy(forgotten)).isEqualTo("unknown");
        }
        assertThat(database.rows("SELECT ending FROM firn_ids.lease_history ORDER BY began_at LIMIT 1"))
                .containsExactly("loss");
    }

    @Test
    @Tag("long")
    void aHolderThatSurvivesALossIsKnownOnBothSidesOfIt() {
        try (LeasedIdGenerator ids =
                onOneWorker().leaseDuration(ofSeconds(1)).maxWait(ofSeconds(20)).start()) {
            long early = ids.next();
            await().atMost(ofSeconds(30))
                    .until(() -> ids.layout()
                            .decode(ids.next())
                            .timestamp()
                            .isAfter(ids.layout().decode(early).timestamp().plusSeconds(6)));

            database.execute("UPDATE firn_ids.layout SET timeline = 'lost'");

            await().atMost(ofSeconds(30))
                    .ignoreExceptions()
                    .until(() -> database.number(ENTRIES) == 2
                            && mintedBy(ids.next()).equals(holderOf(ids)));
            assertThat(mintedBy(early)).isEqualTo(holderOf(ids));
        }
    }

    @Test
    @Tag("long")
    void idsFromSqlNameTheDatabaseAlsoOnceItsWorkerIsHandedOn() {
        Firn.builder(database.dataSource())
                .workerRange(0, 1)
                .sqlMinting(true)
                .start()
                .close();
        long last = database.number("SELECT max(id) FROM firn_ids.next_ids(1000000) id");
        String holder = mintedBy(last);
        assertThat(holder).startsWith("SQL in " + database.name());

        database.execute(database.text("SELECT firn_ids.stop_minting()"));

        int worker = IdLayout.DEFAULT.decode(last).workerId();
        try (LeasedIdGenerator next = onOneWorker().workerRange(worker, worker).start()) {
            assertThat(mintedBy(next.next())).isEqualTo(holderOf(next));
        }
        assertThat(mintedBy(last)).isEqualTo(holder);
    }

    @Test
    @Tag("long")
    void aLeaseFromBeforeTheHistoryIsKnownFromItsMarkOn() {
        SchemaFiles.leaseOnSchema2(database);
        long mark = database.number("SELECT last_seen_ms FROM firn_ids.worker_leases");

        SchemaFiles.runCurrent(database);
        database.execute("UPDATE firn_ids.worker_leases SET last_seen_ms = last_seen_ms + 1");

        assertThat(database.rows(
                        "SELECT firn_ids.minted_by(firn_ids.min_id_at(firn_ids._time_of(%s + n))) FROM generate_series(0, 1) n"
                                .formatted(mark)))
                .containsExactly("null", "earlier");
    }

    @ParameterizedTest
    @Tag("long")
    @ValueSource(strings = {"worker_leases SET holder = 'next'", "layout SET restamped_us = 1"})
    void aLeaseGivesWayToACleanerBeforeTheServerLooksForADeadlock(String change) throws SQLException {
        onOneWorker().start().close();
        database.execute("UPDATE firn_ids.worker_leases SET holder = 'first'");
        try (Connection cleaner = database.dataSource().getConnection();
                Statement session = cleaner.createStatement()) {
            session.execute("BEGIN; DELETE FROM firn_ids.lease_history");

            assertThatThrownBy(() -> database.execute("SET statement_timeout = '20s'; UPDATE firn_ids." + change))
                    .hasMessageContaining("lock timeout");
        }
    }

    @Test
    @Tag("long")
    void aCrashLoopIsBoundedAndKeepsTheEntriesThatMintedAndOldOnesGo() {
        long id;
        String holder;
        try (LeasedIdGenerator ids = onOneWorker().start()) {
            id = ids.next();
            holder = holderOf(ids);
        }
        database.execute("""
                INSERT INTO firn_ids.lease_history
                SELECT n, 'old', t, t, t, t, 'released', 0 FROM generate_series(88, 400) n, LATERAL (SELECT now() - n * interval '1 day' + interval '1 h') x (t)""");

        database.execute("""
                DO $$ BEGIN FOR n IN 1..1100 LOOP
                    UPDATE firn_ids.worker_leases SET holder = 'loop ' || n;
                    UPDATE firn_ids.worker_leases SET holder = NULL;
                END LOOP; END $$""");

        assertThat(database.number(ENTRIES + " WHERE worker_id = 7")).isEqualTo(1000);
        assertThat(database.rows("SELECT worker_id FROM firn_ids.lease_history WHERE holder = 'old'"))
                .containsExactlyInAnyOrder("88", "89", "90");
        assertThat(mintedBy(id)).isEqualTo(holder);
    }

    @Test
    @Tag("long")
    void aLookupAndAHandOverAmongAMillionEntriesScanNoTable() throws SQLException {
        onOneWorker().start().close();
        database.execute("""
                INSERT INTO firn_ids.lease_history
                SELECT w, 'pod ' || n, t, t + interval '1 h', t, t + interval '1 h', 'released', 0
                FROM generate_series(2, 1001) n, generate_series(0, 999) w, LATERAL (SELECT now() - n * interval '1 h') x (t);
                ANALYZE firn_ids.lease_history""");
        long id = IdLayout.DEFAULT.importId(Instant.now().minus(Duration.ofMinutes(499 * 60 + 30)), 300 << 12);

        try (Connection open = database.dataSource().getConnection();
                Statement session = open.createStatement()) {
            session.execute("BEGIN; UPDATE firn_ids.worker_leases SET holder = 'next'");
            ResultSet holder = session.executeQuery("SELECT firn_ids.minted_by(" + id + ")");
            holder.next();
            assertThat(holder.getString(1)).isEqualTo("pod 500");
            ResultSet reads = session.executeQuery(
                    "SELECT seq_scan, idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 'lease_history'");
            reads.next();
            assertThat(reads.getLong(1)).isZero();
            assertThat(reads.getLong(2)).isBetween(1L, 5000L);
        }
    }
}
