package dev.firn;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.testdb.PostgresServer;
import dev.firn.testdb.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an administrator does to every object of a database. */
class AdministrationTest {
    private static final String FUNCTIONS = " FROM pg_proc WHERE pronamespace = 'firn_ids'::regnamespace";
    private static final String RELATIONS =
            " FROM pg_class WHERE relnamespace = 'firn_ids'::regnamespace AND relkind = ";
    private static final String AUDIT = """
            CREATE TABLE ddl_log (tag text);
            CREATE FUNCTION audit() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO ddl_log VALUES (tg_tag); END $$;
            CREATE EVENT TRIGGER audit ON ddl_command_end EXECUTE FUNCTION audit()
            """;
    private static final String DECLARE_A_LOSS = """
            UPDATE firn_ids.layout SET timeline = 'lost', server_started = 'epoch';
            ALTER SEQUENCE IF EXISTS firn_ids.mint_shift RESTART;
            ALTER SEQUENCE IF EXISTS firn_ids.mint_history RESTART
            """;

    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    private Firn.Builder builder() {
        return builder(database);
    }

    private static Firn.Builder builder(TestDatabase database) {
        return Firn.builder(database.dataSource()).sqlMinting(true).renewalPeriod(ofMillis(100));
    }

    private long notBefore() {
        return database.number("SELECT not_before_ms FROM firn_ids.layout");
    }

    private static void awaitRenewals(LeasedIdGenerator ids) {
        long before = ids.status().renewals() - ids.status().renewalFailures();
        await().atMost(ofSeconds(60))
                .until(() -> ids.status().renewals() - ids.status().renewalFailures() >= before + 3);
    }

    /** Each script is a query that gives the statements to run. */
    private void runScript(String script) {
        String owner = database.asNewRole().user();
        database.execute("GRANT CREATE ON DATABASE " + database.name() + " TO " + owner);
        database.rows(script.replace("<owner>", owner)).forEach(database::execute);
    }

    @ParameterizedTest
    @Tag("long")
    @ValueSource(
            strings = {
                "SELECT format('COMMENT ON FUNCTION %s IS ''@omit''', oid::regprocedure)" + FUNCTIONS,
                "SELECT format('COMMENT ON VIEW %s IS ''@omit''', oid::regclass)" + RELATIONS + "'v'",
                "SELECT format('COMMENT ON SEQUENCE %s IS NULL', oid::regclass)" + RELATIONS + "'S'",
                "SELECT unnest(ARRAY['VACUUM FREEZE ANALYZE', 'REINDEX SCHEMA firn_ids', 'CLUSTER firn_ids.worker_leases USING worker_leases_pkey'])",
                "SELECT format('ALTER FUNCTION %s SET search_path = %L', oid::regprocedure, '')" + FUNCTIONS,
                "SELECT format('ALTER TABLE %s REPLICA IDENTITY FULL', oid::regclass)" + RELATIONS + "'r'",
                "SELECT 'CREATE PUBLICATION everything FOR ALL TABLES'",
                "SELECT 'REVOKE ALL ON ALL ' || kind || ' IN SCHEMA firn_ids FROM PUBLIC' FROM unnest('{TABLES,SEQUENCES,FUNCTIONS}'::text[]) kind",
                "SELECT 'GRANT ALL ON ALL ' || kind || ' IN SCHEMA firn_ids TO PUBLIC' FROM unnest('{TABLES,SEQUENCES,FUNCTIONS}'::text[]) kind",
                "SELECT string_agg(sql, ';') FROM (SELECT 'ALTER SCHEMA firn_ids OWNER TO <owner>'"
                        + " UNION ALL SELECT format('ALTER FUNCTION %s OWNER TO <owner>', oid::regprocedure)"
                        + FUNCTIONS
                        + " UNION ALL SELECT format('ALTER TABLE %s OWNER TO <owner>', oid::regclass)" + RELATIONS
                        + "ANY ('{r,v,S}')) statements (sql)"
            })
    void nothingChangesAfter(String script) {
        assertThatNothingChanges(database, () -> runScript(script));
    }

