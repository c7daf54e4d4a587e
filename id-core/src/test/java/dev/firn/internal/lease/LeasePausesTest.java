package dev.firn.internal.lease;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.LeaseUnavailableException;
import dev.firn.internal.mint.Refusal;
import dev.firn.internal.store.StoreException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A pause of the process is told from a database that is slow, and patience follows the lease. */
class LeasePausesTest extends Scene {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anAttemptThatAPauseSpoiledIsMadeAgainBeforeACallIsRefused(boolean timesOut) {
        App app = new App("lease-duration=1s");
        app.beforeTransaction = () -> {
            truth.advance(4000);
            app.cutOff = timesOut;
            app.beforeTransaction = () -> app.cutOff = false;
        };
        truth.advance(400);
        app.node.start().step();

        assertThat(app.next()).isPositive();
    }

    @Test
    void aSecondSlowFailureIsBelieved() {
        App app = new App("lease-duration=1s");
        app.cutOff = true;
        app.beforeTransaction = () -> truth.advance(600);
        truth.advance(1100);
        app.node.start().step();

        assertThatThrownBy(app::next).hasMessageStartingWith("Cut off.");
    }

    @Test
    void aCallThatWasWaitingWhenThePauseCameWaitsOn() {
        App app = new App("lease-duration=1s");
        app.duringNextPause = () -> {
            truth.advance(4000);
            app.beforeTransaction = () -> {
                truth.advance(1500);
                app.beforeTransaction = () -> {};
            };
        };
        truth.advance(1100);

        assertThat(app.next()).isPositive();
    }

    @Test
    void leasesThatKeepRunningOutOnTheWayAreNamed() {
        App app = new App("lease-duration=1s");
        app.beforeTransaction = () -> truth.advance(1200);
        app.live(500, false);

        assertThatThrownBy(app::next)
                .isInstanceOf(LeaseUnavailableException.class)
                .hasMessageContainingAll("too slow for firn.lease-duration (1s)", "1200 ms");
        app.beforeTransaction = () -> {};
        app.live(200, false);
        assertThat(app.next()).isPositive();
    }

    @ParameterizedTest
    @CsvSource({"30s, 10000, 10000", "30s, 26000, 3000", "30s, 31000, 0", "1h, 0, 15000"})
    void patienceFollowsWhatIsLeftOfTheLease(String lease, long sinceRenewalMillis, long patienceMillis) {
        App app = new App("lease-duration=" + lease);
        truth.advance(sinceRenewalMillis);

        assertThat(app.node.start().patienceMillis()).isEqualTo(patienceMillis);
    }

    @ParameterizedTest
    @CsvSource({"BUSY, '', 99500", "UNAVAILABLE, start-timeout=2m, 120000", "UNAVAILABLE, '', 10000"})
    void aStartWaitsLongerForABusyDatabaseOrUnderATimeoutThatIsSet(
            StoreException.Kind kind, String settings, long millis) {
        new App("lease-duration=10m");
        App app = new App(settings);
        app.cutOff = true;
        app.failure = kind;

        assertThat(app.awaitStart()).isBetween(millis, millis + 500);
        assertThat(app.node.start().failure().cause()).isEqualTo(Refusal.Cause.LEASE_UNAVAILABLE);
    }

    @Test
    void aStartWhoseFirstLeaseRanOutDoesNotTakeItsSuccessorForALoss() {
        String settings = "lease-duration=3s;quarantine=0s;start-timeout=1h";
        App earlier = new App(settings);
        App late = new App(settings);
        earlier.close();
        late.beforeTransaction = () -> truth.advance(4000);
        truth.advance(1000);
        late.node.start().step();
        late.beforeTransaction = () -> {};
        truth.advance(5000);
        new App(settings).next();

        late.node.start().step();

        assertThat(late.node.status().leasesLost()).isOne();
        assertThat(table.guard.notBeforeMillis()).isZero();
    }
}
