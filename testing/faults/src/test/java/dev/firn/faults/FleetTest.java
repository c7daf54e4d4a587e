package dev.firn.faults;

import static dev.firn.testdb.Form.shortOrLong;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.firn.Firn;
import dev.firn.GeneratorStatus;
import dev.firn.LeasedIdGenerator;
import dev.firn.testdb.PostgresServer;
import dev.firn.testdb.TestDatabase;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Many generators with default settings, each with a connection of its own, start together on an empty database, hold
 * for {@code fleet.hold-seconds}, and are replaced 20 at a time. The times are printed, and not judged.
 */
class FleetTest {
    private static final int SURGE = 20;
    /** The default, except in the short form. */
    private static final Duration RENEWAL_PERIOD = Duration.ofSeconds(shortOrLong(1, 10));

    private record Member(HikariDataSource pool, LeasedIdGenerator ids) {
        /** The pools connect first: in one JVM, a thousand logins at once would measure only how its cores are shared. */
        static List<Member> startTogether(int count, TestDatabase database) {
            HikariConfig config = new HikariConfig();
            config.setDataSource(database.dataSource());
            config.setMaximumPoolSize(1);
            Queue<HikariDataSource> pools =
                    new ConcurrentLinkedQueue<>(Stream.generate(() -> new HikariDataSource(config))
                            .limit(count)
                            .toList());
            return Fleet.startTogether(count, () -> {
                HikariDataSource pool = pools.remove();
                return new Member(
                        pool, Firn.builder(pool).renewalPeriod(RENEWAL_PERIOD).start());
            });
        }

        void stop() {
            ids.close();
            pool.close();
        }
    }

    private final Set<Long> minted = new HashSet<>();

    static IntStream sizes() {
        return Stream.of(System.getProperty("fleet.sizes", shortOrLong("30", "100"))
                        .split(","))
                .mapToInt(Integer::parseInt);
    }

    @ParameterizedTest
    @MethodSource("sizes")
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void noLeaseIsLost(int size) throws InterruptedException {
        try (PostgresServer server = PostgresServer.start(Map.of("max_connections", "" + (size + 100)))) {
            TestDatabase database = server.database();
            long startNanos = System.nanoTime();
            List<Member> fleet = Member.startTogether(size, database);
            try {
                System.out.printf("%n%d generators: connected and started in %.1f s%n", size, secondsSince(startNanos));
                assertThat(database.heldWorkers()).isEqualTo(size);
                hold(fleet, database);
                roll(fleet, database);
                assertThat(database.heldWorkers()).isEqualTo(size);
            } finally {
                fleet.forEach(Member::stop);
            }
            assertThat(database.heldWorkers()).isZero();
        }
    }

    private void hold(List<Member> fleet, TestDatabase database) throws InterruptedException {
        String writes = "SELECT pg_snapshot_xmax(pg_current_snapshot())";
        String wal = "SELECT pg_current_wal_lsn() - '0/0'";
        long writesBefore = database.number(writes);
        long walBefore = database.number(wal);
        long renewalsBefore = fleet.stream()
                .mapToLong(member -> member.ids().status().renewals())
                .sum();
        long startNanos = System.nanoTime();
        while (secondsSince(startNanos) < Integer.getInteger("fleet.hold-seconds", shortOrLong(2, 11))) {
            mintOnce(fleet);
            Thread.sleep(1000);
        }
        double seconds = secondsSince(startNanos);
        List<GeneratorStatus> statuses =
                fleet.stream().map(member -> member.ids().status()).toList();
        long renewals = statuses.stream().mapToLong(GeneratorStatus::renewals).sum();
        assertThat(renewals).isGreaterThan(renewalsBefore);
        double perSecond = (database.number(writes) - writesBefore) / seconds;
        System.out.printf(
                "  held for %.0f s: %.1f transactions a second (%.3f each), %.1f ms and %d bytes of WAL a renewal, %d failed, table %s%n",
                seconds,
                perSecond,
                perSecond / fleet.size(),
                statuses.stream()
                                .mapToLong(status -> status.renewalTime().toNanos())
                                .sum()
                        / 1e6
                        / renewals,
                (database.number(wal) - walBefore) / (renewals - renewalsBefore),
                statuses.stream().mapToLong(GeneratorStatus::renewalFailures).sum(),
                tableSize(database));
    }

    private void roll(List<Member> fleet, TestDatabase database) {
        long startNanos = System.nanoTime();
        for (int left = fleet.size(); left > 0; left -= SURGE) {
            int count = Math.min(left, SURGE);
            fleet.addAll(Member.startTogether(count, database));
            mintOnce(fleet);
            fleet.subList(0, count).forEach(Member::stop);
            fleet.subList(0, count).clear();
        }
        System.out.printf("  rolling restart in %.1f s, table %s%n", secondsSince(startNanos), tableSize(database));
    }

    private void mintOnce(List<Member> fleet) {
        for (Member member : fleet) {
            assertThat(minted.add(member.ids().next())).as("the ID is new").isTrue();
            assertThat(member.ids().status().leasesLost()).isZero();
        }
    }

    private static String tableSize(TestDatabase database) {
        return database.text("SELECT pg_size_pretty(pg_total_relation_size('firn_ids.worker_leases'))");
    }

    private static double secondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }
}