    /** It rewrites the catalogs that all databases share, and so would stall the other tests on the shared server. */
    @Test
    @Tag("long")
    void nothingChangesAfterVacuumFull() {
        try (PostgresServer server = PostgresServer.start()) {
            assertThatNothingChanges(server.database(), () -> server.database().execute("VACUUM FULL"));
        }
    }

    private static void assertThatNothingChanges(TestDatabase database, Runnable administration) {
        try (LeasedIdGenerator ids = builder(database).start()) {
            long minted = database.number("SELECT firn_ids.next_id()");

            administration.run();

            awaitRenewals(ids);
            builder(database)
                    .leaseDuration(ofSeconds(40))
                    .startTimeout(Duration.ZERO)
                    .start()
                    .close();
            assertThat(database.number("SELECT not_before_ms FROM firn_ids.layout"))
                    .isZero();
            assertThat(ids.status().leasesLost()).isZero();
            long next = database.number("SELECT firn_ids.next_id()");
            assertThat(next).isGreaterThan(minted);
            assertThat(ids.layout().decode(next).timestamp()).isBeforeOrEqualTo(Instant.now());
        }
    }

    @ParameterizedTest
    @Tag("long")
    @ValueSource(
            strings = {
                "SELECT format('SELECT setval(%s, pg_sequence_last_value(%1$s) + 1000000)', oid)" + RELATIONS + "'S'",
                "SELECT format('SELECT setval(%s, pg_sequence_last_value(%1$s) + 1024000)', oid)" + RELATIONS + "'S'",
                "SELECT format('SELECT setval(%s, 400000000000000000)', oid)" + RELATIONS + "'S'",
                "SELECT format('SELECT setval(%s, 1, false)', oid)" + RELATIONS + "'S'",
                "SELECT format('ALTER SEQUENCE %s RESTART', oid::regclass)" + RELATIONS + "'S'",
                "SELECT format('ALTER SEQUENCE %s INCREMENT 50', oid::regclass)" + RELATIONS + "'S'",
                "SELECT format('ALTER SEQUENCE %s CACHE 20', oid::regclass)" + RELATIONS
                        + "'S' AND relname <> 'mint_counter'",
                "SELECT format('ALTER TABLE %s DISABLE TRIGGER ALL', oid::regclass)" + RELATIONS + "'r'"
            })
    void itCostsOneLossAndHealsAfter(String script) {
        try (LeasedIdGenerator ids = builder().start()) {
            long minted = database.number("SELECT max(id) FROM firn_ids.next_ids(100000) id");

            runScript(script);

            await().atMost(ofSeconds(60)).until(() -> notBefore() > 0);
            long next = database.number("SELECT firn_ids.next_id()");
            assertThat(next).isGreaterThan(minted);
            assertThat(ids.layout().decode(next).timestamp())
                    .isBefore(Instant.now().plusSeconds(2));
            long settled = notBefore();
            awaitRenewals(ids);
            assertThat(notBefore()).isEqualTo(settled).isLessThan(System.currentTimeMillis() + 34_000);
            assertThat(ids.status().leasesLost()).isZero();
        }
    }

    @ParameterizedTest
    @Tag("long")
    @ValueSource(strings = {"guard_seal", "guard_ceiling", "guard_lock"})
    void aScriptThatLocksEveryObjectIsNoVictimOfADeadlockWithARenewal(String lockedFirst) throws SQLException {
        // Only the script looks for deadlocks, as when it happens to be the first to wait.
        database.execute("ALTER DATABASE " + database.name() + " SET deadlock_timeout = '1min'");
        try (LeasedIdGenerator ids = builder().start();
                Connection open = database.dataSource().getConnection();
                Statement script = open.createStatement()) {
            script.execute("SET deadlock_timeout = '1s'; BEGIN; ALTER TABLE firn_ids." + lockedFirst
                    + " OWNER TO CURRENT_USER");
            await().until(() -> database.number("SELECT count(*) FROM pg_stat_activity"
                            + " WHERE datname = current_database() AND wait_event = 'relation'")
                    > 0);

            script.execute("ALTER TABLE firn_ids.layout OWNER TO CURRENT_USER; COMMIT");

            awaitRenewals(ids);
        }
    }

