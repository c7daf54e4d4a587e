package dev.firn.internal.lease;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a lease makes its attempts, and what it reports of them. */
class PaceTest extends Scene {
    private static Duration untilNext(App app) {
        return Duration.ofNanos(app.node.start().step());
    }

    @ParameterizedTest
    @CsvSource({"30s, 0, 10000, 250", "30s, 1, 9000, 1000", "4s, 1, 1200, 500"})
    void renewalsAndRetriesAreSpreadOut(String lease, double spread, long renewalMillis, long retryMillis) {
        jitter = spread;
        App a = new App("lease-duration=" + lease);
        assertThat(untilNext(a)).isCloseTo(ofMillis(renewalMillis), ofMillis(1));

        a.cutOff = true;
        truth.advance(renewalMillis);

        assertThat(untilNext(a)).isEqualTo(ofMillis(retryMillis));
    }

    @Test
    void theWorkersAreCountedAtEveryTenthRenewalAndLessOftenWhileThatIsSlow() {
        App a = new App("renewal-period=1s");
        a.live(100_000, false);
        assertThat(table.censuses).isEqualTo(1 + 10);

        table.censusMillis = 48;
        a.live(1_000_000, false);

        assertThat(table.censuses).isEqualTo(1 + 10 + 2);
        assertThat(a.node.status().heldWorkers()).isOne();
    }

    @Test
    void aCallerThatHasRunOutWakesTheLeaseOnce() {
        App a = new App("");
        truth.stepWall(31_000);

        a.next();

        assertThat(a.wakeUps).isOne();
        assertThat(truth.monotonicNanos()).isBetween(50_000_000L, 70_000_000L);
    }

    @Test
    void theGuardIsAskedAgainAsItOpensAndAShortRangeIsRenewedSoon() {
        jitter = 1;
        App a = new App("");
        table.newTimeline();
        truth.advance(9000);
        untilNext(a);
        truth.advance(3500);
        assertThat(untilNext(a)).isEqualTo(ofMillis(551));

        truth.advance(551);
        assertThat(untilNext(a)).isEqualTo(ofMillis(500));
        truth.advance(2000);
        assertThat(untilNext(a)).isEqualTo(ofMillis(2051));
    }

    @Test
    void aLeaseReachesBeyondTheIdsThatAreDatedAhead() {
        new App("lease-duration=1h").close();
        table.newTimeline();
        App a = new App("lease-duration=1s");
        a.awaitStart();
        long last = a.node.fastPath().nextBatch(1_000_000)[999_999];

        a.live(2000, false);

        assertThat(table.rows.get(0).markMillis()).isEqualTo(millisOf(last) + 1000);
    }

    @Test
    void theLogAndTheStatusTellTheStoryOfALease() {
        App a = new App("worker-range=7-9;workers=2", 0);
        assertThat(a.node.status().freeWorkers()).isOne();
        a.beforeTransaction = () -> truth.advance(3);
        for (long offset : new long[] {99, 100, 50, 49, -150}) {
            a.offsetMillis = offset;
            truth.advance(10_000);
            untilNext(a);
        }
        assertThat(a.node.status().renewalTime()).isEqualTo(ofMillis(15));
        truth.advance(100_000);
        untilNext(a);
        untilNext(a);
        a.close();
        App b = new App("");
        b.cutOff = true;
        b.close();

        assertThat(log.lines)
                .map(line -> line.replaceAll("[789], [789]", "W").split("[.:;]")[0])
                .containsExactly(
                        "INFO Leased worker W as holder0",
                        "WARNING This host's clock is 100 ms ahead of the database's",
                        "INFO This host's clock agrees with the database's again",
                        "WARNING This host's clock is 150 ms behind the database's",
                        "WARNING Lost the lease on worker W",
                        "INFO Leased worker W as holder1",
                        "INFO Released worker W",
                        "INFO Leased worker 0 as holder2",
                        "WARNING Could not release the lease, so it will expire instead");
    }

    @Test
    void aStartThatFindsTheDatabaseAtItsLimitOfSkewGoesByTheDatabase() {
        new App("worker-range=0-0", 2000);

        assertThat(table.rows.get(0).expiresMillis()).isEqualTo(START + 30_000);
    }

    @Test
    void aHoldersNameHasItsApplicationOnOneLine() {
        assertThat(new HolderNames("caf\u00e9's\norders").get()).matches("[^/]+/\\d+/caf\u00e9's_orders/.{36}");
    }

    @Test
    void aHolderIsNamedForItsProcessAndNeverTwice() {
        HolderNames names = new HolderNames("");

        assertThat(List.of(names.get(), names.get()))
                .doesNotHaveDuplicates()
                .allMatch(name ->
                        name.matches("[\\w.-]+/" + ProcessHandle.current().pid() + "/.{36}"));
    }
}
