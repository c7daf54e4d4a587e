package dev.firn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.firn.testdb.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    private static long mintOnce(Firn.Builder builder) {
        try (LeasedIdGenerator ids = builder.start()) {
            return ids.next();
        }
    }

    /** Users' databases have run these. Add a migration, and its line as {@code sha256sum} prints it; never change one. */
    @Test
    void releasedMigrationsNeverChange() throws Exception {
        List<String> checksums = new ArrayList<>();
        for (Path file : SchemaFiles.all()) {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(file));
            checksums.add(HexFormat.of().formatHex(digest) + "  " + file.getFileName());
        }
        assertThat(checksums)
                .containsExactlyElementsOf(Files.readAllLines(Path.of("src/test/resources/migrations.sha256")));
    }

    @Test
    void aMigrationToolIsOfferedEveryFileInOrder() {
        List<String> offered = new ArrayList<>();

        mintOnce(Firn.builder(database.dataSource()).migrateWith(scripts -> offered.addAll(scripts.keySet())));

        assertThat(offered)
                .isEqualTo(SchemaFiles.all().stream()
                        .map(file -> file.getFileName().toString())
                        .toList());
    }

    @Test
    void theCurrentFilesAloneGiveWhatAllFilesDo() {
        String objects = """
                SELECT pg_get_functiondef(oid) || has_function_privilege('public', oid, 'EXECUTE') FROM pg_proc WHERE pronamespace = 'firn_ids'::regnamespace
                UNION ALL SELECT relname || '.' || attname || ' ' || atttypid::regtype FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
                    WHERE relnamespace = 'firn_ids'::regnamespace
                UNION ALL SELECT pg_get_triggerdef(oid) || tgenabled::text FROM pg_trigger
                UNION ALL SELECT definition FROM pg_views WHERE schemaname = 'firn_ids' ORDER BY 1
                """;
        SchemaFiles.runCurrent(database);
        try (TestDatabase upgraded = TestDatabase.create()) {
            SchemaFiles.runAll(upgraded);

            assertThat(upgraded.rows(objects)).containsExactlyInAnyOrderElementsOf(database.rows(objects));
        }
    }

    @Test
    void theCleanUpWaitsForACallThatHasOnlyJustEnteredTheOldNextId() throws Exception {
        List<Path> files = SchemaFiles.all();
        SchemaFiles.runFirst(database, files.size() - 1);
        String cleanUp = "SET lock_timeout = 100; " + Files.readString(files.get(files.size() - 1));
        try (Connection caller = database.dataSource().getConnection();
                Statement call = caller.createStatement()) {
            call.execute("BEGIN; SELECT pg_sequence_last_value('firn_ids.mint_shift')");

            assertThatThrownBy(() -> database.execute(cleanUp)).hasMessageContaining("lock timeout");
        }
    }

    @Test
    void onlyTheDocumentedFunctionsLookLikeApi() {
        SchemaFiles.runAll(database);

        assertThat(
                        database.rows(
                                "SELECT proname FROM pg_proc WHERE pronamespace = 'firn_ids'::regnamespace AND proname !~ '^_'"))
                .containsExactlyInAnyOrder(
                        "constants",
                        "decode_id",
                        "id_time",
                        "id_worker",
                        "import_id",
                        "limit_workers",
                        "min_id_at",
                        "minted_by",
                        "next_id",
                        "next_ids",
                        "readiness",
                        "record_first_lease",
                        "record_layout",
                        "release_worker",
                        "schema_version",
                        "start_minting",
                        "stop_minting");
    }

    @Test
    void theFilesRunAsTheyAreAndAgainOverLiveLeases() {
        SchemaFiles.runAll(database);
        try (LeasedIdGenerator ids =
                Firn.builder(database.dataSource()).migrate(false).start()) {
            SchemaFiles.runAll(database);

            assertThat(database.rows("SELECT holder FROM firn_ids.lease_states WHERE state = 'held'"))
                    .containsExactly(ids.status().holder().orElseThrow());
            assertThat(database.text("SELECT lost FROM firn_ids._read_guard()")).isEqualTo("f");
        }
    }

    @Test
    void anOlderSchemaIsBroughtUpToDate() {
        SchemaFiles.runFirst(database, 1);

        assertThatThrownBy(
                        () -> Firn.builder(database.dataSource()).migrate(false).start())
                .isInstanceOf(LeaseDatabaseException.class)
                .hasMessageContainingAll("firn.migrate is false", "V9_01__storage.sql to V9_17__clean_up.sql");
        long id = mintOnce(Firn.builder(database.dataSource()));
        assertThat(database.number("SELECT firn_ids.id_worker(" + id + ")"))
                .isEqualTo(IdLayout.DEFAULT.decode(id).workerId());
    }

    @Test
    void aSchemaThatWasMigratedAheadIsNewEvenAfterACleanUpAndStatesItsVersion() {
        SchemaFiles.runAll(database);
        database.execute("TRUNCATE firn_ids.layout, firn_ids.worker_leases");
        SchemaFiles.runAll(database);

        long id = mintOnce(Firn.builder(database.dataSource()).startTimeout(Duration.ZERO));

        assertThat(IdLayout.DEFAULT.decode(id).timestamp()).isBeforeOrEqualTo(Instant.now());
        assertThat(database.number("SELECT firn_ids.schema_version()")).isEqualTo(9);
    }

    @Test
    void tablesThatAnOlderFileMadeAnewAreMigratedAgainAndRememberTheirPredecessors() {
        mintOnce(Firn.builder(database.dataSource()).leaseDuration(Duration.ofMinutes(3)));
        database.execute("DROP TABLE firn_ids.layout, firn_ids.worker_leases CASCADE");
        SchemaFiles.runFirst(database, 2);

        long id = mintOnce(Firn.builder(database.dataSource()));

        assertThat(IdLayout.DEFAULT.decode(id).timestamp())
                .isAfter(Instant.now().plusSeconds(150));
        assertThat(database.number("SELECT longest_lease_ms FROM firn_ids.layout"))
                .isEqualTo(180_000);
    }

    /** An application's own copies of older files run after Firn has made the schema. */
    @ParameterizedTest
    @Tag("long")
    @ValueSource(ints = {2, 8})
    void olderFilesThatRunOverTheSchemaDoNoHarmAndTheNextStartUndoesThem(int count) {
        Firn.Builder minting = Firn.builder(database.dataSource()).sqlMinting(true);
        List<Long> minted = new ArrayList<>();
        try (LeasedIdGenerator ids = minting.start()) {
            minted.add(database.number("SELECT max(id) FROM firn_ids.next_ids(100000) id"));
            SchemaFiles.runFirst(database, count);
            minted.add(database.number("SELECT firn_ids.next_id()"));

            minting.start().close();

            minted.add(database.number("SELECT firn_ids.next_id()"));
            assertThat(minted).isSorted().doesNotHaveDuplicates();
            assertThat(
                            database.rows(
                                    "SELECT to_regproc('firn_ids.recorded_layout'), to_regproc('firn_ids.remember'), count(*) FROM firn_ids.reserved_workers"))
                    .containsExactly("null|null|1");
            assertThat(database.number("SELECT not_before_ms FROM firn_ids.layout"))
                    .isZero();
            assertThat(ids.status().leasesLost()).isZero();
        }
    }

    @Test
    void anOldSchemaThatThisRoleDoesNotOwnIsRefusedWithTheFilesToRun() {
        SchemaFiles.runFirst(database, 8);
        TestDatabase role = database.asNewRole();
        database.execute("GRANT USAGE ON SCHEMA firn_ids TO %1$s; GRANT ALL ON ALL TABLES IN SCHEMA firn_ids TO %1$s"
                .formatted(role.user()));

        assertThatThrownBy(() -> Firn.builder(role.dataSource()).start())
                .isInstanceOf(LeaseDatabaseException.class)
                .hasMessageContainingAll("does not own it", "V9_01__storage.sql to V9_17__clean_up.sql");
    }

    @Test
    void onlyWhoMayUpdateTheLayoutMayRecordALoss() {
        mintOnce(Firn.builder(database.dataSource()));
        TestDatabase reader = database.asNewRole();
        database.execute("GRANT USAGE ON SCHEMA firn_ids TO %1$s; GRANT SELECT ON firn_ids.layout TO %1$s"
                .formatted(reader.user()));
        String call = "SELECT firn_ids._record_loss(0, 0, 0)";

        assertThatThrownBy(() -> reader.execute(call)).hasMessageContaining("permission denied");
        assertThatThrownBy(() -> database.execute("SET ROLE " + reader.user() + "; " + call))
                .hasMessageContaining("permission denied");
    }

    @Test
    void aRoleWithoutRightsIsToldTheSqlAndThatSqlIsEnough() {
        TestDatabase role = database.asNewRole();
        assertThatThrownBy(() -> Firn.builder(role.dataSource()).start())
                .isInstanceOf(LeaseDatabaseException.class)
                .hasMessageContainingAll("permission denied", "V9_01__storage.sql");

        SchemaFiles.runAll(database);
        String advice =
                catchThrowable(() -> Firn.builder(role.dataSource()).start()).getMessage();
        database.execute(advice.substring(advice.indexOf("GRANT")).replace("<role>", role.user()));

        assertThat(mintOnce(Firn.builder(role.dataSource()))).isPositive();
    }

    @Test
    void aRoleThatOwnsOnlyAnEmptySchemaCanFillIt() {
        TestDatabase role = database.asNewRole();
        database.execute("CREATE SCHEMA \"order\" AUTHORIZATION " + role.user());

        assertThat(mintOnce(Firn.builder(role.dataSource()).schema("order"))).isPositive();
        assertThat(
                        database.rows(
                                "SELECT DISTINCT table_schema FROM information_schema.tables WHERE table_name = 'worker_leases'"))
                .containsExactly("order");
    }

    @Test
    void aSchemaNamedAsTheRoleIsNotCreated() {
        assertThatThrownBy(() -> Firn.builder(database.dataSource())
                        .schema(database.user())
                        .start())
                .hasMessageContaining("is also the database role's name");
    }

    @Test
    void aRoleWithoutTheWalFunctionsSeesTheSameHistoryAsTheOwner() {
        mintOnce(Firn.builder(database.dataSource()));
        TestDatabase role = database.asNewRole();
        database.execute(
                "REVOKE EXECUTE ON FUNCTION pg_current_wal_lsn FROM PUBLIC; GRANT USAGE ON SCHEMA firn_ids TO %1$s; GRANT ALL ON ALL TABLES IN SCHEMA firn_ids TO %1$s"
                        .formatted(role.user()));

        assertThat(mintOnce(Firn.builder(role.dataSource()))).isPositive();

        assertThat(database.number("SELECT not_before_ms FROM firn_ids.layout")).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "TRUNCATE firn_ids.layout, firn_ids.worker_leases",
                "DELETE FROM firn_ids.layout; DELETE FROM firn_ids.worker_leases"
            })
    void aNewcomerNoticesThatBothTablesWereEmptied(String cleanUp) {
        mintOnce(Firn.builder(database.dataSource()));
        long mark = database.number("SELECT last_value >> 21 FROM firn_ids.guard_ceiling");
        database.execute(cleanUp);

        long id = mintOnce(Firn.builder(database.dataSource()));

        assertThat(IdLayout.DEFAULT.decode(id).timestamp())
                .isAfter(Instant.now().plusSeconds(20))
                .isEqualTo(Instant.ofEpochMilli(mark + 1));
    }
}
