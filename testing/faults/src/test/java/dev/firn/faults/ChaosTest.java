package dev.firn.faults;

import static dev.firn.testdb.Form.shortOrLong;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.ClockPolicy;
import dev.firn.DecodedId;
import dev.firn.IdLayout;
import dev.firn.testdb.FaultProxy;
import dev.firn.testdb.PostgresServer;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** More JVMs than workers contend under random faults, until {@code chaos.ids} and {@code chaos.hand-overs} are reached. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It needs POSIX signals")
class ChaosTest {
    private static final int NODES = shortOrLong(3, 5);
    private static final int WORKERS = shortOrLong(2, 3);

    private enum Fault {
        SIGSTOP,
        SIGKILL,
        CLOCK_JUMP,
        DROP,
        DELAY,
        SWALLOW,
        CLEAN_RESTART,
        DATABASE_CRASH
    }

    private final long seed = Long.getLong("chaos.seed", 1);
    private final Map<Fault, Integer> faults = new ConcurrentSkipListMap<>();
    private final List<Node> nodes = new ArrayList<>();

    @AutoClose
    private final PostgresServer server = PostgresServer.start();

    @AutoClose("shutdownNow")
    private final ExecutorService tormentors = Executors.newCachedThreadPool();

    @AfterEach
    void stopNodes() throws IOException {
        for (Node node : nodes) {
            node.close();
        }
    }

    @Test
    @Timeout(value = 40, unit = TimeUnit.MINUTES)
    void noIdRepeatsAndEveryWorkerMintsAgainOnceTheFaultsEnd(@TempDir Path folder) throws Exception {
        long ids = Long.getLong("chaos.ids", shortOrLong(200_000, 1_000_000));
        long handOvers = Long.getLong("chaos.hand-overs", shortOrLong(2, 5));
        assertThat(server.database().text("SHOW fsync")).isEqualTo("on");
        for (int i = 0; i < NODES; i++) {
            nodes.add(new Node(
                    server.database(),
                    folder,
                    WORKERS,
                    List.of(ClockPolicy.values()).get(i % 3),
                    (i - NODES / 2) * 700L));
        }
        await().atMost(Duration.ofMinutes(1)).until(() -> Node.idsIn(folder) > 0);

        DdlBan.impose(server.database());

        Random random = new Random(seed);
        while (Node.idsIn(folder) < ids
                || faults.size() < Fault.values().length
                || checked(folder).handOvers() < handOvers) {
            round(random);
            System.out.printf("%,d IDs after %s%n", Node.idsIn(folder), faults);
        }

        long healedMillis = System.currentTimeMillis();
        await().atMost(Duration.ofMinutes(1)).until(() -> workersMintingSince(folder, healedMillis + 1500) == WORKERS);
        assertThat(nodes).allMatch(node -> node.process.isAlive());
        stopNodes();
        DdlBan.assertKept(server.database());
        System.out.println(checked(folder));
    }

    private static Verdict checked(Path folder) throws IOException, InterruptedException {
        Verdict verdict = Verdict.on(folder);
        verdict.assertClean();
        return verdict;
    }

    /** Every node suffers each of its faults once, in an order of its own, and the database crashes in between. */
    private void round(Random random) throws Exception {
        List<Future<?>> running = new ArrayList<>();
        for (Node node : nodes) {
            Random own = new Random(random.nextLong());
            running.add(tormentors.submit(() -> {
                List<Fault> order = new ArrayList<>(EnumSet.complementOf(EnumSet.of(Fault.DATABASE_CRASH)));
                Collections.shuffle(order, own);
                for (Fault fault : order) {
                    Thread.sleep(own.nextInt(200, 1500));
                    inflict(fault, node, own);
                }
                return null;
            }));
        }
        Thread.sleep(random.nextInt(10_000));
        inflict(Fault.DATABASE_CRASH, null, random);
        for (Future<?> tormentor : running) {
            tormentor.get();
        }
    }

    private void inflict(Fault fault, Node node, Random random) throws IOException, InterruptedException {
        long millis = random.nextInt(300, 2500);
        switch (fault) {
            case SIGSTOP -> {
                node.process.signal("STOP");
                Thread.sleep(millis);
                node.process.signal("CONT");
            }
            case SIGKILL -> {
                assertThat(node.process.isAlive()).as(node.process.output()).isTrue();
                node.killAndReplace();
            }
            case CLOCK_JUMP -> {
                node.process.tell(""
                        + (node.clockOffsetMillis
                                + (long) (random.nextGaussian() * Math.pow(10, random.nextInt(1, 5)))));
                Thread.sleep(millis);
                node.process.tell("" + node.clockOffsetMillis);
            }
            case DROP, DELAY, SWALLOW -> {
                node.proxy.set(FaultProxy.Mode.valueOf(fault.name()));
                Thread.sleep(millis);
                node.proxy.set(FaultProxy.Mode.PASS);
            }
            case CLEAN_RESTART -> node.process.tell("restart");
            case DATABASE_CRASH -> {
                server.crash();
                server.resume();
            }
        }
        faults.merge(fault, 1, Integer::sum);
    }

    private static long workersMintingSince(Path folder, long millis) throws IOException {
        Set<Integer> workers = new HashSet<>();
        for (File path : folder.toFile().listFiles(file -> file.length() >= Long.BYTES)) {
            try (RandomAccessFile file = new RandomAccessFile(path, "r")) {
                file.seek((file.length() / Long.BYTES - 1) * Long.BYTES);
                DecodedId last = IdLayout.DEFAULT.decode(file.readLong());
                if (last.timestamp().toEpochMilli() > millis && path.lastModified() > millis) {
                    workers.add(last.workerId());
                }
            }
        }
        return workers.size();
    }
}
