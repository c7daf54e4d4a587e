package dev.firn.internal.lease;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.internal.settings.LeaseSettings;
import dev.firn.internal.settings.TestSettings;
import dev.firn.internal.store.ClockReading;
import dev.firn.internal.store.Guard;
import dev.firn.internal.store.Snapshot;
import dev.firn.internal.store.WorkerLimit;
import dev.firn.internal.store.WorkerRow;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The pure rules, at their edges. */
class LossAndWorkerRulesTest {
    private static final long NOW = 1_800_000_000_000L;
    private static final Guard GUARD = new Guard(30_000, 0);

    private final LeaseSettings settings = TestSettings.lease("max-lead=5s");
    private final LossRules losses = new LossRules(settings);
    private final WorkerRules workers = new WorkerRules(settings);

    private static Snapshot seen(Guard guard, boolean lost, OptionalLong highestCeiling) {
        return new Snapshot(
                null, 30_000, guard, lost, highestCeiling, WorkerLimit.NONE, new ClockReading(NOW, NOW, NOW, 0));
    }

    private static LeaseRequest confirmedUntil(long millis) {
        return new LeaseRequest(NOW, 0, new AgreedTime(NOW, 0), millis, 0);
    }

    @ParameterizedTest
    @CsvSource({"a, 29000, 30000", "a, 31500, 31500", "a, 86400000, 32000", "b, 31500, 30000"})
    void aRenewalKeepsItsOwnExpiryWithinTheSkew(String holder, long found, long written) {
        WorkerRow row = workers.extended(new WorkerRow(0, holder, NOW + found, 0, 1), "a", NOW, NOW);

        assertThat(row.expiresMillis()).isEqualTo(NOW + written);
    }

    @ParameterizedTest
    @CsvSource({"100, 300, 200, 200", "100, 300, 50, 100", "300, 100, 350, 300", "100, 100, 9, 100"})
    void theTimeIsTheMiddleOfThree(long wall, long database, long carried, long middle) {
        AgreedTime now = new AgreedTime(carried - 5, 0).at(new ClockReading(wall, database, wall, 5_900_000));

        assertThat(now).isEqualTo(new AgreedTime(middle, middle == carried ? 5_000_000 : 5_900_000));
    }

    @ParameterizedTest
    @CsvSource({", 0, 34000", "9000, 9000, 9000", "9000, 9001, 34000", "-1, -5, 34000", ", 40000, 40000"})
    void theHighestCeilingShortensTheBoundIfItCoversTheAskersOwn(Long highest, long confirmed, long bound) {
        Snapshot seen = seen(GUARD, true, highest == null ? OptionalLong.empty() : OptionalLong.of(NOW + highest));

        assertThat(losses.afterLoss(seen, confirmedUntil(NOW + confirmed), NOW))
                .isEqualTo(new Guard(30_000, NOW + bound));
    }

    @Test
    void aCeilingBeyondTheLongestLeaseOnRecordRaisesBoth() {
        assertThat(losses.afterLoss(seen(GUARD, true, OptionalLong.of(NOW + 50_000)), confirmedUntil(0), NOW))
                .isEqualTo(new Guard(46_000, NOW + 50_000));
    }

    @Test
    void aLossNeverLowersTheBound() {
        Guard raised = new Guard(30_000, NOW + 50_000);

        assertThat(losses.afterLoss(seen(raised, true, OptionalLong.of(NOW)), confirmedUntil(0), NOW))
                .isEqualTo(raised);
    }

    @ParameterizedTest
    @CsvSource({"0, false", "1, true"})
    void aWitnessWhoseCeilingIsUnderTheGuardRaisesNothing(long beyond, boolean loss) {
        Snapshot seen = seen(new Guard(30_000, NOW), false, OptionalLong.empty());

        assertThat(losses.isLoss(seen, true, confirmedUntil(NOW + beyond))).isEqualTo(loss);
    }

    @ParameterizedTest
    @CsvSource({"27999, true", "28000, false"})
    void aWorkerTakenWithinTheSkewOfItsExpiryIsNoSign(long elapsed, boolean witnessed) {
        List<WorkerRow> taken = List.of(new WorkerRow(0, "b", 0, 0, NOW + 60_000));

        assertThat(losses.witnesses(
                        new Claim("a", List.of(new HighWaterMark(0, 0))),
                        taken,
                        confirmedUntil(NOW + 30_000),
                        NOW + elapsed))
                .isEqualTo(witnessed);
    }

    @Test
    void noTimeIsReservedThatMaxLeadForbids() {
        Guard longer = new Guard(3_600_000, NOW + 3_600_000);

        assertThat(losses.aheadMillis(longer, NOW, longer.notBeforeMillis())).isEqualTo(30_000 + 5000 + 2000);
    }

    @ParameterizedTest
    @CsvSource({"33999, true", "34000, false"})
    void aLeadMayBeInheritedForOneMoreLease(long since, boolean mayLead) {
        assertThat(losses.admission(new Guard(30_000, NOW - since), confirmedUntil(0), NOW)
                        .mayLead())
                .isEqualTo(mayLead);
    }

    @ParameterizedTest
    @CsvSource({
        "-60001, 0, false, true",
        "-60000, 0, false, false",
        "-60001, 1999, false, true",
        "-60001, 2000, false, false",
        "-60001, 6999, true, true",
        "-60001, 7000, true, false"
    })
    void aWorkerIsTakenAfterItsQuarantineIfItsMarkIsWithinReach(
            long expiry, long mark, boolean mayLead, boolean taken) {
        WorkerRow row = new WorkerRow(0, "a", NOW + expiry, 60_000, NOW + mark);

        assertThat(workers.mayTake(
                        row, workers.outlook(confirmedUntil(0), new Admission(0, mayLead, 0, 0), GUARD, NOW, NOW)))
                .isEqualTo(taken);
        assertThat(workers.mayRenew(row, "a", NOW)).isEqualTo(expiry >= -60_000);
    }

    @Test
    void aShortageCountsEachKindOfRow() {
        List<WorkerRow> rows = List.of(
                new WorkerRow(0, "a", NOW + 1, 60_000, 1),
                new WorkerRow(1, "b", NOW, 60_000, 1),
                new WorkerRow(2, null, 0, 0, NOW + 9000),
                new WorkerRow(3, null, 0, 0, 0),
                new WorkerRow(4, "by hand", NOW + 86_400_000, 0, 0));

        Acquisition.Shortage shortage = workers.shortage(
                rows, workers.outlook(confirmedUntil(0), Admission.OPEN, GUARD, NOW, NOW), WorkerLimit.NONE);

        assertThat(LeaseRefusals.noFreeWorker(TestSettings.lease("worker-range=0-4"), shortage)
                        .problem())
                .isEqualTo("Workers in 0-4 are free (1), but other transactions have locked their rows.");
        assertThat(LeaseRefusals.noFreeWorker(TestSettings.lease("worker-range=0-4;workers=2"), shortage)
                        .problem())
                .isEqualTo(
                        "Fewer than firn.workers (2) free workers in 0-4: 2 held, 1 in quarantine, 1 used up to a time ahead of this clock, next free in 7 s at the earliest.");
        assertThat(shortage.free()).isEqualTo(2);
    }
}
