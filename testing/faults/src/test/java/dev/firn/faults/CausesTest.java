package dev.firn.faults;

import static dev.firn.faults.Patience.patiently;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Firn;
import dev.firn.IdGenerationException;
import dev.firn.LeaseDatabaseException;
import dev.firn.LeaseUnavailableException;
import dev.firn.LeasedIdGenerator;
import dev.firn.NoFreeWorkerException;
import dev.firn.internal.connect.ConnectorDataSource;
import dev.firn.testdb.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every refusal names its own cause, and a start does not retry what waiting cannot cure. */
@Execution(ExecutionMode.CONCURRENT)
class CausesTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    private static void assertRefusedAtOnce(DataSource source, String... words) {
        AtomicInteger logins = new AtomicInteger();
        ConnectorDataSource counted = () -> {
            logins.incrementAndGet();
            return source.getConnection();
        };

        assertThatThrownBy(Firn.builder(counted)::start)
                .isInstanceOf(LeaseDatabaseException.class)
                .hasMessageContainingAll(words)
                .hasMessageNotContainingAny("Correct the user name", "GRANT USAGE", "it is up");
        assertThat(logins.get()).isBetween(1, 2);
    }

    @ParameterizedTest
    @CsvSource({"sslmode=require, does not support SSL", "channelBinding=require, hannel"})
    void encryptionThatIsRequiredButNotOffered(String parameter, String said) {
        TestDatabase role = database.asNewRole();

        assertRefusedAtOnce(
                new TestDatabase(role.url() + "?" + parameter, role.user(), role.password()).dataSource(),
                "do not agree on encryption",
                said,
                "sslmode");
    }

    @ParameterizedTest
    @CsvSource({
        "REVOKE CONNECT ON DATABASE %1$s FROM PUBLIC, GRANT CONNECT",
        "ALTER ROLE %2$s NOLOGIN, ALTER ROLE <role> LOGIN"
    })
    void aRoleThatMayNotConnect(String sql, String cure) {
        TestDatabase role = database.asNewRole();
        database.execute(String.format(sql, database.name(), role.user()));

        assertRefusedAtOnce(role.dataSource(), cure);
    }

    /** A real server stands in: it gives another version, and lacks a function or a statement. */
    @ParameterizedTest
    @CsvSource({"pg_is_in_recovery", "pg_advisory_xact_lock", "ROW EXCLUSIVE"})
    void aServerThatOnlySpeaksPostgresqlsProtocol(String lacking) {
        ConnectorDataSource cockroach = () -> Rewriting.of(
                database.dataSource().getConnection(),
                sql -> sql.replace(lacking, lacking + "_unknown")
                        .replace("SELECT version()", "SELECT 'CockroachDB CCL v24.1.0 (x86_64)'"));

        assertRefusedAtOnce(cockroach, "CockroachDB CCL v24.1.0, lacks a feature", "a real PostgreSQL");
    }

    /** A real server stands in, and gives another version. */
    @Test
    void aServerThatIsTooOld() {
        ConnectorDataSource old = () -> Rewriting.of(
                database.dataSource().getConnection(),
                sql -> sql.replace("current_setting('server_version_num')", "130023"));

        assertRefusedAtOnce(old, "the database is PostgreSQL 13", "Upgrade it");
    }

    private void failUpdatesWith(String state, String condition) {
        Firn.builder(database.dataSource()).start().close();
        database.execute("""
                CREATE SEQUENCE calls;
                CREATE FUNCTION public.audit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                    IF %s THEN RAISE 'no audit row' USING ERRCODE = '%s'; END IF;
                    RETURN NEW;
                END $$;
                CREATE TRIGGER audit BEFORE UPDATE ON firn_ids.worker_leases FOR EACH ROW EXECUTE FUNCTION public.audit()""".formatted(condition, state));
    }

    @ParameterizedTest
    @Tag("long")
    @CsvSource({"23502", "22P02", "P0001"})
    void anErrorThatTheServerWillGiveEveryTime(String state) {
        failUpdatesWith(state, "nextval('public.calls') > 0");

        assertThatThrownBy(Firn.builder(database.dataSource()).startTimeout(ofSeconds(12))::start)
                .isInstanceOf(LeaseDatabaseException.class)
                .hasMessageContainingAll("answered with the error " + state, "no audit row", "trigger")
                .hasMessageNotContaining("it is up");
        assertThat(database.number("SELECT last_value FROM calls")).isOne();
    }

    @ParameterizedTest
    @Tag("long")
    @CsvSource({"23505", "40001", "42P07"})
    void anErrorThatARaceExplainsIsTriedAgainAndNamedIfItStays(String state) {
        failUpdatesWith(state, "nextval('public.calls') NOT BETWEEN 2 AND 3");

        try (LeasedIdGenerator ids =
                Firn.builder(database.dataSource()).leaseDuration(ofSeconds(1)).start()) {
            patiently()
                    .untilAsserted(() -> assertThatThrownBy(ids::next)
                            .hasMessageContainingAll("answered with the error " + state, "no audit row")
                            .hasMessageNotContaining("it is up"));
        }
    }

    private void assertRunningGeneratorSays(TestDatabase as, String sql, String... words) throws SQLException {
        try (LeasedIdGenerator ids = Firn.builder(as.dataSource())
                        .leaseDuration(ofSeconds(1))
                        .start();
                Connection other = database.dataSource().getConnection();
                Statement statement = other.createStatement()) {
            statement.execute(sql);

            patiently()
                    .untilAsserted(() -> assertThatThrownBy(ids::next)
                            .isInstanceOf(LeaseUnavailableException.class)
                            .hasMessageContainingAll(words));
        }
    }

    @Test
    @Tag("long")
    void aLockThatIsHeldTooLong() throws SQLException {
        assertRunningGeneratorSays(
                database, "BEGIN; SELECT FROM firn_ids.worker_leases FOR UPDATE", "holds a lock", "pg_locks");
    }

    @Test
    @Tag("long")
    void noFreeConnectionSlot() throws SQLException {
        TestDatabase role = database.asNewRole();
        database.execute("GRANT CREATE ON DATABASE " + database.name() + " TO " + role.user());

        assertRunningGeneratorSays(
                role,
                "ALTER ROLE " + role.user() + " CONNECTION LIMIT 0",
                "no free connection slot",
                "max_connections");
    }

    @Test
    void freeWorkersWhoseRowsAreLocked() throws SQLException {
        Firn.Builder builder = Firn.builder(database.dataSource()).workerRange(0, 1);
        builder.start().close();
        try (Connection other = database.dataSource().getConnection();
                Statement statement = other.createStatement()) {
            statement.execute("BEGIN; SELECT FROM firn_ids.worker_leases WHERE holder IS NULL FOR UPDATE");

            assertThatThrownBy(builder.startTimeout(Duration.ZERO)::start)
                    .isInstanceOf(NoFreeWorkerException.class)
                    .hasMessageContainingAll("have locked their rows", "pg_locks")
                    .hasMessageNotContaining("Widen");
        }
    }

    @Test
    @Tag("long")
    void aRestoreThatHasNotYetBuiltTheKeys() {
        Firn.builder(database.dataSource()).start().close();
        database.execute("""
                ALTER TABLE firn_ids.layout DROP CONSTRAINT layout_pkey;
                ALTER TABLE firn_ids.worker_leases DROP CONSTRAINT worker_leases_pkey CASCADE;
                TRUNCATE firn_ids.layout, firn_ids.worker_leases""");

        assertThatThrownBy(Firn.builder(database.dataSource()).startTimeout(Duration.ZERO)::start)
                .isInstanceOf(IdGenerationException.class)
                .hasMessageContainingAll("a restore is in progress", "Let the restore finish");
    }
}