    @Test
    @Tag("long")
    void theTimeThatWasSkippedStaysClosedWhenAScriptRestartsTheCounterLast() {
        try (LeasedIdGenerator ids = builder().start()) {
            database.execute("SELECT max(id) FROM firn_ids.next_ids(1000) id");
            database.execute(DECLARE_A_LOSS);
            await().atMost(ofSeconds(60)).until(() -> notBefore() > 0);

            database.execute("ALTER SEQUENCE firn_ids.mint_counter RESTART");

            long next = database.number("SELECT firn_ids.next_id()");
            assertThat(ids.layout().decode(next).timestamp())
                    .isBefore(Instant.now().plusSeconds(2));
        }
    }

    @Test
    @Tag("long")
    void aCacheOnTheCounterIsRefusedWithItsCure() {
        builder().start().close();
        database.execute("ALTER SEQUENCE firn_ids.mint_counter CACHE 20");
        String cure = "ALTER SEQUENCE firn_ids.mint_counter CACHE 1 INCREMENT 1";

        assertThatThrownBy(() -> database.rows("SELECT firn_ids.next_id()"))
                .hasMessageContaining(cure.replace("firn_ids", "\"firn_ids\""));

        database.execute(cure);
        assertThat(database.number("SELECT firn_ids.next_id()")).isPositive();
    }

    @Test
    void anAuditTriggerSeesDdlOnlyWhenAStartChangesSomething() {
        database.execute(AUDIT);
        try (LeasedIdGenerator ids = builder().start()) {
            assertThat(database.rows("DELETE FROM ddl_log RETURNING tag")).contains("CREATE TABLE");

            database.execute("TRUNCATE firn_ids.layout, firn_ids.worker_leases");
            await().atMost(ofSeconds(60)).until(() -> ids.status().leasesLost() == 1);
            awaitRenewals(ids);
            builder().start().close();
            Firn.builder(database.dataSource())
                    .workerRange(3, 4)
                    .leaseDuration(ofSeconds(5))
                    .start()
                    .close();
            assertThat(database.rows("TABLE ddl_log")).isEmpty();

            builder().leaseDuration(ofSeconds(31)).start().close();
            assertThat(database.rows("TABLE ddl_log")).containsExactly("CREATE FUNCTION");
        }
    }

    @ParameterizedTest
    @Tag("long")
    @ValueSource(
            strings = {"RAISE 'no_such_thing today'", "INSERT INTO no_such_thing VALUES (1)", "PERFORM no_such_thing()"
            })
    void aStartThatNeedsDdlAndCannotHaveItShowsTheServersMessage(String body) {
        builder().start().close();
        database.execute("""
                CREATE FUNCTION frozen() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN %s; END $$;
                CREATE EVENT TRIGGER frozen ON ddl_command_start EXECUTE FUNCTION frozen()
                """.formatted(body));

        for (Firn.Builder needsDdl : new Firn.Builder[] {
            builder().leaseDuration(ofSeconds(31)), builder().schema("other")
        }) {
            assertThatThrownBy(needsDdl::start)
                    .isInstanceOf(LeaseDatabaseException.class)
                    .hasMessageContainingAll("no_such_thing", "event trigger")
                    .hasMessageNotContaining("missing or outdated");
        }
        builder().start().close();
    }

    @Test
    @Tag("long")
    void allThatNeedsOnlyUsageWorksWhereFunctionsAreNotPublicByDefault() {
        database.execute("ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC");
        builder().start().close();
        TestDatabase user = database.asNewRole();
        database.execute("GRANT USAGE ON SCHEMA firn_ids TO " + user.user());

        assertThat(user.rows("""
                SELECT firn_ids.id_time(id) <= clock_timestamp(), firn_ids.id_worker(id) = (firn_ids.decode_id(id)).worker,
                       firn_ids.import_id('2025-01-01Z', 0) = firn_ids.min_id_at('2025-01-01Z'), firn_ids.minted_by(id) ~ '^SQL in',
                       firn_ids.schema_version()
                FROM (SELECT firn_ids.next_id() FROM generate_series(1, 3) UNION SELECT firn_ids.next_ids(2)) minted (id)
                """)).hasSize(5).containsOnly("t|t|t|t|9");

        database.execute("GRANT SELECT, INSERT, UPDATE ON firn_ids.layout, firn_ids.worker_leases TO " + user.user());
        database.execute(DECLARE_A_LOSS);
        Firn.builder(user.dataSource())
                .sqlMinting(true)
                .leaseDuration(ofSeconds(40))
                .start()
                .close();
    }

