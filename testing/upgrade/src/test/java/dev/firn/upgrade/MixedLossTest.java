package dev.firn.upgrade;

import static dev.firn.upgrade.Version.RELEASED;
import static dev.firn.upgrade.Version.TODAY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.IdLayout;
import dev.firn.testdb.FaultProxy;
import dev.firn.testdb.PostgresServer;
import dev.firn.testdb.TestDatabase;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The database forgets leases while both versions run. A newcomer must mint above all that a forgotten holder reserved. */
@Execution(ExecutionMode.CONCURRENT)
class MixedLossTest {
    private static final String LEASE = "firn.lease-duration=15s";

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final PostgresServer primary = open(PostgresServer.start());
    private final TestDatabase database = primary.database();

    @AfterEach
    void closeInReverse() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    @ParameterizedTest(name = "{0} notices")
    @EnumSource
    void aFailoverIsSafeWhicheverVersionNoticesFirst(Version first) throws IOException {
        RELEASED.start(Entry.CORE, database, LEASE).close();
        TODAY.start(Entry.CORE, database, LEASE).close();
        FaultProxy replication = open(new FaultProxy(database.address()));
        TestDatabase standby = open(primary.startStandby(
                        database.via(replication.port()).address()))
                .database();
        FaultProxy link = open(new FaultProxy(database.address()));
        Node survivor = start(first, database.via(link.port()), 2, LEASE, "firn.renewal-period=200ms");
        await().atMost(Duration.ofMinutes(1)).until(() -> standby.heldWorkers() == 1);
        replication.set(FaultProxy.Mode.DROP);
        for (Version forgotten : Version.values()) {
            start(forgotten, database, workerOf(forgotten), LEASE);
        }
        long lastId = survivor.next();
        long reserved = highestReservedId();
        primary.stop();

        standby.execute("SELECT pg_promote()");
        link.retarget(standby.address());
        await().atMost(Duration.ofMinutes(1))
                .until(() -> standby.number("SELECT not_before_ms FROM firn_ids.layout") > 0);

        for (Version newcomer : List.of(TODAY, RELEASED)) {
            assertThat(start(newcomer, standby, workerOf(newcomer.other()), LEASE)
                            .next())
                    .as("%s", newcomer)
                    .isGreaterThan(reserved);
        }
        assertThat(survivor.next()).isGreaterThan(lastId);
        assertThat(survivor.leasesLost()).isZero();
        String restamped = "SELECT restamped_us FROM firn_ids.layout";
        long settled = standby.number(restamped);
        start(TODAY, standby, 3, LEASE);
        long renewals = survivor.renewals();
        await().until(() -> survivor.renewals() > renewals + 3);
        assertThat(standby.number(restamped))
                .as("the versions declare no further loss at each other")
                .isEqualTo(settled);
    }

    @ParameterizedTest(name = "it started before the migration: {0}")
    @ValueSource(booleans = {true, false})
    void theLongLeaseOfAnOldHolderIsRememberedWhenAllTablesAreEmptied(boolean beforeMigration) throws IOException {
        String brief = "firn.lease-duration=3s";
        (beforeMigration ? RELEASED : TODAY).start(Entry.CORE, database, brief).close();
        FaultProxy link = open(new FaultProxy(database.address()));
        Node holder = start(RELEASED, database.via(link.port()), 0, "firn.lease-duration=5m");
        link.set(FaultProxy.Mode.DROP);
        if (beforeMigration) {
            start(TODAY, database, 1, brief).close();
        }
        long reserved = highestReservedId();

        database.execute("TRUNCATE "
                + String.join(
                        ", ",
                        database.rows("SELECT 'firn_ids.' || tablename FROM pg_tables WHERE schemaname = 'firn_ids'")));

        assertThat(start(TODAY, database, 0, brief).next()).isGreaterThan(reserved);
        assertThat(holder.next()).isLessThanOrEqualTo(reserved);
    }

    private static int workerOf(Version forgotten) {
        return forgotten == RELEASED ? 0 : 1;
    }

    private long highestReservedId() {
        return IdLayout.DEFAULT.maxIdAt(
                Instant.ofEpochMilli(database.number("SELECT max(last_seen_ms) FROM firn_ids.worker_leases")));
    }

    private Node start(Version version, TestDatabase on, int worker, String... settings) {
        return open(version.start(
                Entry.CORE,
                on,
                Stream.concat(Stream.of("firn.worker-range=" + worker + "-" + worker), Stream.of(settings))
                        .toArray(String[]::new)));
    }

    private <T extends AutoCloseable> T open(T resource) {
        opened.push(resource);
        return resource;
    }
}
