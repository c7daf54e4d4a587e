package dev.firn.internal.lease;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.ClockBehindException;
import dev.firn.IdLayout;
import dev.firn.LeaseDatabaseException;
import dev.firn.LeaseUnavailableException;
import dev.firn.internal.store.MemoryTable;
import dev.firn.internal.store.StoreException;
import dev.firn.internal.store.WorkerRow;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Scripted stories of a database that forgets. Unless they say otherwise, the lease is 30 s and there is one worker. */
class LeaseAfterALossTest extends Scene {
    private long notBefore() {
        return table.guard.notBeforeMillis();
    }

    private App afterOutageAndFailover(String settings) {
        App a = new App(settings);
        a.cutOff = true;
        a.live(40_000, false);
        table.newTimeline();
        a.cutOff = false;
        return a;
    }

    @Test
    void anOutageThatOutlastsTheLeaseCostsFourSecondsMoreAndTrueDatesReturn() {
        App a = afterOutageAndFailover("");
        a.live(4000, false);
        assertThatThrownBy(a::next)
                .isInstanceOf(LeaseUnavailableException.class)
                .hasMessageContaining("failover guard holds new time back for 1 s");
        assertThat(a.node.status().lead()).isZero();
        a.live(400, false);

        assertThat(a.node.status().lead()).isEqualTo(ofMillis(notBefore() + 1 - truth.wallMillis()));
        assertThat(millisOf(a.next())).isEqualTo(notBefore() + 1);
        a.live(29_000, true);
        assertThat(millisOf(a.next())).isEqualTo(notBefore() + 1);
        a.live(1000, true);
        assertThat(a.lead()).isZero();
        assertThat(a.node.status().lead()).isZero();
        assertThat(a.node.status().clockStepBacks()).isZero();
        assertThat(a.node.status().leasesLost()).isZero();
        assertThat(log.lines)
                .filteredOn(line -> line.contains("ms ahead"))
                .singleElement()
                .asString()
                .contains(
                        "WARNING",
                        "dated 29",
                        Instant.ofEpochMilli(notBefore() + 1).toString());
    }

