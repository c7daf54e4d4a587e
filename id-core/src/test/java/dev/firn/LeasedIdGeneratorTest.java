package dev.firn;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.firn.internal.connect.ConnectorDataSource;
import dev.firn.testdb.Form;
import dev.firn.testdb.TestDatabase;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The public builder against PostgreSQL. */
class LeasedIdGeneratorTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    private Firn.Builder builder() {
        return Firn.builder(database.dataSource());
    }

    private HikariDataSource pool(int size, Consumer<HikariDataSource> settings) {
        HikariDataSource pool = new HikariDataSource();
        pool.setDataSource(database.dataSource());
        pool.setMaximumPoolSize(size);
        settings.accept(pool);
        return pool;
    }

    private static void hostileDefaults(HikariDataSource pool) {
        pool.setAutoCommit(false);
        pool.setTransactionIsolation("TRANSACTION_SERIALIZABLE");
        pool.setConnectionInitSql("SET synchronous_commit = off; SET search_path = nowhere; COMMIT");
    }

    @ParameterizedTest(name = "SERIALIZABLE, no auto-commit: {0}")
    @ValueSource(booleans = {false, true})
    void manyGeneratorsOfOneProcessStartAtOnceOnAnEmptyDatabase(boolean hostile) throws Exception {
        int size = Form.shortOrLong(12, 50);
        ExecutorService threads = Executors.newFixedThreadPool(size);
        try (HikariDataSource pool = pool(size, hostile ? LeasedIdGeneratorTest::hostileDefaults : it -> {})) {
            Callable<LeasedIdGenerator> start = () -> Firn.builder(pool).start();
            List<LeasedIdGenerator> fleet = new ArrayList<>();
            for (Future<LeasedIdGenerator> started : threads.invokeAll(Collections.nCopies(size, start))) {
                fleet.add(started.get());
            }

            assertThat(fleet.stream().map(ids -> ids.layout().decode(ids.next()).workerId()))
                    .hasSize(size)
                    .doesNotHaveDuplicates();
            assertThat(database.heldWorkers()).isEqualTo(size);
            fleet.forEach(LeasedIdGenerator::close);
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void aNinthGeneratorIsToldWhyItCannotStartAndStartsAfterTheQuarantine() {
        builder().workerRange(0, 7).start().close();
        database.execute(
                "UPDATE firn_ids.worker_leases SET holder = 'crashed', quarantine_ms = 60000, expires_at = now() + CASE WHEN worker_id < 6 THEN interval '20 s' ELSE interval '-19 s' END");

        assertThatThrownBy(() ->
                        builder().workerRange(0, 7).startTimeout(Duration.ZERO).start())
                .isInstanceOf(NoFreeWorkerException.class)
                .hasMessageMatching(
                        "No free worker in 0-7: 6 held, 2 in quarantine, next free in (3\\d|4[01]) s.*firn.worker-range.*");

        database.execute("UPDATE firn_ids.worker_leases SET expires_at = now() - interval '59 s' WHERE worker_id = 7");
        String freeAt =
                database.text("SELECT expires_at + interval '60 s' FROM firn_ids.worker_leases WHERE worker_id = 7");
        try (LeasedIdGenerator ninth = builder().workerRange(0, 7).start()) {
            assertThat(ninth.status().workerIds()).containsExactly(7);
            assertThat(database.text("SELECT now() > '" + freeAt + "'")).isEqualTo("t");
        }
    }

    @Test
    void manyRestartsNeitherDrainTheTableNorRepeatAnId() {
        int restarts = Form.shortOrLong(40, 2000);
        Set<Long> seen = new HashSet<>();
        try (HikariDataSource pool = pool(1, it -> {})) {
            for (int i = 0; i < restarts; i++) {
                try (LeasedIdGenerator ids = Firn.builder(pool)
                        .workerRange(0, 1)
                        .startTimeout(Duration.ZERO)
                        .start()) {
                    seen.add(ids.next());
                }
            }
        }
        assertThat(seen).hasSize(restarts);
        assertThat(database.heldWorkers()).isZero();
    }

    @Test
    void theLeaseOutlivesTheRollbackOfTheTransactionThatStartedIt() throws SQLException {
        database.execute("CREATE TABLE work (id bigint)");
        Thread caller = Thread.currentThread();
        try (Connection open = database.dataSource().getConnection();
                Statement statement = open.createStatement()) {
            open.setAutoCommit(false);
            statement.execute("INSERT INTO work VALUES (1); SELECT pg_sleep(1)");
            ConnectorDataSource transactionAware = () -> Thread.currentThread().equals(caller)
                    ? open
                    : database.dataSource().getConnection();
            String before = database.text("SELECT now()");

            try (LeasedIdGenerator ids = Firn.builder(transactionAware).start()) {
                open.rollback();

                assertThat(database.text("SELECT holder FROM firn_ids.worker_leases WHERE expires_at >= timestamptz '"
                                + before + "' + interval '30 s'"))
                        .isEqualTo(ids.status().holder().orElseThrow());
                assertThat(database.number("SELECT count(*) FROM work")).isZero();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"off, on", "local, on", "remote_apply, remote_apply"})
    void leaseTransactionsAreDurableAndBoundedAndLeaveTheSessionAsItWas(String poolDefault, String expected)
            throws SQLException {
        builder().start().close();
        database.execute("""
                CREATE TABLE seen (settings text);
                CREATE FUNCTION spy() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                    INSERT INTO public.seen SELECT string_agg(current_setting(name), ' ') FROM unnest(ARRAY['synchronous_commit',
                        'transaction_isolation', 'statement_timeout', 'lock_timeout', 'idle_in_transaction_session_timeout']) name;
                    RETURN NULL;
                END $$;
                CREATE TRIGGER spy AFTER UPDATE ON firn_ids.worker_leases FOR EACH ROW EXECUTE FUNCTION spy()
                """);
        try (HikariDataSource pool = pool(1, it -> {
            hostileDefaults(it);
            it.setReadOnly(true);
            it.setConnectionInitSql("SET synchronous_commit = " + poolDefault + "; COMMIT");
        })) {
            Firn.builder(pool).start().close();

            assertThat(database.rows("SELECT * FROM seen"))
                    .hasSize(2)
                    .containsOnly(expected + " read committed 4s 3s 5s");
            try (Connection connection = pool.getConnection();
                    Statement statement = connection.createStatement();
                    ResultSet row = statement.executeQuery(
                            "SELECT current_setting('synchronous_commit') || ' ' || current_setting('lock_timeout')")) {
                row.next();
                assertThat(row.getString(1)).isEqualTo(poolDefault + " 0");
                assertThat(connection.getNetworkTimeout()).isZero();
            }
        }
    }

    @Test
    void aWarningFromCommitConfirmsNothing() {
        try (LeasedIdGenerator ids = builder().leaseDuration(ofSeconds(1)).start()) {
            database.execute("""
                    CREATE FUNCTION warn() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE WARNING 'not replicated'; RETURN NULL; END $$;
                    CREATE CONSTRAINT TRIGGER warn AFTER UPDATE ON firn_ids.worker_leases INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION warn()
                    """);

            await().untilAsserted(() -> assertThatThrownBy(ids::next)
                    .isInstanceOf(LeaseUnavailableException.class)
                    .hasMessageContaining("unconfirmed: not replicated"));
        }
    }

    @Test
    void anUncheckedErrorOfTheDriverIsAFailedRenewalLikeAnyOther() {
        AtomicBoolean broken = new AtomicBoolean();
        ConnectorDataSource source = () -> {
            Connection real = database.dataSource().getConnection();
            return !broken.get()
                    ? real
                    : (Connection) Proxy.newProxyInstance(
                            getClass().getClassLoader(),
                            new Class<?>[] {Connection.class},
                            (proxy, method, arguments) -> {
                                if (method.getName().equals("createStatement")) {
                                    throw new IllegalStateException("cannot reach db?password=hunter2");
                                }
                                return method.invoke(real, arguments);
                            });
        };
        try (LeasedIdGenerator ids =
                Firn.builder(source).leaseDuration(ofSeconds(1)).start()) {
            broken.set(true);

            await().untilAsserted(() -> assertThatThrownBy(ids::next)
                    .isInstanceOf(LeaseUnavailableException.class)
                    .hasMessageContaining("cannot reach db?password=***")
                    .hasNoCause());
            assertThat(ids.status().renewalFailures()).isPositive();
            broken.set(false);
            await().ignoreExceptions().until(() -> ids.next() > 0);
        }
    }

    @Test
    void severalWorkersFillATickInAscendingOrder() {
        IdLayout layout = IdLayout.DEFAULT.withBits(41, 2, 8, 4);
        try (LeasedIdGenerator ids =
                builder().layout(layout).datacenter(3).workers(4).start()) {
            long[] batch = ids.nextBatch(1000);

            assertThat(batch).isSorted().doesNotHaveDuplicates();
            assertThat(layout.decode(batch[999]).timestamp()).isBeforeOrEqualTo(Instant.now());
            assertThat(LongStream.of(batch)
                            .limit(64)
                            .mapToObj(layout::decode)
                            .map(id -> id.datacenterId() + "/" + id.workerId())
                            .distinct())
                    .hasSize(4)
                    .isEqualTo(ids.status().workerIds().stream()
                            .map(worker -> "3/" + worker)
                            .toList());
            assertThat(ids.status().idsIssued()).isEqualTo(1000);
            assertThat(ids.leases())
                    .filteredOn(lease -> lease.state() == WorkerLease.State.HELD)
                    .hasSize(4)
                    .allMatch(lease -> lease.datacenterId() == 3);
        }
        assertThat(database.heldWorkers()).isZero();
    }
}
