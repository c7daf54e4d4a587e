package dev.firn.faults;

import static dev.firn.faults.Patience.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Firn;
import dev.firn.IdLayout;
import dev.firn.testdb.PgBouncer;
import dev.firn.testdb.Signals;
import dev.firn.testdb.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Minting in SQL, when the server forgets or its clock steps. */
@Tag("long")
@Execution(ExecutionMode.CONCURRENT)
class SqlHistoryTest {
    /** 16 IDs a millisecond, so that a few thousand fill a second. */
    private static final IdLayout NARROW = IdLayout.DEFAULT.withBits(41, 0, 10, 4);

    private static final String NEXT = "SELECT firn_ids.next_id()";
    private static final String BURST = "SELECT max(id) FROM firn_ids.next_ids(48000) id";

    @AutoClose
    private final InstalledServer server = new InstalledServer();

    SqlHistoryTest() throws IOException {}

    private TestDatabase minting() throws IOException, InterruptedException {
        server.shiftClock(Duration.ZERO);
        TestDatabase database = server.create().createSibling();
        Firn.builder(database.dataSource())
                .layout(NARROW)
                .sqlMinting(true)
                .start()
                .close();
        return database;
    }

    private static Instant timeOf(long id) {
        return NARROW.decode(id).timestamp();
    }

    /** However long the loss took, the clock then shows a moment within the forgotten burst, as a slow server's would. */
    @ParameterizedTest(name = "{0}, guard {1}")
    @CsvSource({
        "promotion, true",
        "promotion, false",
        "crash, true",
        "crash, false",
        "dump, true",
        "dump, false",
        "upgrade, true"
    })
    void forgottenIdsAreNotMintedAgain(String loss, boolean guard) throws Exception {
        TestDatabase database = minting();
        if (!guard) {
            database.execute("""
                    CREATE OR REPLACE FUNCTION firn_ids._leap_if_lost(c firn_ids.constant_values) RETURNS void
                    LANGUAGE sql AS $$ SELECT firn_ids._set_window(c, pg_sequence_last_value('firn_ids.mint_active_window') >> 10, true),
                                              setval('firn_ids.mint_history', (firn_ids._history()).token) $$""");
        }
        database.rows(NEXT);
        server.backUp(database);
        server.client("pg_dump", database, "--clean", "--file=dump");
        long highest = database.number(BURST);

        switch (loss) {
            case "dump" -> server.client("psql", database, "--set=ON_ERROR_STOP=1", "--file=dump");
            case "upgrade" -> {
                server.upgrade();
                server.start();
            }
            // A backup that starts in place has lost its tail and recovers, as after a crash, on the same timeline.
            default -> {
                server.restoreBackup(loss.equals("promotion"));
                server.start().execute("SELECT pg_promote() WHERE pg_is_in_recovery()");
            }
        }
        server.shiftClock(Duration.between(Instant.now(), timeOf(highest).minusSeconds(2)));

        String[] next = database.text(
                        "SELECT id, firn_ids.id_time(id) <= clock_timestamp() + interval '1 s' FROM firn_ids.next_id() id")
                .split("\\|");
        assertThat(Long.parseLong(next[0]) > highest).isEqualTo(guard);
        assertThat(next[1]).isEqualTo("t");
    }

    /** Killing one backend restarts all, and the postmaster's start time stays. */
    @Test
    void aRecoveryIsNoticedWhereTheWalIsHidden() throws Exception {
        TestDatabase admin = server.create();
        admin.execute("""
                CREATE ROLE app LOGIN; GRANT CREATE ON DATABASE postgres TO app;
                REVOKE EXECUTE ON FUNCTION pg_current_wal_lsn, pg_last_wal_replay_lsn FROM PUBLIC
                """);
        TestDatabase database = new TestDatabase(admin.url(), "app", "");
        Firn.builder(database.dataSource())
                .layout(NARROW)
                .sqlMinting(true)
                .start()
                .close();
        database.rows(NEXT);
        // After a checkpoint no replay touches the sequences, so only the history can tell.
        admin.execute("CHECKPOINT");
        long highest;
        try (Connection connection = database.dataSource().getConnection();
                Statement session = connection.createStatement();
                ResultSet row = session.executeQuery("SELECT pg_backend_pid()")) {
            row.next();
            long backend = row.getLong(1);
            session.execute("BEGIN");
            try (ResultSet burst = session.executeQuery("SELECT max(id) FROM firn_ids.next_ids(15000) id")) {
                burst.next();
                highest = burst.getLong(1);
            }
            Signals.send("KILL", backend);
            patiently()
                    .ignoreExceptions()
                    .until(() -> admin.text("SELECT pg_last_wal_replay_lsn() IS NULL")
                            .equals("f"));
        }

        assertThat(timeOf(database.number(NEXT))).isAfter(timeOf(highest).plusSeconds(3));
    }

