package dev.firn.faults;

import static dev.firn.faults.Patience.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Firn;
import dev.firn.IdGenerationException;
import dev.firn.IdLayout;
import dev.firn.LeasedIdGenerator;
import dev.firn.testdb.PostgresServer;
import dev.firn.testdb.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What a failover costs, and what a restart does not. */
@Tag("long")
@Execution(ExecutionMode.CONCURRENT)
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It needs POSIX signals")
class FailoverTest {
    @AutoClose
    private final PostgresServer primary = PostgresServer.start();

    private final TestDatabase database = primary.database();

    /** An ID that is dated ahead was given without waiting for the guard. */
    @Test
    void afterAnOutageLongerThanTheDefaultLeaseIdsComeBeforeTheGuardEnds() throws Exception {
        Firn.builder(database.dataSource()).start().close();
        DdlBan.impose(database);
        try (PostgresServer standby = primary.startStandby(database.address());
                LeasedIdGenerator running = Firn.builder(either(standby)).start()) {
            long last = running.next();
            patiently().until(() -> standby.database().heldWorkers() == 1);
            primary.crash();
            patiently().until(() -> running.status().refusal().isPresent());

            standby.database().execute("SELECT pg_promote()");
            long promotedNanos = System.nanoTime();
            CompletableFuture<Void> newcomer = CompletableFuture.runAsync(
                    () -> {
                        try (LeasedIdGenerator ids =
                                Firn.builder(either(standby)).start()) {
                            assertServesAhead("new", ids, last, promotedNanos);
                        }
                    },
                    work -> new Thread(work).start());
            assertServesAhead("running", running, last, promotedNanos);
            newcomer.join();
            DdlBan.assertKept(standby.database());
        }
    }

    @Test
    void trueDatesReturnByThemselvesAndAGeneratorThatMayNotLeadWaitsForThem() throws Exception {
        Duration lease = Duration.ofSeconds(15);
        Firn.builder(database.dataSource()).leaseDuration(lease).start().close();
        try (PostgresServer standby = primary.startStandby(database.address())) {
            primary.crash();
            standby.database().execute("SELECT pg_promote()");
            Firn.Builder builder = Firn.builder(standby.database().dataSource()).leaseDuration(lease);
            try (LeasedIdGenerator leading = builder.start()) {
                long ahead = leading.next();
                assertThat(dateOf(ahead)).isAfter(Instant.now());

                try (LeasedIdGenerator truthful = builder.maxLead(Duration.ZERO).start()) {
                    assertThat(dateOf(truthful.next()))
                            .isAfterOrEqualTo(dateOf(ahead))
                            .isBeforeOrEqualTo(Instant.now());
                }
                assertTrueDate(leading);
                assertThat(leading.next()).isGreaterThan(ahead);
            }
        }
    }

    @Test
    void aCrashIsALossEvenIfACleanRestartFollowsAndTheNextCleanRestartIsFree() throws Exception {
        Firn.builder(database.dataSource()).start().close();
        primary.crash();
        primary.resume();
        if (database.number("SHOW server_version_num") >= 150_000) {
            primary.stop();
            primary.resume();
        }

        try (LeasedIdGenerator ids = Firn.builder(database.dataSource()).start()) {
            assertThat(dateOf(ids.next())).isAfter(Instant.now());
        }
        primary.stop();
        primary.resume();

        assertThat(database.text("SELECT lost FROM firn_ids._read_guard()")).isEqualTo("f");
    }

    @Test
    void aCleanRestartCostsNothingAndKeepsTrueDates() throws Exception {
        try (Holder running = new Holder(database, settings -> settings)) {
            primary.stop();
            primary.resume();

            try (LeasedIdGenerator newcomer = Firn.builder(database.dataSource())
                    .startTimeout(Duration.ZERO)
                    .start()) {
                assertTrueDate(newcomer);
            }
            running.awaitRenewal();
            assertTrueDate(running.ids);
            assertThat(running.ids.status().leasesLost()).isZero();
            assertThat(database.number("SELECT not_before_ms FROM firn_ids.layout"))
                    .isZero();
        }
    }

    private DataSource either(PostgresServer standby) {
        String hosts = ",127.0.0.1:" + standby.database().address().getPort() + "/postgres?targetServerType=primary";
        return new TestDatabase(database.url().replaceFirst("/postgres$", hosts), "postgres", "").dataSource();
    }

    private static void assertServesAhead(String kind, LeasedIdGenerator ids, long last, long promotedNanos) {
        long first = patiently()
                .ignoreExceptionsInstanceOf(IdGenerationException.class)
                .until(ids::next, id -> true);
        System.out.printf(
                "A %s generator's first ID came %.1f s after the promotion.%n",
                kind, (System.nanoTime() - promotedNanos) / 1e9);
        assertThat(first).isGreaterThan(last);
        assertThat(dateOf(first)).isAfter(Instant.now());
        assertThat(ids.status().lead()).isPositive().isLessThanOrEqualTo(Duration.ofSeconds(34));
    }

    private static void assertTrueDate(LeasedIdGenerator ids) {
        Instant before = Instant.ofEpochMilli(System.currentTimeMillis());
        assertThat(dateOf(ids.next())).isBetween(before, Instant.now());
        assertThat(ids.status().lead()).isZero();
    }

    private static Instant dateOf(long id) {
        return IdLayout.DEFAULT.decode(id).timestamp();
    }
}
