package dev.firn.internal.lease;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.internal.mint.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How long a start keeps trying, on time that the test drives. */
class StartTest extends Scene {
    private App waitingForTheWorker(String settings) {
        new App("lease-duration=10m");
        return new App(settings);
    }

    private static void assertGivesUp(App app, long afterMillis, Refusal.Cause cause) {
        assertThat(app.awaitStart()).isBetween(afterMillis, afterMillis + 250);
        assertThat(app.node.start().failure().cause()).isEqualTo(cause);
    }

    @ParameterizedTest
    @CsvSource({"start-timeout=0, 0", "start-timeout=5s, 5250", "lease-duration=10s;quarantine=7s, 17250"})
    void aWorkerIsAwaitedUntilOneAttemptAfterTheTimeout(String settings, long millis) {
        truth.advance(1234);

        assertGivesUp(waitingForTheWorker(settings), millis, Refusal.Cause.NO_FREE_WORKER);
    }

    @Test
    void aNewLayoutWithUnderTenYearsLeftIsRefusedUnlessItsTimestampBitsAreSet() {
        assertThat(new App("worker-bits=14").node.start().failure().message())
                .contains("ends at 2028-05-09", "firn.timestamp-bits=37");
        assertThat(table.registrations).isZero();

        assertThat(new App("worker-bits=14;timestamp-bits=37").next()).isPositive();
        assertThat(new App("worker-bits=14;worker-range=1-1").next())
                .as("on the layout that is now recorded")
                .isPositive();
    }

    @Test
    void theLogWarnsOnceAYearBeforeTheLayoutEnds() {
        App a = new App("worker-bits=14;timestamp-bits=37");
        assertThat(log.lines).noneMatch(line -> line.contains("layout ends"));

        truth.advance(120 * 86_400_000L);
        a.live(60_000, false);

        assertThat(log.lines)
                .filteredOn(line -> line.contains("The layout ends at 2028-05-09"))
                .hasSize(1);
    }

    @Test
    void anUnreachableDatabaseIsTriedForTenSecondsFromItsLastAnswer() {
        App app = waitingForTheWorker("");
        app.live(3000, false);
        app.cutOff = true;

        assertGivesUp(app, 9750, Refusal.Cause.LEASE_UNAVAILABLE);
    }

    @Test
    void aDatabaseThatAnswersAndThenTimesOutGetsTheWholeTimeout() {
        App app = waitingForTheWorker("start-timeout=20s");
        app.transactions = 0;
        app.beforeTransaction = () -> app.cutOff = app.transactions % 2 == 0;

        assertGivesUp(app, 29_750, Refusal.Cause.LEASE_UNAVAILABLE);
    }

    @Test
    void whatWaitingCannotCureEndsItAtOnceAndIsLeftToTheCallerToReport() {
        new App("").close();
        log.lines.clear();

        assertGivesUp(new App("layout=tsid"), 0, Refusal.Cause.LAYOUT_MISMATCH);
        assertGivesUp(new App("worker-range=0-0", 2001), 0, Refusal.Cause.CLOCK_SKEW);
        assertGivesUp(new App("worker-range=0-0", -2001), 0, Refusal.Cause.CLOCK_SKEW);
        assertGivesUp(new App("epoch=2999-01-01"), 0, Refusal.Cause.CLOCK_OUT_OF_RANGE);
        assertGivesUp(new App("highest-existing-id=" + Long.MAX_VALUE), 0, Refusal.Cause.EXISTING_ID);
        assertThat(log.lines).isEmpty();
        assertThat(new App("worker-range=0-0", 2000).node.start().failure()).isNull();
    }

    @Test
    void theGuardIsWaitedOutUnlessATimeoutIsSet() {
        new App("").close();
        table.newTimeline();

        assertGivesUp(new App("max-lead=0;start-timeout=2s"), 2250, Refusal.Cause.FAILOVER_GUARD);
        App patient = new App("max-lead=0;lease-duration=1s;quarantine=0");
        assertThat(patient.awaitStart()).isGreaterThan(29_000);
        assertThat(patient.node.start().failure()).isNull();
    }

    @Test
    void aHistoryThatKeepsChangingEndsIt() {
        new App("").close();
        table.newTimeline();
        App app = new App("");
        app.beforeTransaction = table::newTimeline;

        assertGivesUp(app, 1000, Refusal.Cause.LEASE_DATABASE);
    }
}
