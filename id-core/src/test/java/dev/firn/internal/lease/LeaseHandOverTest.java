package dev.firn.internal.lease;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.firn.ClockBehindException;
import dev.firn.ClockPolicy;
import dev.firn.ClockSkewException;
import dev.firn.LeaseUnavailableException;
import dev.firn.NoFreeWorkerException;
import dev.firn.internal.store.LeaseRow;
import dev.firn.internal.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Scripted stories of one lease, on time that the test drives. */
class LeaseHandOverTest extends Scene {
    @Test
    void lateHolderCannotMintIntoItsSuccessorsRange() throws StoreException {
        App a = new App(0, ClockPolicy.FAIL, 0);
        List<Long> successors = new ArrayList<>();
        a.duringNextPause = () -> {
            truth.advance(91_000);
            App b = new App(0, ClockPolicy.FAIL, 0);
            LongStream.of(b.node.fastPath().nextBatch(5000)).forEach(successors::add);
        };

        assertThatThrownBy(() -> a.node.fastPath().nextBatch(5000)).isInstanceOf(NoFreeWorkerException.class);

        assertThat(a.store.rows())
                .extracting(LeaseRow::holder, LeaseRow::markMillis)
                .containsExactly(tuple("holder1", millisOf(successors.get(0)) + 30_000));
        assertThat(a.node.status().leasesLost()).isOne();
        assertThat(a.node.status().refusalCounts()).containsEntry("no_free_worker", 1L);
    }

    @Test
    void aBatchThatStallsPastItsQuarantineEndsOnANewWorkerAndStillIncreases() {
        App a = new App(1, ClockPolicy.FAIL, 0);
        int first = a.node.status().workerIds().get(0);
        a.duringNextPause = () -> {
            truth.advance(91_000);
            List<App> others = List.of(new App(1, ClockPolicy.FAIL, 0), new App(1, ClockPolicy.FAIL, 0));
            others.stream()
                    .filter(other -> !other.node.status().workerIds().contains(first))
                    .forEach(other -> other.node.lease().release());
        };

        long[] batch = a.node.fastPath().nextBatch(5000);

        assertThat(batch).isSorted().doesNotHaveDuplicates();
        assertThat(LAYOUT.decode(batch[4095]).workerId()).isEqualTo(first);
        assertThat(LAYOUT.decode(batch[4096]).workerId()).isEqualTo(1 - first);
        assertThat(a.node.status().idsIssued()).isEqualTo(5000);
    }

    @Test
    void aSuccessorWithASlowerClockStartsAboveItsPredecessorsLastId() {
        App a = new App(0, ClockPolicy.FAIL, 1900);
        a.live(9000, true);
        long last = a.next();
        // The database's clock leaps, so that neither expiry nor quarantine keeps the two apart.
        databaseOffsetMillis = 100_000;
        App b = new App(0, ClockPolicy.FAIL, 100_000);
        assertThat(b.node.lease().claim()).isNotNull();
        b.offsetMillis = -1900;

        assertThatThrownBy(b::next).isInstanceOf(ClockBehindException.class);
        b.live(25_000, false);
        assertThat(b.next()).isGreaterThan(last);
    }

    @Test
    void noCallIsRefusedDuringAnyOutageShorterThanHalfTheLease() {
        App a = new App(0, ClockPolicy.FAIL, 0);
        for (int phase = 0; phase <= 10_000; phase += 100) {
            a.live(10_000 + phase, true);
            a.cutOff = true;
            a.live(14_900, true);
            a.cutOff = false;
        }
        assertThat(a.node.status().renewalFailures()).isPositive();
        assertThat(a.node.status().refusalCounts().values()).containsOnly(0L);
    }

    @Test
    void aLongOutageRefusesAtOnceAfterTheCeilingIsLoggedOnceAndHealsWithinASecond() {
        App a = new App(0, ClockPolicy.FAIL, 0);
        a.cutOff = true;
        a.live(30_000, true);
        a.live(100, false);
        long before = truth.monotonicNanos();
        assertThatThrownBy(a::next)
                .isInstanceOf(LeaseUnavailableException.class)
                .hasMessageContaining("Cut off.");
        assertThat(truth.monotonicNanos()).isEqualTo(before);

        a.cutOff = false;
        a.live(1000, false);

        assertThat(millisOf(a.next())).isEqualTo(a.wallMillis());
        assertThat(log.lines)
                .map(line -> line.substring(0, 18))
                .containsExactly("INFO Leased worker", "WARNING Cannot ext", "INFO The lease is ");
    }

    @Test
    void aLaptopThatWakesPastItsCeilingRenewsAndServesTheSameCall() {
        App a = new App(0, ClockPolicy.FAIL, 0);
        truth.stepWall(45_000);

        assertThat(millisOf(a.next())).isBetween(START + 45_000, START + 45_100);
    }

    @Test
    void aHostClockThatLeapsAheadIsRefusedAndPoisonsNothing() throws StoreException {
        App a = new App(0, ClockPolicy.FAIL, 0);
        a.offsetMillis = 86_400_000;

        assertThatThrownBy(a::next).isInstanceOf(ClockSkewException.class);
        a.live(60_000, false);
        assertThat(a.store.rows().get(0).markMillis()).isLessThanOrEqualTo(truth.wallMillis() + 32_000);
        assertThat(a.node.status().clockOffset()).isEqualTo(ofHours(24));

        a.offsetMillis = 0;
        assertThat(millisOf(a.next())).isEqualTo(truth.wallMillis());
    }

    @Test
    void aDatabaseClockThatFallsBackStopsNobody() {
        App a = new App(0, ClockPolicy.FAIL, 0);
        databaseOffsetMillis = -86_400_000;

        a.live(300_000, true);

        assertThat(log.lines)
                .filteredOn(line -> line.contains("ahead of the database's"))
                .hasSize(1);
    }

    @Test
    void theLogicalClockIsRenewedThroughAStepBackLongerThanTheLease() {
        App a = new App(0, ClockPolicy.LOGICAL, 0);
        a.next();
        a.offsetMillis = -3_600_000;

        a.live(101_000, true);

        assertThat(millisOf(a.next())).isBetween(START + 99_000, START + 100_000);
        assertThat(a.node.status().clockStepBacks()).isOne();
    }

    @Test
    void aReleaseThatGaveWayToALockIsTriedAgain() {
        App first = new App("");
        int before = first.transactions;
        first.failure = StoreException.Kind.BUSY;
        first.beforeTransaction = () -> first.cutOff = first.transactions <= before + 2;

        first.close();

        assertThat(new App("").node.status().workerIds()).containsExactly(0);
    }
}
