package dev.firn.internal.lease;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.ClockPolicy;
import dev.firn.IdLayout;
import dev.firn.internal.Assembly;
import dev.firn.internal.RecordingLog;
import dev.firn.internal.clock.ManualTime;
import dev.firn.internal.clock.Time;
import dev.firn.internal.settings.LeaseSettings;
import dev.firn.internal.settings.TestSettings;
import dev.firn.internal.store.LeaseStore;
import dev.firn.internal.store.MemoryStore;
import dev.firn.internal.store.MemoryTable;
import dev.firn.internal.store.StoreException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Random;

/** Applications on one table in memory, and time that the test drives. */
abstract class Scene {
    static final IdLayout LAYOUT = IdLayout.DEFAULT;
    static final long START = 1_800_000_000_000L;

    final ManualTime truth = new ManualTime(START);
    long databaseOffsetMillis;
    double jitter;
    final MemoryTable table = new MemoryTable(() -> truth.wallMillis() + databaseOffsetMillis);
    final RecordingLog log = new RecordingLog(true);
    private int holders;

    final class App implements Time {
        final Assembly node;
        final LeaseStore store = new MemoryStore(table, this);
        long offsetMillis;
        boolean cutOff;
        StoreException.Kind failure = StoreException.Kind.UNAVAILABLE;
        int transactions;
        int wakeUps;
        Runnable duringNextPause = () -> {};
        Runnable beforeTransaction = () -> {};

        App(int lastWorker, ClockPolicy policy, long offsetMillis) {
            this("worker-range=0-" + lastWorker + ";clock-policy=" + policy, offsetMillis);
        }

        App(String settings) {
            this("worker-range=0-0;" + settings, 0);
        }

        App(String text, long offsetMillis) {
            this.offsetMillis = offsetMillis;
            LeaseSettings settings = TestSettings.lease(text);
            LeaseStore link = (LeaseStore) Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {LeaseStore.class}, (proxy, method, arguments) -> {
                        transactions++;
                        beforeTransaction.run();
                        if (cutOff) {
                            throw new StoreException(failure, "Cut off.", "Wait.", null);
                        }
                        try {
                            return method.invoke(store, arguments);
                        } catch (InvocationTargetException e) {
                            throw e.getCause();
                        }
                    });
            node = Assembly.of(
                    settings,
                    new StoreRegistrar(link, settings, new Random(1)),
                    new Host(
                            this,
                            this::wallMillis,
                            () -> "holder" + holders++,
                            () -> jitter,
                            () -> wakeUps++,
                            () -> {},
                            log));
            node.start().step();
        }

        @Override
        public long wallMillis() {
            return truth.wallMillis() + offsetMillis;
        }

        @Override
        public long monotonicNanos() {
            return truth.monotonicNanos();
        }

        @Override
        public void pause(long nanos) {
            truth.pause(nanos);
            Runnable once = duringNextPause;
            duringNextPause = () -> {};
            once.run();
            node.start().step();
        }

        long next() {
            return node.fastPath().next();
        }

        /** Returns how far ahead of the truth a new ID is dated. */
        long lead() {
            return millisOf(next()) - truth.wallMillis();
        }

        void live(long millis, boolean minting) {
            for (long lived = 0; lived < millis; lived += 100) {
                truth.advance(100);
                node.start().step();
                if (minting) {
                    next();
                }
            }
        }

        /** Returns how long it took until the start was over. */
        long awaitStart() {
            long before = truth.wallMillis();
            while (!node.start().isOver()) {
                assertThat(truth.wallMillis() - before)
                        .as("the time that the start has taken")
                        .isLessThan(600_000);
                truth.advance(10);
                node.start().step();
            }
            return truth.wallMillis() - before;
        }

        void close() {
            node.grants().close();
            node.lease().release();
        }
    }

    static long millisOf(long id) {
        return LAYOUT.decode(id).timestamp().toEpochMilli();
    }
}
