package dev.firn.internal.clock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.GeneratorClosedException;
import dev.firn.IdLayout;
import dev.firn.LeaseUnavailableException;
import dev.firn.internal.Assembly;
import dev.firn.internal.RecordingLog;
import dev.firn.internal.lease.Host;
import dev.firn.internal.lease.StoreRegistrar;
import dev.firn.internal.settings.LeaseSettings;
import dev.firn.internal.settings.TestSettings;
import dev.firn.internal.store.MemoryStore;
import dev.firn.internal.store.MemoryTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A leased generator mints from a cached clock whose thread is starved: that thread runs only when the test lets it. There
 * is one worker with four IDs a tick, a lease of 30 s and a quarantine of 60 s.
 */
class CachedClockTest {
    private static final long START = 1_800_000_000_000L;
    private static final int IDS_PER_TICK = 4;
    private static final LeaseSettings SETTINGS = TestSettings.lease("worker-range=0-0;sequence-bits=2");
    private static final IdLayout LAYOUT = SETTINGS.mint().layout();

    private final ManualTime time = new ManualTime(START);
    private final MemoryTable table = new MemoryTable(time::wallMillis);
    private final Semaphore mayRefresh = new Semaphore(0);
    private final Semaphore refreshed = new Semaphore(0);
    private final CachedClock cached = new CachedClock(new StarvedTime());

    /** The IDs of all generators, in the order in which they were minted. */
    private final List<Long> ids = new ArrayList<>();

    private int holders;

    /** Holds the cached clock's thread after each reading, until {@link #refresh} is called. */
    private final class StarvedTime implements Time {
        @Override
        public long wallMillis() {
            return time.wallMillis();
        }

        @Override
        public long monotonicNanos() {
            return time.monotonicNanos();
        }

        @Override
        public void pause(long nanos) {
            refreshed.release();
            mayRefresh.acquireUninterruptibly();
        }
    }

    @BeforeEach
    void awaitTheFirstReading() {
        refreshed.acquireUninterruptibly();
    }

    @AfterEach
    void endTheThread() {
        cached.close();
        mayRefresh.release();
    }

    @ParameterizedTest(name = "refreshed every {0} ms")
    @ValueSource(ints = {300, 45_000, Integer.MAX_VALUE})
    void idsIncreaseAndStayWithinTheLeaseHoweverFarTheReadingLags(int refreshPeriodMillis) {
        Assembly generator = start(cached);

        for (int elapsed = 100; elapsed <= 100_000; elapsed += 100) {
            time.advance(100);
            generator.start().step();
            if (elapsed % refreshPeriodMillis == 0) {
                refresh();
                time.advance(1);
            }
            assertThat(cached.getAsLong()).isLessThan(time.wallMillis());
            mint(generator, IDS_PER_TICK + 1);
            assertThat(lastIdMillis()).isLessThanOrEqualTo(Math.min(time.wallMillis(), highWaterMark()));
        }

        assertThat(ids).isSorted().doesNotHaveDuplicates();
        assertThat(generator.status().clockStepBacks()).isZero();
    }

    @Test
    void aReadingStuckAtTheCeilingGivesOnlyTheRestOfThatTickEvenAfterTheWorkerIsHandedOn() {
        Assembly stale = start(cached);
        long ceiling = highWaterMark();
        time.advance(ceiling - time.wallMillis());
        refresh();
        time.advance(61_000);
        Assembly successor = start(time::wallMillis);

        mint(stale, IDS_PER_TICK / 2);
        assertThat(lastIdMillis()).isEqualTo(ceiling);
        assertThatThrownBy(stale.fastPath()::next).isInstanceOf(LeaseUnavailableException.class);

        mint(successor, 1);
        assertThat(ids).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void aReadingStuckJustPastTheCeilingGivesNothing() {
        Assembly stale = start(cached);
        time.advance(highWaterMark() + 1 - time.wallMillis());
        refresh();
        time.advance(10_000);

        assertThatThrownBy(stale.fastPath()::next).isInstanceOf(LeaseUnavailableException.class);
        assertThatThrownBy(() -> stale.fastPath().nextBatch(2)).isInstanceOf(LeaseUnavailableException.class);
    }

    @Test
    void aStuckReadingReachesNeitherAReleasedLeaseNorThePreviousHoldersTime() {
        Assembly first = start(cached);
        mint(first, 1);
        first.grants().close();
        first.lease().release();
        time.advance(10);

        assertThatThrownBy(first.fastPath()::next).isInstanceOf(GeneratorClosedException.class);
        mint(start(cached), IDS_PER_TICK);

        assertThat(cached.getAsLong()).isEqualTo(START);
        assertThat(ids).isSorted().doesNotHaveDuplicates();
    }

    private Assembly start(LongSupplier fastPathClock) {
        Assembly generator = Assembly.of(
                SETTINGS,
                new StoreRegistrar(new MemoryStore(table, time), SETTINGS, new Random(1)),
                new Host(
                        time,
                        fastPathClock,
                        () -> "holder" + holders++,
                        () -> 0,
                        () -> {},
                        () -> {},
                        RecordingLog.SILENT));
        generator.start().step();
        assertThat(generator.status().workerIds()).containsExactly(0);
        return generator;
    }

    private void refresh() {
        mayRefresh.release();
        refreshed.acquireUninterruptibly();
        assertThat(cached.getAsLong()).isEqualTo(time.wallMillis());
    }

    /** Mints {@code count} IDs one by one, and as many again in a batch. */
    private void mint(Assembly generator, int count) {
        LongStream.generate(generator.fastPath()::next).limit(count).forEach(ids::add);
        LongStream.of(generator.fastPath().nextBatch(count)).forEach(ids::add);
    }

    private long lastIdMillis() {
        return LAYOUT.decode(ids.get(ids.size() - 1)).timestamp().toEpochMilli();
    }

    private long highWaterMark() {
        return table.rows.values().iterator().next().markMillis();
    }
}
