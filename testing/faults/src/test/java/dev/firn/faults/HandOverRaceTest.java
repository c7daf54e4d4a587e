package dev.firn.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.ClockPolicy;
import dev.firn.testdb.FaultProxy;
import dev.firn.testdb.PostgresServer;
import dev.firn.testdb.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Aims at the dangerous window: a holder whose clock is fast is cut off, while a successor whose clock is slow waits for
 * its worker. The successor's clock then passes through milliseconds that the holder has used.
 */
@org.junit.jupiter.api.parallel.Execution(org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT)
@Tag("long")
class HandOverRaceTest {
    @TempDir
    Path folder;

    @AutoClose
    private final PostgresServer server = PostgresServer.start();

    @Test
    void theMarkKeepsASlowSuccessorAboveItsFastPredecessor() throws Exception {
        int rounds = Integer.getInteger("aimed.rounds", 1);
        for (int round = 0; round < rounds; round++) {
            race("SELECT 'the mark stays'");
        }

        Verdict verdict = Verdict.on(folder);
        System.out.println("Aimed: " + verdict);
        verdict.assertClean();
        assertThat(verdict.handOvers()).isEqualTo(2L * rounds - 1);
    }

    @Test
    @Tag("long")
    void aMarkThatIsErasedByHandIsNoticed() throws Exception {
        race("UPDATE firn_ids.worker_leases SET last_seen_ms = 0");

        Verdict.on(folder).assertClean();
    }

    @Test
    void withTheMarkErasedUnnoticedTheSameRaceDuplicates() throws Exception {
        race("SET session_replication_role = replica; UPDATE firn_ids.worker_leases SET last_seen_ms = 0");

        Verdict verdict = Verdict.on(folder);
        System.out.println("Aimed, with the mark erased: " + verdict);
        assertThat(verdict.duplicates()).isPositive();
    }

    private void race(String afterTheCut) throws Exception {
        TestDatabase database = server.database();
        try (Node fast = new Node(database, folder, 1, ClockPolicy.FAIL, 1500)) {
            awaitIds(1);
            try (Node slow = new Node(database, folder, 1, ClockPolicy.FAIL, -1500)) {
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> slow.process.output().contains("No free worker"));
                fast.proxy.set(FaultProxy.Mode.SWALLOW);
                Thread.sleep(200);
                long ceilingMillis = database.number("SELECT last_seen_ms FROM firn_ids.worker_leases");
                database.execute(afterTheCut);
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> System.currentTimeMillis() + slow.clockOffsetMillis > ceilingMillis);
                awaitIds(100_000);
            }
        }
    }

    private void awaitIds(long more) {
        long goal = Node.idsIn(folder) + more;
        await().atMost(Duration.ofMinutes(1)).until(() -> Node.idsIn(folder) >= goal);
    }
}
