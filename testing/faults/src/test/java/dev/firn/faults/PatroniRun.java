package dev.firn.faults;

import static dev.firn.faults.Patience.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.testdb.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * JVMs save rows while a real cluster fails over {@code patroni.rounds} times. The times are printed, and not judged. The
 * name keeps this out of the build. With {@code -Dpatroni.guard=false} it must fail.
 */
class PatroniRun {
    private static final int RUNNING = 3;
    /** Each round's newcomer has a worker of its own from here up, so that it can be aimed at a forgotten lease. */
    private static final int FIRST_AIMED_WORKER = 900;

    private enum Fault {
        SWITCHOVER(0),
        KILL(0),
        KILL_WITH_LAG(0),
        OUTAGE_PAST_THE_LEASE(35),
        OUTAGE_PAST_THE_QUARANTINE(95);

        final int outageSeconds;

        Fault(int outageSeconds) {
            this.outageSeconds = outageSeconds;
        }

        static Fault ofRound(int round) {
            return switch (round % 20) {
                case 2, 5, 6, 12, 17 -> KILL_WITH_LAG;
                case 3, 10, 19 -> KILL;
                case 8 -> OUTAGE_PAST_THE_LEASE;
                case 15 -> OUTAGE_PAST_THE_QUARANTINE;
                default -> SWITCHOVER;
            };
        }
    }

    @TempDir
    Path folder;

    @AutoClose
    private final PatroniCluster cluster = new PatroniCluster();

    private final List<Saver> running = new ArrayList<>();
    private final Map<String, List<Long>> millisToFirstId = new TreeMap<>();
    private final Map<String, Saver.Counts> counts = new TreeMap<>();

    PatroniRun() throws IOException {}

    @AfterEach
    void stopSavers() {
        running.forEach(Saver::close);
    }

    @Test
    @Timeout(value = 40, unit = TimeUnit.MINUTES)
    void noIdRepeats() throws Exception {
        cluster.start();
        cluster.primary().database().execute("CREATE TABLE orders (id bigint PRIMARY KEY); CREATE TABLE probes ()");
        for (int i = 0; i < RUNNING; i++) {
            running.add(new Saver(cluster.url(), folder, 0, FIRST_AIMED_WORKER - 1));
            running.get(i).askForId();
            running.get(i).firstId();
        }
        DdlBan.impose(cluster.primary().database());
        for (int round = 1; round <= Integer.getInteger("patroni.rounds", 20); round++) {
            round(round, Fault.ofRound(round));
            Verdict.on(folder).assertClean();
            DdlBan.assertKept(cluster.primary().database());
            cluster.awaitStandby();
        }

        millisToFirstId.forEach((kind, millis) -> {
            Collections.sort(millis);
            System.out.printf(
                    "%s: first write to first ID, of %d: median %d ms, longest %d ms%n",
                    kind,
                    millis.size(),
                    (millis.get(millis.size() / 2) + millis.get((millis.size() - 1) / 2)) / 2,
                    Collections.max(millis));
        });
        counts.forEach((kind, sum) -> System.out.println(kind + ": " + sum));
        System.out.println(Verdict.on(folder));
        assertThat(counts.values()).allMatch(sum -> sum.saved() > 0 && sum.largestLeadMillis() <= 34_000);
    }

    private void round(int round, Fault fault) throws Exception {
        int worker = FIRST_AIMED_WORKER + round;
        String kind = fault.outageSeconds == 0 ? "Short outages" : "Long outages";
        // The forgotten JVM knows only the old primary, so it mints on up to its ceiling.
        try (Saver newcomer = new Saver(cluster.url(), folder, worker, worker);
                Saver forgotten = fault == Fault.KILL_WITH_LAG
                        ? new Saver(cluster.primary().database().url(), folder, worker, worker)
                        : null) {
            if (forgotten != null) {
                loseCommits(forgotten);
            }
            inflict(fault);
            long writtenMillis = cluster.awaitPromotion();
            if (forgotten != null) {
                assertThat(cluster.primary()
                                .database()
                                .rows("SELECT FROM firn_ids.worker_leases WHERE worker_id = " + worker))
                        .as("the lost lease")
                        .isEmpty();
            }
            List<Saver> all =
                    Stream.concat(running.stream(), Stream.of(newcomer)).toList();
            for (Saver saver : all) {
                saver.askForId();
            }
            List<Long> millis = new ArrayList<>();
            for (Saver saver : all) {
                long waited = saver.firstId().atMillis() - writtenMillis;
                millis.add(waited);
                millisToFirstId
                        .computeIfAbsent(
                                kind + (saver.equals(newcomer) ? ", new JVMs" : ", running JVMs"),
                                key -> new ArrayList<>())
                        .add(waited);
            }
            awaitRowsFrom(all.size());
            Saver.Counts sum = new Saver.Counts(0, 0, 0, 0);
            for (Saver saver : all) {
                sum = sum.plus(saver.counts());
            }
            counts.merge(kind, sum, Saver.Counts::plus);
            if (forgotten != null) {
                forgotten.counts();
            }
            System.out.printf("%d %s: first IDs after %s ms (the last is new), %s%n", round, fault, millis, sum);
        }
    }

    /** Lets one JVM take a lease, and a running one renew, on the primary alone. */
    private void loseCommits(Saver forgotten) throws IOException, InterruptedException {
        TestDatabase primary = cluster.primary().database();
        String marks = "SELECT sum(last_seen_ms) FROM firn_ids.worker_leases WHERE worker_id < " + FIRST_AIMED_WORKER;
        cluster.stallReplication();
        long replicated = primary.number(marks);
        forgotten.askForId();
        forgotten.firstId();
        patiently().until(() -> primary.number(marks) > replicated);
    }

    private void inflict(Fault fault) throws IOException, InterruptedException {
        if (fault == Fault.SWITCHOVER) {
            cluster.switchOver();
            return;
        }
        cluster.standby().signalPatroni("STOP");
        try {
            cluster.primary().kill();
            Thread.sleep(fault.outageSeconds * 1000L);
        } finally {
            cluster.standby().signalPatroni("CONT");
        }
    }

    /** Waits until each JVM has saved a row on the new primary. */
    private void awaitRowsFrom(int savers) {
        TestDatabase primary = cluster.primary().database();
        long since = primary.number("SELECT txid_current()");
        patiently()
                .pollInterval(Duration.ofMillis(500))
                .until(() ->
                        primary.number("SELECT count(DISTINCT id >> 12 & 1023) FROM orders WHERE xmin::text::bigint > "
                                        + since)
                                >= savers);
    }
}
