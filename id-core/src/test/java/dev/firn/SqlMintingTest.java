package dev.firn;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.testdb.Form;
import dev.firn.testdb.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlMintingTest {
    private static final String NEXT = "SELECT firn_ids.next_id()";
    private static final String RESERVED =
            "SELECT worker_id FROM firn_ids.lease_states WHERE expires_at > '9000-01-01'";

    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    private Firn.Builder minting() {
        return Firn.builder(database.dataSource()).sqlMinting(true);
    }

    private static DecodedId decode(long id) {
        return IdLayout.DEFAULT.decode(id);
    }

    static <T> List<T> together(int count, Supplier<T> work) {
        List<CompletableFuture<T>> all = IntStream.range(0, count)
                .mapToObj(i -> CompletableFuture.supplyAsync(work, task -> new Thread(task).start()))
                .toList();
        return all.stream().map(CompletableFuture::join).toList();
    }

    private static long number(Statement session, String sql) throws SQLException {
        try (ResultSet row = session.executeQuery(sql)) {
            row.next();
            return row.getLong(1);
        }
    }

    @Test
    void isOffUntilAskedForAndThenSortsInAmongAGeneratorsIds() throws InterruptedException {
        Firn.builder(database.dataSource()).start().close();
        assertThatThrownBy(() -> database.rows(NEXT)).hasMessageContaining("firn.sql-minting");
        assertThatThrownBy(() -> database.rows("SELECT firn_ids.next_ids(1)")).hasMessageContaining("firn.sql-minting");
        assertThat(database.rows(RESERVED)).isEmpty();

        try (LeasedIdGenerator ids = minting().workerRange(40, 41).start()) {
            database.execute("CREATE TABLE notes (id bigint PRIMARY KEY DEFAULT firn_ids.next_id())");
            long before = ids.next();
            Thread.sleep(2);
            long id = database.number("INSERT INTO notes DEFAULT VALUES RETURNING id");
            Thread.sleep(2);

            assertThat(id).isStrictlyBetween(before, ids.next());
            assertThat(List.of(decode(id).workerId(), decode(before).workerId()))
                    .containsExactlyInAnyOrder(40, 41);
            for (String count : List.of("-1", "NULL", "1000001")) {
                assertThatThrownBy(() -> database.rows("SELECT firn_ids.next_ids(" + count + ")"))
                        .hasMessageContaining("must lie between 0 and 1000000");
            }
            assertThat(database.rows("SELECT firn_ids.next_ids(0)")).isEmpty();
        }
        assertThat(database.number(NEXT)).as("with no process left").isPositive();
    }

    @Test
    @Tag("long")
    void manyStartsReserveOneWorker() {
        together(8, () -> minting().start()).forEach(LeasedIdGenerator::close);
        minting().start().close();

        assertThat(database.rows(RESERVED))
                .containsExactly("" + decode(database.number(NEXT)).workerId());
    }

    @Test
    @Tag("long")
    void aRangeWithNoRoomIsRefusedAndLosesNoWorker() {
        assertThatThrownBy(() -> minting().workerRange(3, 3).start())
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("firn.sql-minting", "firn.worker-range");
        try (LeasedIdGenerator ids =
                Firn.builder(database.dataSource()).workerRange(3, 4).workers(2).start()) {
            assertThatThrownBy(() -> minting()
                            .workerRange(3, 4)
                            .startTimeout(Duration.ZERO)
                            .start())
                    .isInstanceOf(NoFreeWorkerException.class)
                    .hasMessageContaining("firn.sql-minting");
            assertThat(ids.status().leasesLost()).isZero();
        }
        assertThat(database.rows(RESERVED)).isEmpty();
    }

    static Stream<IdLayout> layouts() {
        SplittableRandom random = new SplittableRandom(13);
        return Stream.concat(
                        Stream.of(
                                IdLayout.JAVASCRIPT_SAFE,
                                IdLayout.DEFAULT,
                                IdLayout.TWITTER,
                                IdLayout.DEFAULT.withTick(ofSeconds(1)).withBits(32, 0, 30, 1),
                                IdLayout.DEFAULT.withTick(ofSeconds(1)).withBits(32, 0, 1, 30)),
                        Stream.generate(() -> IdLayoutTest.randomLayout(random))
                                .filter(layout -> layout.workerBits() > 0
                                        && layout.end().isAfter(Instant.parse("2060-01-01T00:00:00Z"))))
                .limit(Form.shortOrLong(1, 10));
    }

    /** Together they ask for more than a second's worth where the layout is narrow, so they run ahead and must wait. */
    @ParameterizedTest
    @MethodSource("layouts")
    void concurrentSessionsGetRisingIdsOfTheReservedWorkerAtMostASecondAhead(IdLayout layout) {
        int datacenter = (1 << layout.datacenterBits()) - 1;
        int last = (1 << layout.workerBits()) - 1;
        minting()
                .layout(layout)
                .datacenter(datacenter)
                .workerRange(last - 1, last)
                .start()
                .close();
        long perSecond = (1000L << layout.sequenceBits()) / layout.tick().toMillis();
        long each = Math.max(1, Math.min(perSecond / Form.shortOrLong(24, 12), 8000));
        String sql = """
                SELECT id, extract(epoch FROM firn_ids.id_time(id) - clock_timestamp())
                FROM (SELECT firn_ids.next_id() FROM generate_series(1, %1$s) UNION ALL SELECT firn_ids.next_ids(%1$s)
                      UNION ALL SELECT firn_ids.next_id() FROM generate_series(1, %1$s / 2)
                      UNION ALL SELECT firn_ids.next_ids(3) FROM generate_series(1, %1$s / 6)) AS minted (id)
                """.formatted(each);
        Instant start = Instant.now().minus(layout.tick());

        List<Long> all = new ArrayList<>();
        for (List<String> rows : together(6, () -> database.rows(sql))) {
            List<Long> ids = rows.stream()
                    .map(row -> Long.valueOf(row.substring(0, row.indexOf('|'))))
                    .toList();
            assertThat(ids).hasSize((int) (2 * each + each / 2 + each / 6 * 3)).isSorted();
            assertThat(rows).allMatch(row -> Double.parseDouble(row.substring(row.indexOf('|') + 1)) <= 1);
            all.addAll(ids);
        }

        long reserved = database.number(RESERVED);
        assertThat(all.stream().distinct().count()).isEqualTo(all.size());
        assertThat(all.stream().map(layout::decode))
                .allMatch(id -> (id.datacenterId() << layout.workerBits() | id.workerId()) == reserved
                        && id.timestamp().isAfter(start));
    }

    @Test
    @Tag("long")
    void noSessionWaitsForAnothersCommitAndARollbackGivesNothingBack() throws SQLException {
        minting().start().close();
        try (Connection open = database.dataSource().getConnection();
                Statement session = open.createStatement()) {
            open.setAutoCommit(false);
            open.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
            long rolledBack = number(session, "SELECT max(id) FROM firn_ids.next_ids(1000000) id");
            assertThat(
                            database.rows(
                                    "SELECT FROM pg_locks JOIN pg_database d ON d.oid = database WHERE locktype = 'advisory' AND datname = current_database()"))
                    .isEmpty();

            database.execute(
                    "SET lock_timeout = '1s'; SELECT firn_ids.next_ids(5), firn_ids.next_id(); TRUNCATE firn_ids.layout, firn_ids.worker_leases");
            long other = database.number(NEXT);
            long later = number(session, NEXT);
            open.rollback();

            assertThat(List.of(rolledBack, other, later, number(session, NEXT)))
                    .isSorted()
                    .doesNotHaveDuplicates();
        }
    }

    /** A lock timeout fails any session that queues, however briefly the holder of the lock is off the processor. */
    @Test
    @Tag("long")
    void noSessionQueuesEvenBehindOneThatStallsWhileItOpensAWindow() throws SQLException {
        minting().start().close();
        database.execute("ALTER DATABASE " + database.name() + " SET lock_timeout = 1");
        List<Long> minted;
        try (Connection open = database.dataSource().getConnection();
                Statement stalled = open.createStatement()) {
            stalled.execute("SELECT pg_advisory_lock(1718186606, 'firn_ids.mint_counter'::regclass::oid::integer)");
            CompletableFuture<List<Long>> sessions =
                    CompletableFuture.supplyAsync(() -> together(8, () -> database.number(NEXT)));
            await().until(() -> database.number(
                            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'")
                    > 0);
            stalled.execute("SELECT pg_advisory_unlock_all()");
            minted = sessions.join();
        }

        assertThat(minted).hasSize(8).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @Tag("long")
    @ValueSource(
            strings = {
                "TRUNCATE firn_ids.layout, firn_ids.worker_leases RESTART IDENTITY CASCADE",
                "SET session_replication_role = replica; DELETE FROM firn_ids.worker_leases; DELETE FROM firn_ids.layout",
                "DELETE FROM firn_ids.worker_leases WHERE holder IS NOT NULL",
                "UPDATE firn_ids.worker_leases SET holder = NULL, expires_at = NULL",
                "UPDATE firn_ids.worker_leases SET expires_at = now() - interval '1 day'",
                "DROP TABLE firn_ids.layout, firn_ids.worker_leases CASCADE"
            })
    void theWorkerStaysReservedThrough(String cleanUp) {
        minting().workerRange(0, 1).leaseDuration(ofSeconds(1)).start().close();
        int worker = decode(database.number(NEXT)).workerId();

        database.execute(cleanUp);

        if (cleanUp.startsWith("DROP")) {
            assertThatThrownBy(() -> database.rows(NEXT)).hasMessageContaining("do not guard the worker");
        } else {
            assertThat(decode(database.number(NEXT)).timestamp()).isBeforeOrEqualTo(Instant.now());
        }
        Firn.Builder rival =
                Firn.builder(database.dataSource()).leaseDuration(ofSeconds(1)).quarantine(Duration.ZERO);
        assertThatThrownBy(() -> rival.workerRange(worker, worker).start().close())
                .isInstanceOf(NoFreeWorkerException.class);
        assertThat(decode(database.number(NEXT)).workerId()).isEqualTo(worker);
        assertThat(database.number("SELECT longest_lease_ms FROM firn_ids.layout"))
                .isEqualTo(1000);
    }

    @Test
    @Tag("long")
    void aCleanerThatRestartsEverySequenceCausesNoRepeat() throws SQLException {
        minting().layout(IdLayout.JAVASCRIPT_SAFE).start().close();
        try (Connection open = database.dataSource().getConnection();
                Statement session = open.createStatement()) {
            long highest = number(session, "SELECT max(id) FROM firn_ids.next_ids(70000) id");
            database.execute("SELECT setval(oid, 1) FROM pg_class WHERE relkind = 'S'");
            long inTheSameSession = number(session, NEXT);
            database.rows("SELECT format('ALTER SEQUENCE %s RESTART', oid::regclass) FROM pg_class WHERE relkind = 'S'")
                    .forEach(database::execute);

            assertThat(List.of(highest, inTheSameSession, database.number(NEXT)))
                    .isSorted()
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    @Tag("long")
    void aRunningGeneratorBringsMintingBackWithADroppedSchema() {
        try (LeasedIdGenerator ids = minting().leaseDuration(ofSeconds(1)).start()) {
            long before = Math.max(ids.next(), database.number(NEXT));

            database.execute("DROP SCHEMA firn_ids CASCADE");

            await().atMost(ofSeconds(60)).ignoreExceptions().until(() -> database.number(NEXT) > before);
            assertThat(database.rows(RESERVED)).hasSize(1);
        }
    }

    @Test
    @Tag("long")
    void switchingOffWaitsForOpenTransactionsAndHandsTheWorkerOnAboveItsLastId() throws SQLException {
        minting().layout(IdLayout.JAVASCRIPT_SAFE).start().close();
        int worker = (int) database.number(RESERVED);
        assertThatThrownBy(() ->
                        database.execute("SELECT firn_ids.release_worker(holder, 0) FROM firn_ids.reserved_workers"))
                .hasMessageContaining("still mints");
        long highest;
        try (Connection open = database.dataSource().getConnection();
                Statement session = open.createStatement()) {
            session.execute("BEGIN; SELECT firn_ids.stop_minting(); ROLLBACK; BEGIN; " + NEXT);
            CompletableFuture<String> stop =
                    CompletableFuture.supplyAsync(() -> database.text("SELECT firn_ids.stop_minting()"));
            await().until(() -> !database.rows(
                            "SELECT FROM pg_locks JOIN pg_database d ON d.oid = database WHERE NOT granted AND datname = current_database()")
                    .isEmpty());
            highest = number(session, "SELECT max(id) FROM firn_ids.next_ids(70000) id");
            session.execute("COMMIT");
            String release = stop.join();
            assertThat(database.rows(RESERVED)).as("until it is released").hasSize(1);
            database.execute(release + "; TRUNCATE firn_ids.layout, firn_ids.worker_leases");

            assertThatThrownBy(() -> database.execute(release)).hasMessageContaining("No worker is reserved");
            assertThatThrownBy(() -> number(session, NEXT)).hasMessageContaining("firn.sql-minting");
        }
        try (LeasedIdGenerator successor = Firn.builder(database.dataSource())
                .layout(IdLayout.JAVASCRIPT_SAFE)
                .workerRange(worker, worker)
                .failoverGuard(false)
                .start()) {
            assertThat(successor.next()).isGreaterThan(highest);
        }
    }

    @Test
    @Tag("long")
    void sqlAloneSwitchesItOnBeforeAnyGeneratorWithTrueDatesForEveryone() {
        SchemaFiles.runAll(database);
        assertThatThrownBy(() -> database.execute("SELECT firn_ids.start_minting()"))
                .hasMessageContaining("record_layout");
        assertThatThrownBy(() -> database.execute("SELECT firn_ids.record_layout(sequence_bits => 13)"))
                .hasMessageContaining("at most 63 bits");
        database.execute("SELECT firn_ids.record_layout()");
        assertThatThrownBy(() -> database.execute("SELECT firn_ids.start_minting(0, 1024)"))
                .hasMessageContaining("0 to 1023");

        assertThat(database.rows("SELECT firn_ids.start_minting(5, 6) FROM generate_series(1, 2)"))
                .containsExactly("6", "6");
        SchemaFiles.runAll(database);

        assertThat(decode(database.number(NEXT)).timestamp()).isBeforeOrEqualTo(Instant.now());
        assertThatThrownBy(() -> minting().layout(IdLayout.TSID).start()).isInstanceOf(LayoutMismatchException.class);
        try (LeasedIdGenerator ids =
                minting().workerRange(5, 6).startTimeout(Duration.ZERO).start()) {
            assertThat(decode(ids.next()).workerId()).isEqualTo(5);
            assertThat(ids.status().lead()).isZero();
        }
        assertThat(database.rows(RESERVED)).containsExactly("6");
    }

    @ParameterizedTest(name = "by a generator: {0}")
    @Tag("long")
    @ValueSource(booleans = {false, true})
    void aWorkerWhoseLeaseWasForgottenIsReservedAboveIt(boolean byGenerator) throws SQLException {
        try (LeasedIdGenerator forgotten =
                Firn.builder(database.dataSource()).workerRange(0, 1).workers(2).start()) {
            long ceilingMillis = database.number("SELECT max(last_seen_ms) FROM firn_ids.worker_leases");
            database.execute("DELETE FROM firn_ids.worker_leases");
            if (byGenerator) {
                minting().workerRange(0, 1).start().close();
            } else {
                database.execute("SELECT firn_ids.start_minting(0)");
            }

            try (Connection open = database.dataSource().getConnection();
                    Statement session = open.createStatement()) {
                assertThat(number(session, NEXT))
                        .isGreaterThan(forgotten.layout().maxIdAt(Instant.ofEpochMilli(ceilingMillis)));
                assertThat((Throwable) session.getWarnings()).hasMessageContaining("dated ahead");
            }
        }
    }

    @Test
    @Tag("long")
    void theDocumentedGrantsAreEnoughAndUsageAloneOnlyMints() {
        SchemaFiles.runAll(database);
        TestDatabase app = database.asNewRole();
        TestDatabase writer = database.asNewRole();
        database.execute("""
                GRANT USAGE ON SCHEMA firn_ids TO %1$s, %2$s; GRANT SELECT, INSERT, UPDATE ON firn_ids.layout, firn_ids.worker_leases TO %1$s
                """.formatted(app.user(), writer.user()));

        Firn.builder(app.dataSource()).migrate(false).sqlMinting(true).start().close();

        assertThat(writer.rows("""
                SELECT firn_ids.id_time(id) <= clock_timestamp(), firn_ids.id_worker(firn_ids.next_id()) = firn_ids.id_worker(id),
                       firn_ids.import_id('2025-01-01Z', 0) = firn_ids.min_id_at('2025-01-01Z') FROM firn_ids.next_ids(1) id
                """)).containsExactly("t|t|t");
        for (String call : List.of(
                "stop_minting()",
                "start_minting()",
                "release_worker('x', 0)",
                "record_layout()",
                "record_first_lease('2024-01-01')",
                "_register(0, 1, 41, 0, 10, 12, 1, 1, false)",
                "_add_rows(0, 0, 1, 1)",
                "_record_loss(0, 0, 0)",
                "_stamp()",
                "_raise_ceiling(0, 0)",
                "_store('firn_ids.mint_counter', 0)",
                "_open_entry(1, 'x', 0)",
                "_plan_minter(true, '[0,1]', 0, true)",
                "_reserve_worker('x', '[0,9]', 0, NULL)",
                "_mint_as('x', NULL, 1, 0, NULL)",
                "_set_constants(NULL)",
                "_run_ddl('CREATE TABLE firn_ids.mine ()')",
                "_reset_minter(NULL)",
                "_list_reservation(1, NULL, 0)",
                "_set_window(firn_ids.constants(), 0, false)",
                "_open_window(NULL, true)",
                "_leap_if_lost(NULL)")) {
            assertThatThrownBy(() -> writer.execute("SELECT firn_ids." + call))
                    .as(call)
                    .hasMessageContaining("permission denied");
        }
        assertThatThrownBy(() -> writer.execute("SELECT setval('firn_ids.mint_counter', 1)"))
                .hasMessageContaining("permission denied");
        assertThat(
                        database.rows(
                                "SELECT DISTINCT proconfig[1] FROM pg_proc WHERE prosecdef AND pronamespace = 'firn_ids'::regnamespace"))
                .containsExactly("search_path=pg_catalog, pg_temp");
        assertThat(
                        writer.rows(
                                "SELECT DISTINCT has_function_privilege(oid, 'EXECUTE') FROM pg_proc WHERE prorettype = 'trigger'::regtype AND pronamespace = 'firn_ids'::regnamespace"))
                .as("whether it could attach a trigger's function to a table of its own")
                .containsExactly("f");
    }

    /** A session compiles a function once. If a caller's type got in, the owner's functions would run that type's check. */
    @Test
    @Tag("long")
    void aCallerCannotSlipItsOwnTypesIntoFunctionsThatTheOwnerRuns() throws SQLException {
        minting().start().close();
        TestDatabase user = database.asNewRole();
        database.execute("GRANT USAGE ON SCHEMA firn_ids TO " + user.user());
        try (Connection open = user.dataSource().getConnection();
                Statement session = open.createStatement()) {
            session.execute(
                    "CREATE DOMAIN pg_temp.text AS pg_catalog.text CHECK (current_user = session_user); SELECT firn_ids._history()");

            assertThat(number(session, NEXT)).isPositive();
        }
        assertThat(database.rows("""
                SELECT proname FROM pg_proc JOIN pg_language l ON l.oid = prolang
                WHERE pronamespace = 'firn_ids'::regnamespace AND lanname = 'plpgsql' AND proconfig IS NULL
                """))
                .as("those that declare only built-in numbers and Firn's own type")
                .containsExactlyInAnyOrder("next_id", "_with_layout", "decode_id", "min_id_at", "import_id");
    }

    @Test
    @Tag("long")
    void aScriptThatSetsSequencesWhileIdsAreDatedAheadDoesNotMakeCallsWaitForTheClock() {
        Firn.builder(database.dataSource())
                .leaseDuration(Duration.ofMinutes(10))
                .start()
                .close();
        database.execute("UPDATE firn_ids.layout SET timeline = 'lost'; SELECT firn_ids.start_minting()");
        long ahead = database.number("SELECT max(id) FROM firn_ids.next_ids(1000000) id");
        assertThat(decode(ahead).timestamp()).isAfter(Instant.now().plusSeconds(500));

        database.execute("SELECT setval(oid, pg_sequence_last_value(oid) + 1000000) FROM pg_class WHERE relkind = 'S'");

        assertThat(database.number(NEXT)).isGreaterThan(ahead);
    }

    @Test
    @Tag("long")
    void sequencesThatAreSavedAndPutBackWithinOneWindowGiveNoBatchTwice() {
        minting()
                .layout(IdLayout.DEFAULT.withTick(ofSeconds(1)).withBits(32, 0, 10, 12))
                .start()
                .close();

        database.execute("""
                CREATE TABLE minted (id bigint PRIMARY KEY);
                INSERT INTO minted SELECT firn_ids.next_id();
                CREATE TABLE saved AS SELECT oid, pg_sequence_last_value(oid) AS value FROM pg_class WHERE relkind = 'S';
                INSERT INTO minted SELECT firn_ids.next_ids(3);
                SELECT setval(oid, value) FROM saved;
                INSERT INTO minted SELECT firn_ids.next_ids(3)
                """);

        assertThat(database.number("SELECT count(*) FROM minted")).isEqualTo(7);
    }

    @Test
    @Tag("long")
    void aTransactionWhoseSnapshotIsOlderThanTheSchemaMints() throws SQLException {
        try (Connection open = database.dataSource().getConnection();
                Statement session = open.createStatement()) {
            session.execute("SET statement_timeout = '30s'; BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
            minting().start().close();

            assertThat(number(session, NEXT)).isPositive();
        }
    }

    @Test
    @Tag("long")
    void aWorkerThatWasReleasedWithAFarMarkDoesNotMoveTheFleetAhead() {
        minting().start().close();
        String holder = database.text("SELECT holder FROM firn_ids.constants()");
        database.execute(
                "SELECT firn_ids.stop_minting(), firn_ids.release_worker('%s', %s); UPDATE firn_ids.layout SET timeline = 'lost'"
                        .formatted(holder, System.currentTimeMillis() + 86_400_000));
        Firn.builder(database.dataSource()).start().close();

        database.execute("TRUNCATE firn_ids.worker_leases");

        try (LeasedIdGenerator ids = Firn.builder(database.dataSource()).start()) {
            assertThat(ids.status().lead()).isLessThanOrEqualTo(ofSeconds(34));
        }
    }

    @Test
    @Tag("long")
    void aReservationHoldsWhileTriggersAreOff() {
        Firn.Builder rival =
                Firn.builder(database.dataSource()).workerRange(3, 3).startTimeout(Duration.ZERO);
        rival.start().close();
        database.execute("""
                ALTER TABLE firn_ids.worker_leases DISABLE TRIGGER ALL; SELECT firn_ids.start_minting(3)
                """);
        assertThat(database.rows(RESERVED)).containsExactly("3");

        database.execute("TRUNCATE firn_ids.worker_leases");
        Firn.builder(database.dataSource()).workerRange(0, 0).start().close();

        assertThatThrownBy(rival::start).isInstanceOf(NoFreeWorkerException.class);
    }

    @Test
    @Tag("long")
    void itWorksWhereFunctionsAreNotPublicByDefaultInASchemaOfAnyName() {
        database.execute("ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC");
        minting().schema("user").start().close();
        TestDatabase writer = database.asNewRole();
        database.execute("GRANT USAGE ON SCHEMA \"user\" TO " + writer.user());

        assertThat(writer.rows("SELECT \"user\".next_id() UNION SELECT \"user\".next_ids(2)"))
                .hasSize(3);
    }
}