    @Test
    void aSurvivorKeepsTrueDatesUpToItsCeilingAndSkipsOnlyTheGap() {
        App a = new App("");
        a.live(5000, true);
        table.newTimeline();

        a.live(25_000, true);
        assertThat(a.lead()).isZero();
        assertThat(a.node.status().leaseTimeLeft()).isGreaterThan(ofSeconds(19));
        truth.advance(1);

        assertThat(notBefore()).isEqualTo(START + 10_000 + 34_000);
        assertThat(a.lead()).isEqualTo(14_000);
        assertThat(log.lines)
                .filteredOn(line -> line.contains("This lease survived"))
                .hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "2s"})
    void aSurvivorThatRunsOutBeforeTheGuardOpensWaitsRatherThanRefuses(String maxWait) {
        App a = new App("max-wait=" + maxWait);
        a.cutOff = true;
        a.live(29_500, true);
        table.newTimeline();
        a.cutOff = false;
        a.live(600, false);

        assertThat(a.node.status().refusal()).isEmpty();
        assertThat(a.lead()).isBetween(29_000L, 30_000L);
        assertThat(truth.wallMillis() - START).isBetween(33_500L, 34_000L);
    }

    @Test
    void thatWaitEndsIfTheDatabaseFailsAgain() {
        App a = new App("");
        a.cutOff = true;
        a.live(29_500, true);
        table.newTimeline();
        a.cutOff = false;
        a.live(600, false);
        a.cutOff = true;

        assertThatThrownBy(a::next).hasMessageContaining("Cut off.");
        assertThat(truth.wallMillis() - START).isBetween(37_500L, 38_000L);
    }

    @Test
    void aBusyGeneratorsDatesMoveOnAtHalfPaceUntilTheClockCatchesUp() {
        App a = afterOutageAndFailover("sequence-bits=1;timestamp-bits=41;lease-duration=1s");
        a.live(4500, false);
        IdLayout layout = a.node.fastPath().layout();
        long before = truth.wallMillis();
        long lead = a.node.status().lead().toMillis();

        long[] ids = a.node.fastPath().nextBatch(1000);

        assertThat(ids).isSorted().doesNotHaveDuplicates();
        assertThat(layout.decode(ids[999]).timestamp().toEpochMilli()).isEqualTo(notBefore() + 500);
        assertThat(truth.wallMillis() - before).isEqualTo(998);
        assertThat(a.node.status().lead().toMillis()).isEqualTo(lead + 499 - 998);
        a.node.fastPath().nextBatch(1000);
        assertThat(layout.decode(a.next()).timestamp().toEpochMilli()).isEqualTo(truth.wallMillis());
        assertThat(log.lines).filteredOn(line -> line.contains("ms ahead")).hasSize(1);
    }

    @Test
    void aRestartDuringTheLeadGoesOnFromTheLastId() {
        App a = afterOutageAndFailover("");
        a.live(5000, false);
        long last = a.next();
        a.close();

        App b = new App("");

        assertThat(millisOf(b.next())).isEqualTo(millisOf(last) + 1);
    }

    @Test
    void aStepBackDuringTheLeadIsStillAStepBack() {
        App a = afterOutageAndFailover("");
        a.live(5000, false);
        a.next();
        a.live(1000, true);
        a.offsetMillis = -500;

        assertThatThrownBy(a::next).isInstanceOf(ClockBehindException.class).hasMessageContaining("500 ms behind");
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 10_000})
    void maxLeadCapsTheLeadByRefusing(long most) {
        App a = afterOutageAndFailover("worker-range=0-1;max-lead=" + most + "ms");
        a.live(5000, false);
        App b = new App("worker-range=0-1;max-lead=" + most + "ms");
        long before = truth.monotonicNanos();
        assertThatThrownBy(a::next).isInstanceOf(LeaseUnavailableException.class);
        assertThat(truth.monotonicNanos()).isEqualTo(before);
        assertThat(a.node.status().refusalCounts()).containsEntry("failover_guard", 1L);
        assertThat(a.node.status().refusal()).get().asString().contains("firn.max-lead");

        b.awaitStart();

        assertThat(notBefore() - most - truth.wallMillis()).isBetween(1700L, 2000L);
        a.live(100, false);
        assertThat(a.node.status().refusal()).isEmpty();
        assertThat(b.lead()).isBetween(most - 50, most);
        assertThat(a.lead()).isBetween(most - 50, most);
    }

    @Test
    void aShortLeaseReachesAsFarAsTheLongestDoes() {
        new App("lease-duration=3m").close();
        table.newTimeline();

        App b = new App("lease-duration=1s");

        assertThat(b.awaitStart()).isBetween(4000L, 4100L);
        assertThat(b.lead()).isBetween(179_900L, 180_000L);
        b.live(190_000, true);
        assertThat(b.lead()).isZero();
        assertThat(table.rows.get(0).markMillis()).isLessThanOrEqualTo(truth.wallMillis() + 1000);
    }

    @ParameterizedTest
    @CsvSource({"86400000, 0", "-86400000, 0", "0, 86400000", "0, -86400000"})
    void noSingleClockSetsTheBound(long databaseOffset, long hostOffset) {
        App a = afterOutageAndFailover("");
        databaseOffsetMillis = databaseOffset;
        a.offsetMillis = hostOffset;
        long promoted = truth.wallMillis();
        a.live(15_000, false);
        assertThat(notBefore() - promoted).isBetween(34_000L, 34_400L);
        assertThat(table.rows.get(0).expiresMillis() - truth.wallMillis()).isBetween(20_000L, 30_000L);

        databaseOffsetMillis = 0;
        a.offsetMillis = 0;
        a.live(300, false);

        assertThat(millisOf(a.next())).isEqualTo(notBefore() + 1);
    }

    @ParameterizedTest
    @ValueSource(longs = {100, 1500, 7000, 50_000})
    void noCallFailsOrWaitsHoweverOftenTheTablesAreEmptied(long everyMillis) {
        List<App> apps = List.of(new App("worker-range=0-1023"), new App("worker-range=0-1023"));
        Set<Long> ids = new HashSet<>();
        for (long lived = 0; lived < 150_000; lived += 100) {
            if (lived % everyMillis == 0) {
                table.truncateBoth();
            }
            for (App app : apps) {
                truth.advance(50);
                app.node.start().step();
                assertThat(ids.add(app.next())).isTrue();
            }
        }
        assertThat(truth.wallMillis()).isEqualTo(START + 150_000);
    }

    @Test
    void aLostLeaseKeepsItsTimeAndItsRemainingRowsKeepTheirMarks() {
        App a = new App("worker-range=0-1;workers=2");
        table.delete(0);
        table.newTimeline();

        a.live(10_100, true);

        assertThat(a.node.status().leasesLost()).isOne();
        assertThat(a.lead()).isZero();
        assertThat(table.rows.get(1))
                .extracting(WorkerRow::holder, WorkerRow::markMillis)
                .containsExactly(null, START + 30_000);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWitnessRaisesTheGuardAndStopsIfItsWorkerHasBeenWithAnother(boolean releasedAgain) {
        new App("").close();
        MemoryTable.Backup backup = table.backUp();
        App a = new App("");
        backup.restoreSilently();
        truth.advance(1000);
        App b = new App("");
        b.next();
        if (releasedAgain) {
            b.close();
        }

        a.live(9000, false);

        assertThat(notBefore()).isEqualTo(START + 44_000);
        assertThat(a.node.grants().live()).isEmpty();
    }

    @Test
    void aWitnessWhoseRenewalWasForgottenRaisesTheGuardOnce() {
        App a = new App("");
        MemoryTable.Backup backup = table.backUp();
        a.live(10_000, true);
        backup.restoreSilently();

        a.live(60_000, true);

        assertThat(notBefore()).isEqualTo(START + 54_000);
        assertThat(a.node.status().leasesLost()).isZero();
    }

    @Test
    void anOrdinaryHandOverIsNoLoss() {
        App a = new App("quarantine=0");
        truth.advance(30_001);
        App b = new App("quarantine=0");

        a.live(100, false);

        assertThat(a.node.status().leasesLost()).isOne();
        assertThat(notBefore()).isZero();
        assertThat(b.lead()).isZero();
    }

    @Test
    void aGeneratorStopsWhileItsTablesAreMissing() {
        App a = new App("");
        a.failure = StoreException.Kind.NO_SCHEMA;
        a.cutOff = true;

        a.live(10_000, false);

        assertThatThrownBy(a::next).isInstanceOf(LeaseDatabaseException.class);
        a.cutOff = false;
        a.live(300, false);
        assertThat(a.lead()).isZero();
    }

    @Test
    void lostRowsCostANewcomerNoWaitAndNoMoreLeadThanTheHighestCeiling() {
        new App("worker-range=0-1;lease-duration=3m");
        truth.advance(1000);
        table.truncate();

        App b = new App("worker-range=0-1");

        assertThat(b.awaitStart()).isZero();
        assertThat(b.lead()).isEqualTo(179_001);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1s", "30s", "24h"})
    void aRunningGeneratorNeverRegistersAgain(String lease) {
        App a = new App("worker-range=0-9;lease-duration=" + lease + ";renewal-period=300ms");
        MemoryTable.Backup backup = table.backUp();

        for (Runnable fault : List.<Runnable>of(
                backup::promote, backup::cutOver, table::truncateBoth, table::setSequences, backup::reloadRows)) {
            fault.run();
            a.live(6000, false);
            assertThat(a.next()).isPositive();
        }
        new App("worker-range=0-9;lease-duration=" + lease).awaitStart();

        assertThat(table.registrations).isOne();
    }

    @Test
    void aSurvivorRemindsTheGuardOfALongerLeaseThatWasForgotten() {
        App a = new App("worker-range=0-1");
        MemoryTable.Backup backup = table.backUp();
        new App("worker-range=0-1;lease-duration=3m");
        a.live(10_000, true);
        backup.promote();

        a.live(10_000, true);

        assertThat(notBefore()).isEqualTo(START + 20_000 + 184_000);
    }

    @Test
    void withTheGuardOffNothingIsSkippedAndTheLossStillShowsToOthers() {
        App a = afterOutageAndFailover("worker-range=0-1;failover-guard=false");
        a.live(300, false);
        assertThat(a.lead()).isZero();

        App guarded = new App("worker-range=0-1");
        assertThat(guarded.awaitStart()).isGreaterThan(3600);
        assertThat(millisOf(guarded.next())).isEqualTo(notBefore() + 1);
    }
}
