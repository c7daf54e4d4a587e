package dev.firn.faults;

import static dev.firn.faults.Patience.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Firn;
import dev.firn.LeasedIdGenerator;
import dev.firn.testdb.TestDatabase;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Backups and dumps are put back, with PostgreSQL's own programs. */
@Tag("long")
@Execution(ExecutionMode.CONCURRENT)
class RestoreTest {
    @AutoClose
    private final InstalledServer server = new InstalledServer();

    RestoreTest() throws IOException {}

    @ParameterizedTest(name = "guard {0}")
    @ValueSource(booleans = {true, false})
    void aBaseBackupStartedInPlaceIsNoticed(boolean guard) throws Exception {
        TestDatabase database = server.create();
        Holder.onWorkerZero(database).leaseDuration(Holder.LEASE).start().close();
        server.backUp(database);
        try (Holder holder = Holder.cutOff(database)) {
            server.restoreBackup(false);
            server.start();

            if (guard) {
                holder.assertNewcomerKeepsClear(database);
            } else {
                holder.assertNewcomerDuplicates(Holder.onWorkerZero(database).failoverGuard(false));
            }
        }
    }

    /** Nothing on the server shows this loss, so a newcomer that comes first duplicates. */
    @Test
    void theFilesOfAStoppedServerPutBackAreSafeOnceAHolderHasReachedThem() throws Exception {
        TestDatabase database = server.create();
        Holder.onWorkerZero(database).start().close();
        server.backUpStopped();
        server.start();
        // With no lead it leaves the worker to the newcomer.
        try (Holder holder = new Holder(database, settings -> settings.maxLead(Duration.ZERO))) {
            holder.cut();
            server.restoreBackup(false);
            server.start();
            holder.reach(database);
            patiently().until(() -> holder.ids.status().leasesLost() == 1);

            holder.assertNewcomerKeepsClear(database);
        }
    }

    @ParameterizedTest(name = "timeline {0}")
    @CsvSource({"second, true", "first, false"})
    void theFilesOfAStoppedServerPutBackAreSafeAtOnceWhereNeonChangesItsTimeline(String timeline, boolean safe)
            throws Exception {
        TestDatabase database = server.create("neon.timeline_id=first");
        Holder.onWorkerZero(database).leaseDuration(Holder.LEASE).start().close();
        server.backUpStopped();
        server.start("neon.timeline_id=first");
        try (Holder holder = Holder.cutOff(database)) {
            server.restoreBackup(false);
            server.start("neon.timeline_id=" + timeline);

            if (safe) {
                holder.assertNewcomerKeepsClear(database);
            } else {
                holder.assertNewcomerDuplicates(Holder.onWorkerZero(database));
            }
        }
    }

    /** The holder's lease is ten times the newcomer's, and only the dump tells of it. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "--schema-only --no-comments",
                "--no-acl --no-owner",
                "--clean --if-exists --inserts",
                "--exclude-table-data=firn_ids.worker_leases",
                "--exclude-table-data=firn_ids.*"
            })
    void aDumpWithAnyFlagsKeepsTheLongestLeaseAndWhatUsageAllows(String flags) throws Exception {
        TestDatabase from = server.create().createSibling();
        TestDatabase to = from.createSibling();
        Firn.builder(from.dataSource())
                .workerRange(1, 9)
                .leaseDuration(Holder.LEASE)
                .sqlMinting(true)
                .start()
                .close();
        long minted = from.number("SELECT firn_ids.next_id()");
        server.client("pg_dump", from, (flags + " --file=dump").split(" "));
        try (Holder holder = Holder.cutOff(from)) {
            server.client("psql", to, "--set=ON_ERROR_STOP=1", "--file=dump");
            TestDatabase user = to.asNewRole();
            to.execute("GRANT USAGE ON SCHEMA firn_ids TO " + user.user());
            String calls = """
                    SELECT count(*) FROM (SELECT firn_ids.next_id() FROM generate_series(1, 3) UNION SELECT firn_ids.next_ids(2)) minted (id)
                    WHERE id > %s AND firn_ids.id_time(id) IS NOT NULL AND firn_ids.id_worker(id) > 0
                    """.formatted(minted);

            assertThat(user.number(calls)).as("before any start").isEqualTo(5);
            holder.assertNewcomerKeepsClear(to);
            assertThat(user.number(calls)).isEqualTo(5);
            assertThat(user.text("SELECT has_sequence_privilege('firn_ids.mint_active_window', 'SELECT')"))
                    .as("the grant of the fast path")
                    .isEqualTo("t");
        }
    }

    /** The dump also brings back a shorter longest lease than the holder's. */
    @ParameterizedTest(name = "guard {0}")
    @ValueSource(booleans = {true, false})
    void oldRowsLoadedIntoTruncatedTablesAreNoticed(boolean guard) throws Exception {
        TestDatabase database = server.create();
        Holder.onWorkerZero(database).start().close();
        server.client("pg_dump", database, "--data-only", "--file=dump");
        try (Holder holder = Holder.cutOff(database)) {
            database.execute("TRUNCATE firn_ids.layout, firn_ids.worker_leases, firn_ids.lease_history");
            server.client("psql", database, "--set=ON_ERROR_STOP=1", "--file=dump");

            if (guard) {
                holder.assertNewcomerKeepsClear(database);
            } else {
                holder.assertNewcomerDuplicates(Holder.onWorkerZero(database).failoverGuard(false));
            }
        }
    }

    @Test
    void aRunningGeneratorLeavesARecreatedDatabaseEmptyForItsDump() throws Exception {
        TestDatabase database = server.create().createSibling();
        database.execute("CREATE TABLE orders (id bigint PRIMARY KEY)");
        try (LeasedIdGenerator ids = Holder.onWorkerZero(database)
                .leaseDuration(Duration.ofSeconds(6))
                .start()) {
            long saved = ids.next();
            database.execute("INSERT INTO orders VALUES (" + saved + ")");
            server.client("pg_dump", database, "--format=custom", "--file=dump");
            long last = ids.next();
            database.close();
            server.database().execute("CREATE DATABASE " + database.name());

            patiently().untilAsserted(() -> assertThatThrownBy(ids::next).hasMessageContaining("restore"));
            patiently()
                    .during(Duration.ofSeconds(4))
                    .until(() -> database.rows("SELECT FROM pg_namespace WHERE nspname = 'firn_ids'")
                            .isEmpty());
            server.client("pg_restore", database, "--single-transaction", "dump");

            assertThat(database.number("SELECT id FROM orders")).isEqualTo(saved);
            patiently().ignoreExceptions().until(() -> ids.next() > last);
        }
    }
}