    @Test
    void onceAGeneratorHasDealtWithACrashNoCallWaits() throws Exception {
        TestDatabase database = minting();
        database.rows(NEXT);
        server.crash();
        server.start();
        Firn.builder(database.dataSource()).layout(NARROW).start().close();
        long leap = database.number("SELECT last_value >> 10 FROM firn_ids.mint_active_window");
        patiently().until(() -> Instant.now().isAfter(NARROW.epoch().plusMillis(leap + 50)));

        assertThat(database.text("SELECT firn_ids.id_time(id) <= clock_timestamp() FROM firn_ids.next_id() id"))
                .as("whether the call went on at the clock, and did not leap")
                .isEqualTo("t");
    }

    @Test
    void aPhysicalCopyOfAShardGetsItsOwnWorkerAndAFailoverDoesNot() throws Exception {
        TestDatabase shard = server.create();
        try (TestDatabase leases = TestDatabase.create();
                InstalledServer clone = new InstalledServer()) {
            Firn.builder(leases.dataSource())
                    .sqlMintingIn(shard.dataSource())
                    .start()
                    .close();
            String worker = "SELECT worker FROM firn_ids.constants()";
            long original = shard.number(worker);
            server.backUp(shard);
            clone.backUp(shard);
            clone.restoreBackup(false);
            TestDatabase copy = clone.start();
            server.restoreBackup(true);
            server.start().execute("SELECT pg_promote()");

            for (int start = 0; start < 2; start++) {
                Firn.builder(leases.dataSource())
                        .sqlMintingIn(shard.dataSource(), copy.dataSource())
                        .start()
                        .close();
            }

            assertThat(shard.number(worker)).isEqualTo(original).isNotEqualTo(copy.number(worker));
            assertThat(leases.heldWorkers()).isEqualTo(2);
        }
    }

    @Test
    void aCleanRestartKeepsTrueDatesEvenAfterAnEarlierCrash() throws Exception {
        TestDatabase database = minting();
        server.crash();
        server.start();
        long afterCrash = database.number(NEXT);
        patiently().until(() -> Instant.now().isAfter(timeOf(afterCrash)));

        server.stop();
        server.start();

        assertThat(database.text("SELECT firn_ids.id_time(id) <= clock_timestamp() FROM firn_ids.next_id() id"))
                .isEqualTo("t");
    }

    @Test
    void aClockThatWasADayFastIsServedThroughWithAWarningAndThenRefusedWithItsCure() throws Exception {
        TestDatabase database = minting();
        server.shiftClock(Duration.ofDays(1));
        long early = database.number(NEXT);
        server.shiftClock(Duration.ZERO);

        try (Connection connection = database.dataSource().getConnection();
                Statement session = connection.createStatement();
                ResultSet row = session.executeQuery(NEXT)) {
            row.next();
            assertThat(row.getLong(1)).isGreaterThan(early);
            assertThat((Throwable) session.getWarnings()).hasMessageContaining("dated ahead");
        }
        assertThatThrownBy(() -> database.rows(BURST)).hasMessageContainingAll("behind the last ID", "stop_minting()");
        server.crash();
        server.start();
        assertThatThrownBy(() -> database.rows(NEXT)).hasMessageContainingAll("behind the last ID", "stop_minting()");

        database.execute(database.text("SELECT firn_ids.stop_minting()"));
        database.execute("SELECT firn_ids.start_minting()");

        long cured = database.number(NEXT);
        assertThat(timeOf(cured)).isBefore(Instant.now().plusSeconds(60));
        assertThat(NARROW.decode(cured).workerId())
                .isNotEqualTo(NARROW.decode(early).workerId());
        assertThat(database.number("SELECT max(last_seen_ms) FROM firn_ids.worker_leases"))
                .isGreaterThan(timeOf(early).toEpochMilli());
    }

    @Test
    void aClockOutsideTheLayoutIsRefusedAndLeavesNoTrace() throws Exception {
        TestDatabase database = minting();
        for (int years : List.of(-40, 80)) {
            server.shiftClock(Duration.ofDays(365L * years));
            assertThatThrownBy(() -> database.rows(NEXT)).hasMessageContaining("outside the layout");
        }
        server.shiftClock(Duration.ZERO);

        assertThat(timeOf(database.number(NEXT))).isBeforeOrEqualTo(Instant.now());
    }

    @Test
    void clientsOfPgBouncerShareServerSessionsAndLeaveNoLock() throws Exception {
        TestDatabase database = minting();
        try (PgBouncer bouncer = new PgBouncer(ServerFolder.program("pgbouncer"), database)) {
            patiently().ignoreExceptions().until(() -> bouncer.database().number(NEXT) > 0);
            database.execute("CREATE TABLE notes (id bigint PRIMARY KEY DEFAULT firn_ids.next_id(), n integer)");

            IntStream.range(0, 40)
                    .parallel()
                    .forEach(client ->
                            bouncer.database().execute("INSERT INTO notes (n) SELECT generate_series(1, 100)"));

            assertThat(database.number("SELECT count(*) FROM notes")).isEqualTo(4000);
            assertThat(database.rows("SELECT FROM pg_locks WHERE locktype = 'advisory'"))
                    .isEmpty();
        }
    }
}
