package dev.firn.faults;

import static dev.firn.faults.Patience.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Firn;
import dev.firn.IdLayout;
import dev.firn.LeasedIdGenerator;
import dev.firn.testdb.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many sessions and a generator share two workers, while the server goes through one fault after another. */
@Tag("long")
class SqlChaosTest {
    private static final long IDS = Long.getLong("sql.ids", 1_000_000);
    private static final int SESSIONS = Integer.getInteger("sql.sessions", 16);
    private static final String ONE_BY_ONE = "SELECT array_agg(%s()) FROM generate_series(1, ?)";

    @AutoClose
    private final InstalledServer server = new InstalledServer();

    @TempDir
    Path folder;

    private List<SqlSession> sessions = List.of();

    SqlChaosTest() throws IOException {}

    private interface Step {
        void run() throws Exception;
    }

    private void whileSessionsMint(TestDatabase database, List<String> queries, Step step) throws Exception {
        sessions = IntStream.range(0, SESSIONS)
                .mapToObj(number -> new SqlSession(database, queries, folder, number))
                .toList();
        try {
            step.run();
        } finally {
            sessions.forEach(SqlSession::close);
        }
    }

    private long minted() {
        return sessions.stream().mapToLong(SqlSession::count).sum();
    }

    private void awaitMore(long more) {
        long goal = minted() + more;
        patiently().until(() -> minted() >= goal);
    }

    private static void setSequences(TestDatabase database, String call) {
        database.execute(
                "SELECT " + call + " FROM pg_class WHERE relkind = 'S' AND relnamespace = 'firn_ids'::regnamespace");
    }

    /** A template may have no session, so they are shut out for the moment that the copy takes. */
    private void replaceWithCopy(TestDatabase database, long stretch) {
        TestDatabase admin = server.database();
        admin.execute("ALTER DATABASE " + database.name() + " ALLOW_CONNECTIONS false");
        admin.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '" + database.name() + "'");
        patiently()
                .ignoreExceptions()
                .untilAsserted(() -> admin.execute("CREATE DATABASE copy TEMPLATE " + database.name()));
        admin.execute("ALTER DATABASE " + database.name() + " ALLOW_CONNECTIONS true");
        awaitMore(stretch);
        database.close();
        admin.execute("ALTER DATABASE copy RENAME TO " + database.name());
    }

    @Test
    @Timeout(3600)
    void noIdRepeatsAndEachSessionsRise() throws Exception {
        server.shiftClock(Duration.ZERO);
        TestDatabase database = server.create("synchronous_commit=off").createSibling();
        long stretch = Math.min(IDS / 22, 1_000_000);
        List<Step> faults = List.of(
                () -> {
                    server.crash();
                    server.start("synchronous_commit=off");
                },
                () -> server.shiftClock(Duration.ofSeconds(1)),
                () -> server.shiftClock(Duration.ofSeconds(-2)),
                () -> {
                    server.shiftClock(Duration.ZERO);
                    database.execute("TRUNCATE firn_ids.layout, firn_ids.worker_leases");
                },
                () -> setSequences(database, "setval(oid, pg_sequence_last_value(oid) + 1000000)"),
                () -> setSequences(database, "setval(oid, 1)"),
                () -> {
                    server.client("pg_dump", database, "--data-only", "--table=firn_ids.mint_*", "--file=sequences");
                    awaitMore(stretch);
                    server.client("psql", database, "--set=ON_ERROR_STOP=1", "--file=sequences");
                },
                () -> replaceWithCopy(database, stretch),
                () -> {
                    server.backUp(database);
                    awaitMore(stretch);
                    server.crash();
                    server.restoreBackup(true);
                    server.start("synchronous_commit=off").execute("SELECT pg_promote()");
                },
                () -> {
                    server.client("pg_dump", database, "--format=custom", "--file=dump");
                    awaitMore(stretch);
                    database.close();
                    server.database().execute("CREATE DATABASE " + database.name());
                    server.client("pg_restore", database, "--single-transaction", "dump");
                });
        int[] done = {0};
        try (LeasedIdGenerator ids = Firn.builder(database.dataSource())
                        .sqlMinting(true)
                        .workerRange(0, 1)
                        .leaseDuration(Duration.ofSeconds(2))
                        .quarantine(Duration.ZERO)
                        .start();
                Recorder recorder = new Recorder(ids, folder.resolve("jvm"))) {
            whileSessionsMint(
                    database,
                    List.of(
                            ONE_BY_ONE.formatted("firn_ids.next_id"),
                            "SELECT array_agg(id) FROM firn_ids.next_ids(? * 3) id"),
                    () -> {
                        DdlBan.impose(database);
                        awaitMore(stretch);
                        for (; done[0] < faults.size() || minted() < IDS; done[0]++) {
                            faults.get(done[0] % faults.size()).run();
                            recorder.awaitMore();
                            awaitMore(stretch);
                        }
                    });
        }

        DdlBan.assertKept(database);
        Verdict verdict = Verdict.on(folder);
        System.out.printf("%s, of which %d came from SQL, under %d faults%n", verdict, minted(), done[0]);
        verdict.assertClean();
        assertThat(verdict.handOvers())
                .as("times that the generator had the worker of SQL")
                .isZero();
    }

    /** With no fault at all. The layout has 64 IDs a millisecond, so that a wrap of the sequence is no matter of luck. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "RETURN tick << 12 | nextval('naive') % 64",
                "id := nextval('naive'); IF id < tick << 12 THEN id := setval('naive', tick << 12); END IF; RETURN id"
            })
    void theCheckCatchesANaiveRecipe(String body) throws Exception {
        TestDatabase database = server.create();
        database.execute("""
                CREATE SEQUENCE naive;
                CREATE FUNCTION naive_id() RETURNS bigint LANGUAGE plpgsql AS $$
                DECLARE id bigint; tick bigint := floor(extract(epoch FROM clock_timestamp()) * 1000) - %s; BEGIN %s; END $$
                """.formatted(IdLayout.DEFAULT.epoch().toEpochMilli(), body));

        whileSessionsMint(database, List.of(ONE_BY_ONE.formatted("naive_id")), () -> awaitMore(1_500_000));

        Verdict verdict = Verdict.on(folder);
        System.out.println(body + ": " + verdict);
        assertThat(verdict.duplicates()).isPositive();
    }
}