    @Test
    @Tag("long")
    void aSessionMintsOnWhenTheGrantsOnSequencesAreRevoked() throws SQLException {
        builder().start().close();
        TestDatabase user = database.asNewRole();
        database.execute("GRANT USAGE ON SCHEMA firn_ids TO " + user.user());
        String mint = "SELECT firn_ids.next_id() FROM generate_series(1, 100)";
        try (Connection open = user.dataSource().getConnection();
                Statement session = open.createStatement()) {
            session.execute(mint);

            database.execute("REVOKE ALL ON ALL SEQUENCES IN SCHEMA firn_ids FROM PUBLIC");

            assertThat(session.execute(mint)).isTrue();
        }
    }

    @Test
    @Tag("long")
    void aResetOfTheLongestLeaseWaitsUntilNoMarkNeedsItAndThenSurvivesEmptiedTables() throws SQLException {
        String reset = "UPDATE firn_ids.layout SET longest_lease_ms = 30000";
        try (LeasedIdGenerator ids = Firn.builder(database.dataSource())
                        .leaseDuration(Duration.ofHours(24))
                        .start();
                Connection open = database.dataSource().getConnection();
                Statement session = open.createStatement()) {
            ids.next();
            session.execute(reset);
            assertThat((Throwable) session.getWarnings()).hasMessageContaining("stays 86400000");
        }

        database.execute(reset + "; TRUNCATE firn_ids.layout, firn_ids.worker_leases");

        try (LeasedIdGenerator ids = Firn.builder(database.dataSource()).start()) {
            assertThat(ids.status().lead()).isPositive().isLessThanOrEqualTo(ofSeconds(30));
        }
    }

    @Test
    @Tag("long")
    void aRoleWithNoRightsCannotHoldUpTheLeaseWithAdvisoryLocks() throws SQLException {
        try (LeasedIdGenerator ids = builder().start();
                Connection open = database.asNewRole().dataSource().getConnection();
                Statement stranger = open.createStatement()) {
            stranger.execute("SELECT pg_advisory_lock(1718186606, oid::integer) FROM pg_class WHERE relkind = 'S'");

            database.execute(DECLARE_A_LOSS);

            awaitRenewals(ids);
            assertThat(notBefore()).isPositive();
        }
    }

    @Test
    @Tag("long")
    void rowLevelSecurityThatHidesTheWorkersIsNamed() {
        builder().start().close();
        TestDatabase app = database.asNewRole();
        database.execute("""
                GRANT USAGE ON SCHEMA firn_ids TO %1$s; GRANT SELECT, INSERT, UPDATE ON ALL TABLES IN SCHEMA firn_ids TO %1$s;
                ALTER TABLE firn_ids.layout ENABLE ROW LEVEL SECURITY; ALTER TABLE firn_ids.worker_leases ENABLE ROW LEVEL SECURITY
                """.formatted(app.user()));
        Firn.Builder asApp = Firn.builder(app.dataSource()).startTimeout(Duration.ZERO);

        assertThatThrownBy(asApp::start).hasMessageContainingAll("only 0 of the 1024", "row-level security");

        database.execute(
                "CREATE POLICY firn ON firn_ids.worker_leases USING (true); CREATE POLICY firn ON firn_ids.layout USING (true)");
        asApp.start().close();
    }

    @Test
    void aPublicationOfFirnsSchemaStopsTheFirstStartAndOneOfOtherTablesDoesNot() {
        database.execute(
                "CREATE TABLE orders (id bigint PRIMARY KEY); CREATE PUBLICATION some_tables FOR TABLE orders");
        builder().start().close();
        boolean hasSchemaPublications = database.number("SHOW server_version_num") >= 150_000;
        database.execute("CREATE SCHEMA other; CREATE PUBLICATION wide FOR "
                + (hasSchemaPublications ? "TABLES IN SCHEMA other" : "ALL TABLES"));

        assertThatThrownBy(() -> builder().schema("other").start())
                .isInstanceOf(LeaseDatabaseException.class)
                .hasMessageContaining("publication wide,");
        builder().schema("other").migrate(true).start().close();
    }
}
