package dev.firn.internal.mint;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.firn.ClockBehindException;
import dev.firn.ClockOutOfRangeException;
import dev.firn.ClockPolicy;
import dev.firn.DecodedId;
import dev.firn.Firn;
import dev.firn.IdGenerationException;
import dev.firn.IdGenerator;
import dev.firn.IdLayout;
import dev.firn.internal.Assembly;
import dev.firn.internal.RecordingLog;
import dev.firn.internal.clock.ManualTime;
import dev.firn.internal.settings.MintSettings;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FastAndSlowPathTest {
    private static final IdLayout LAYOUT = IdLayout.DEFAULT;
    private static final long NOW = Instant.parse("2026-06-01T00:00:00Z").toEpochMilli();

    private final ManualTime time = new ManualTime(NOW);
    private final RecordingLog log = new RecordingLog(true);

    private IdGenerator generator(ClockPolicy policy) {
        return Assembly.withFixedWorker(
                new MintSettings(LAYOUT, 0, policy, ofSeconds(2), 0, 0), 0, time, time::wallMillis, log);
    }

    private static long millisOf(long id) {
        return LAYOUT.decode(id).timestamp().toEpochMilli();
    }

    @Test
    void aUsedUpSequenceWaitsForTheNextTickAndStartsAtZero() {
        IdGenerator ids = generator(ClockPolicy.FAIL);
        long[] tick = ids.nextBatch(4096);
        assertThat(time.monotonicNanos()).isZero();

        long next = ids.next();

        assertThat(LAYOUT.decode(tick[4095]).sequence()).isEqualTo(4095);
        assertThat(LAYOUT.decode(next)).isEqualTo(new DecodedId(Instant.ofEpochMilli(NOW + 1), 0, 0, 0));
        assertThat(time.wallMillis()).isEqualTo(NOW + 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4095, 4097, 1_000_000})
    void aBatchIsExactlyThatManyIncreasingIdsNoneDatedAhead(int count) {
        IdGenerator ids = generator(ClockPolicy.FAIL);
        long before = ids.next();

        long[] batch = ids.nextBatch(count);

        assertThat(batch).hasSize(count);
        assertThat(IntStream.range(0, count)
                        .filter(i -> batch[i] <= (i == 0 ? before : batch[i - 1]))
                        .count())
                .isZero();
        assertThat(millisOf(batch[count - 1])).isEqualTo(time.wallMillis());
        assertThat(ids.next()).isGreaterThan(batch[count - 1]);
    }

    @ParameterizedTest
    @ValueSource(ints = {Integer.MIN_VALUE, 0, 1_000_001})
    void refusesACountOutOfRange(int count) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> generator(ClockPolicy.FAIL).nextBatch(count))
                .withMessage("count is " + count + ". Use 1 to 1000000.");
    }

    @Test
    void aStepBackOfFiveMillisecondsKeepsTheLastTick() {
        IdGenerator ids = generator(ClockPolicy.FAIL);
        long first = ids.next();
        time.stepWall(-5);

        assertThat(ids.next()).isEqualTo(first + 1);
        assertThat(log.lines).isEmpty();
    }

    @Test
    void theFailPolicyRefusesUntilTheClockCatchesUpAndAlertsOnce() {
        IdGenerator ids = generator(ClockPolicy.FAIL);
        long first = ids.next();
        time.stepWall(-6);

        assertThatThrownBy(ids::next).isInstanceOf(ClockBehindException.class).hasMessageContaining("6 ms behind");
        assertThatThrownBy(() -> ids.nextBatch(2)).isInstanceOf(ClockBehindException.class);
        assertThat(time.monotonicNanos()).isZero();
        assertThat(log.lines).singleElement().asString().startsWith("WARNING The clock stepped back");

        time.advance(6);
        assertThat(ids.next()).isEqualTo(first + 1);
    }

    @Test
    void theWaitPolicyBlocksUpToMaxWait() {
        IdGenerator ids = generator(ClockPolicy.WAIT);
        long first = ids.next();
        time.stepWall(-1500);
        assertThat(ids.next()).isGreaterThan(first);

        time.stepWall(-10_000);
        long before = time.monotonicNanos();
        assertThatThrownBy(ids::next).isInstanceOf(ClockBehindException.class);
        assertThat(Duration.ofNanos(time.monotonicNanos() - before)).isBetween(ofSeconds(2), ofMillis(2200));
    }

    @Test
    void theLogicalPolicyRunsOnSlightlySlowUntilTheWallClockCatchesUp() {
        IdGenerator ids = generator(ClockPolicy.LOGICAL);
        long first = ids.next();
        time.stepWall(-1000);
        assertThat(ids.next()).isEqualTo(first + 1);

        time.advance(505);
        assertThat(millisOf(ids.next())).isEqualTo(NOW + 500);

        long last = 0;
        for (int i = 0; i < 1100; i++) {
            time.advance(100);
            long id = ids.next();
            assertThat(id).isGreaterThan(last);
            last = id;
        }
        assertThat(millisOf(last)).isEqualTo(time.wallMillis());
        assertThat(log.lines).map(line -> line.split(" ")[0]).containsExactly("WARNING", "INFO");
    }

    @Test
    void aStepBackDuringTheWaitForATickIsStillRefused() {
        IdGenerator ids = generator(ClockPolicy.FAIL);
        ids.nextBatch(4096);
        time.duringPause = () -> time.stepWall(-60_000);

        assertThatThrownBy(ids::next).isInstanceOf(ClockBehindException.class).hasMessageContaining("stepped back");
    }

    @Test
    void anInterruptStopsABatchAtItsNextWaitAndStaysSet() {
        IdGenerator ids = generator(ClockPolicy.FAIL);
        time.duringPause = Thread.currentThread()::interrupt;

        Throwable refusal = catchThrowable(() -> ids.nextBatch(1_000_000));
        long single = ids.next();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(refusal)
                .isInstanceOf(IdGenerationException.class)
                .hasMessageContaining("interrupted after 8192 of 1000000");
        assertThat(millisOf(single)).as("one ID is still worth its tick").isEqualTo(NOW + 2);
    }

    @Test
    void aClockThatStandsStillEndsTheWait() {
        time.stopWall();
        assertThatThrownBy(() -> generator(ClockPolicy.FAIL).nextBatch(4097))
                .isInstanceOf(ClockBehindException.class)
                .hasMessageContaining("stands still");
    }

    @Test
    void aCallerSuspendedWhileItWaitsDoesNotBlameTheClock() {
        IdGenerator ids = generator(ClockPolicy.FAIL);
        ids.nextBatch(4096);
        time.duringPause = () -> time.advance(3_600_000);

        assertThat(millisOf(ids.next())).isEqualTo(time.wallMillis());
    }

    @Test
    void mintsPositiveIdsFromTheEpochToTheLastTickAndNoneOutside() {
        IdGenerator ids = generator(ClockPolicy.FAIL);
        time.stepWall(LAYOUT.epoch().toEpochMilli() - 1 - NOW);
        assertThatThrownBy(ids::next)
                .isInstanceOf(ClockOutOfRangeException.class)
                .hasMessageContaining("before firn.epoch");

        time.stepWall(1);
        assertThat(ids.next()).isOne();

        time.stepWall((1L << 41) - 1);
        assertThat(ids.next()).isEqualTo(((1L << 41) - 1) << 22);

        time.stepWall(1);
        assertThatThrownBy(ids::next)
                .isInstanceOf(ClockOutOfRangeException.class)
                .hasMessageContaining("ran out");
    }

    @Test
    void threadsShareOneGeneratorWithoutRepeats() throws Exception {
        IdGenerator ids = Firn.unsafeFixedWorker(5).build();
        ExecutorService pool = Executors.newFixedThreadPool(8);
        Callable<long[]> mixed = () -> IntStream.range(0, 2000)
                .mapToObj(i -> i % 2 == 0 ? new long[] {ids.next()} : ids.nextBatch(99))
                .flatMapToLong(LongStream::of)
                .toArray();
        LongStream all = LongStream.empty();
        for (Future<long[]> result : pool.invokeAll(Collections.nCopies(8, mixed))) {
            assertThat(result.get()).isSorted();
            all = LongStream.concat(all, LongStream.of(result.get()));
        }
        pool.shutdown();

        assertThat(all.distinct().count()).isEqualTo(800_000);
    }

    @Test
    void nextAllocatesNothingEvenWhenItWaitsForATick() {
        IdGenerator ids = generator(ClockPolicy.FAIL);
        ids.nextBatch(10_000);
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 5; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 100_000; i++) {
                ids.next();
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertThat(least).isZero();
    }
}
