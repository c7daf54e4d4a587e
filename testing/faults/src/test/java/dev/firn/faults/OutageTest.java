package dev.firn.faults;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.firn.Firn;
import dev.firn.GeneratorClosedException;
import dev.firn.IdGenerationException;
import dev.firn.IdGenerator;
import dev.firn.LeaseUnavailableException;
import dev.firn.LeasedIdGenerator;
import dev.firn.testdb.FaultProxy;
import dev.firn.testdb.FaultProxy.Mode;
import dev.firn.testdb.Ports;
import dev.firn.testdb.PostgresServer;
import dev.firn.testdb.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults between a generator and PostgreSQL. These mostly wait for real leases to run out, so they run side by side. */
@org.junit.jupiter.api.parallel.Execution(org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT)
class OutageTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    private Firn.Builder through(FaultProxy proxy, int leaseSeconds) {
        return Firn.builder(database.via(proxy.port()).dataSource()).leaseDuration(ofSeconds(leaseSeconds));
    }

    private static void servesFor(IdGenerator ids, Duration duration) {
        long last = 0;
        for (long end = System.nanoTime() + duration.toNanos();
                System.nanoTime() < end;
                LockSupport.parkNanos(5_000_000)) {
            long id = ids.next();
            assertThat(id).isGreaterThan(last);
            last = id;
        }
    }

    private static long nextOnceHealed(IdGenerator ids) {
        return await().atMost(ofSeconds(30))
                .ignoreExceptionsInstanceOf(IdGenerationException.class)
                .until(ids::next, id -> true);
    }

    @Test
    void aShortStopOfTheDatabaseGoesUnnoticedAndALongOneHeals() {
        try (PostgresServer server = PostgresServer.start();
                LeasedIdGenerator ids = Firn.builder(server.database().dataSource())
                        .leaseDuration(ofSeconds(9))
                        .quarantine(Duration.ZERO)
                        .start()) {
            server.stop();
            servesFor(ids, ofSeconds(3));
            server.resume();
            await().until(() -> ids.status().leaseTimeLeft().compareTo(ofSeconds(7)) > 0);
            assertThat(ids.status().refusalCounts().values()).containsOnly(0L);
            long before = ids.next();

            server.stop();
            await().atMost(ofSeconds(20))
                    .untilAsserted(() -> assertThatThrownBy(ids::next).isInstanceOf(LeaseUnavailableException.class));
            assertThat(ids.status().refusal()).get().asString().contains("unavailable");
            server.resume();

            assertThat(nextOnceHealed(ids)).isGreaterThan(before);
            assertThat(ids.status().refusal()).isEmpty();
        }
    }

    @Test
    void aRenewalWhoseReplyIsSwallowedIsRepeatedOnANewConnection() throws IOException {
        try (FaultProxy proxy = new FaultProxy(database.address());
                LeasedIdGenerator ids = through(proxy, 6).start()) {
            Optional<String> holder = ids.status().holder();
            proxy.swallowCommitReplyOf("SET holder = E'");

            servesFor(ids, ofSeconds(7));

            assertThat(ids.status().renewalFailures()).isPositive();
            assertThat(ids.status().holder()).isEqualTo(holder);
        }
    }

    @Test
    void anAcquisitionWhoseReplyIsSwallowedIsReleasedAndRepeated() throws IOException {
        try (FaultProxy proxy = new FaultProxy(database.address())) {
            proxy.swallowCommitReplyOf("SET holder = E'");
            try (LeasedIdGenerator ids = through(proxy, 6)
                    .workerRange(0, 0)
                    .startTimeout(Duration.ZERO)
                    .start()) {
                assertThat(proxy.hasSwallowedCommitReply()).isTrue();
                assertThat(ids.next()).isPositive();
            }
        }
    }

    @Test
    void aLockedRowIsSkippedByStartersAndDoesNotHoldUpShutdown() throws SQLException {
        AtomicReference<Thread> leaseThread = new AtomicReference<>();
        LeasedIdGenerator first = Firn.builder(database.dataSource())
                .migrateWith(scripts -> leaseThread.set(Thread.currentThread()))
                .workerRange(0, 0)
                .leaseDuration(ofSeconds(6))
                .start();
        Firn.builder(database.dataSource()).workerRange(0, 2).start().close();
        try (Connection other = database.dataSource().getConnection();
                Statement statement = other.createStatement()) {
            statement.execute("BEGIN; SELECT FROM firn_ids.worker_leases WHERE worker_id < 2 FOR UPDATE");
            try (LeasedIdGenerator second = Firn.builder(database.dataSource())
                    .workerRange(0, 2)
                    .startTimeout(Duration.ZERO)
                    .start()) {
                assertThat(second.status().workerIds()).containsExactly(2);
            }
            await().until(() -> first.status().renewalFailures() > 0);
            assertThat(first.next()).isPositive();

            first.close();

            assertThat(Thread.getAllStackTraces().keySet())
                    .as("closed while the row was still locked")
                    .doesNotContain(requireNonNull(leaseThread.get()));
            assertThatThrownBy(first::next).isInstanceOf(GeneratorClosedException.class);
            statement.execute("COMMIT");
            assertThat(database.heldWorkers())
                    .as("no release was left waiting for the row")
                    .isOne();
        }
    }

    @Test
    @Tag("long")
    void aConnectionThatNeverAnswersDoesNotStopRecoveryOrShutdown() throws IOException {
        try (FaultProxy proxy = new FaultProxy(database.address())) {
            TestDatabase noTimeouts = new TestDatabase(
                    database.via(proxy.port()).url().split("\\?")[0] + "?sslmode=disable",
                    database.user(),
                    database.password());
            LeasedIdGenerator ids = Firn.builder(noTimeouts.dataSource())
                    .leaseDuration(ofSeconds(2))
                    .start();
            proxy.set(Mode.SWALLOW);
            await().untilAsserted(() -> assertThatThrownBy(ids::next).isInstanceOf(LeaseUnavailableException.class));
            proxy.set(Mode.PASS);
            assertThat(nextOnceHealed(ids)).isPositive();

            proxy.set(Mode.SWALLOW);
            ids.close();
            assertThatThrownBy(ids::next).isInstanceOf(GeneratorClosedException.class);
        }
    }

    @Test
    void aPooledConnectionThatTurnsReadOnlyIsDropped() throws SQLException {
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setDataSource(database.dataSource());
            pool.setMaximumPoolSize(1);
            try (LeasedIdGenerator ids =
                    Firn.builder(pool).leaseDuration(ofSeconds(6)).start()) {
                try (Connection pooled = pool.getConnection();
                        Statement statement = pooled.createStatement()) {
                    statement.execute("SET default_transaction_read_only = on");
                }

                servesFor(ids, ofSeconds(7));

                assertThat(ids.status().renewalFailures()).isPositive();
                assertThat(ids.status().leasesLost()).isZero();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"TRUNCATE firn_ids.worker_leases", "DELETE FROM firn_ids.worker_leases"})
    void emptiedLeasesComeBackAndANewcomerStaysAboveTheForgottenCeiling(String cleanUp) throws IOException {
        try (FaultProxy proxy = new FaultProxy(database.address());
                LeasedIdGenerator first = through(proxy, 3).workerRange(0, 1).start()) {
            proxy.set(Mode.DROP);
            int worker = first.status().workerIds().get(0);
            long forgottenCeiling = database.number("SELECT max(last_seen_ms) FROM firn_ids.worker_leases");
            database.execute(cleanUp);

            try (LeasedIdGenerator second = Firn.builder(database.dataSource())
                    .leaseDuration(ofSeconds(1))
                    .quarantine(Duration.ZERO)
                    .workerRange(worker, worker)
                    .start()) {
                assertThat(second.layout().decode(second.next()).timestamp().toEpochMilli())
                        .isGreaterThan(forgottenCeiling);
                proxy.set(Mode.PASS);
                await().until(() -> first.status().leasesLost() == 1);
                assertThat(first.layout().decode(nextOnceHealed(first)).workerId())
                        .isEqualTo(1 - worker);
            }
        }
    }

    @Test
    void aDroppedSchemaIsRecreated() {
        try (LeasedIdGenerator ids =
                Firn.builder(database.dataSource()).leaseDuration(ofSeconds(1)).start()) {
            long before = ids.next();
            database.execute("DROP SCHEMA firn_ids CASCADE");

            await().until(() -> ids.status().leasesLost() == 1);
            assertThat(nextOnceHealed(ids)).isGreaterThan(before);
        }
    }

    @Test
    @Tag("long")
    void aDatabaseThatIsOnlyBusyIsTriedForLongerThanAnUnreachableOne() throws Exception {
        Firn.builder(database.dataSource()).start().close();
        try (Connection other = database.dataSource().getConnection();
                Statement statement = other.createStatement()) {
            statement.execute("BEGIN; LOCK firn_ids.layout");
            CompletableFuture<LeasedIdGenerator> start = CompletableFuture.supplyAsync(
                    Firn.builder(database.dataSource()).leaseDuration(ofSeconds(3))::start,
                    work -> new Thread(work).start());
            statement.execute("SELECT pg_sleep(12); COMMIT");

            try (LeasedIdGenerator ids = start.get()) {
                assertThat(ids.next()).isPositive();
            }
        }
    }

    @Test
    void anUnreachableDatabaseEndsTheStart() {
        assertThatThrownBy(() ->
                        Firn.builder(database.via(Ports.free()).dataSource()).start())
                .isInstanceOf(LeaseUnavailableException.class)
                .hasMessageContainingAll("127.0.0.1", "refused");
    }
}
