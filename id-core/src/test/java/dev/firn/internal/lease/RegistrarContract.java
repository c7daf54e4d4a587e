package dev.firn.internal.lease;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.firn.internal.lease.Acquisition.Granted;
import dev.firn.internal.lease.Acquisition.Guarded;
import dev.firn.internal.lease.Acquisition.Shortage;
import dev.firn.internal.settings.LeaseSettings;
import dev.firn.internal.settings.TestSettings;
import dev.firn.internal.store.Census;
import dev.firn.internal.store.Guard;
import dev.firn.internal.store.LeaseRow;
import dev.firn.internal.store.LeaseStore;
import dev.firn.internal.store.Snapshot;
import dev.firn.internal.store.StoreException;
import dev.firn.internal.store.Tables;
import dev.firn.internal.store.WorkerLimit;
import dev.firn.internal.store.WorkerRow;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the rules do on every store. The simulation means something only because its store passes this too. */
public abstract class RegistrarContract {
    private static final long LEASE = 30_000;
    private static final long QUARANTINE = 60_000;

    protected abstract LeaseStore store();

    protected abstract long now();

    protected abstract AgreedTime agreedTime();

    /** Brings every expiry and the guard's end nearer, as if that much time had passed on the database's clock alone. */
    protected abstract void age(long millis);

    /** Changes the stamp of the database's history, and keeps the rows. */
    protected abstract void failOver();

    protected abstract void truncate();

    protected abstract void delete(int rowKey);

    private static LeaseSettings settings(int first, int last, int workers, String... more) {
        return TestSettings.lease("epoch=0;timestamp-bits=41;worker-range=" + first + "-" + last + ";workers=" + workers
                + ";" + String.join(";", more));
    }

    private Registrar open(LeaseSettings settings) {
        return new StoreRegistrar(store(), settings, new Random(1));
    }

    private Registrar registered(LeaseSettings settings) throws StoreException {
        Registrar registrar = open(settings);
        registrar.migrate();
        registrar.register(at(now()));
        return registrar;
    }

    private Registrar oneWorker() throws StoreException {
        return registered(settings(0, 0, 1));
    }

    private static Claim ofWorker0(String holder) {
        return new Claim(holder, List.of(new HighWaterMark(0, 0)));
    }

    private LeaseRequest at(long localMillis) {
        return new LeaseRequest(localMillis, 0, agreedTime(), 0, 0);
    }

    private Acquisition acquire(Registrar registrar, String holder, long localMillis) throws StoreException {
        return registrar.acquire(holder, at(localMillis), found -> {});
    }

    private Granted grant(Registrar registrar, String holder) throws StoreException {
        return (Granted) acquire(registrar, holder, now());
    }

    private long mark() throws StoreException {
        return store().rows().get(0).markMillis();
    }

    @Test
    void registeringAddsTheMissingRowsOfARangeAndKeepsTheRest() throws StoreException {
        grant(registered(settings(2, 2, 1)), "it's a\\b {holder} $1");

        registered(settings(1, 3, 1));

        assertThat(store().rows())
                .extracting(LeaseRow::rowKey, LeaseRow::state, LeaseRow::holder)
                .containsExactly(
                        tuple(1, "free", null), tuple(2, "held", "it's a\\b {holder} $1"), tuple(3, "free", null));
    }

    @Test
    void anotherLayoutCanNeitherRegisterNorAcquireNorRenew() throws StoreException {
        grant(oneWorker(), "a");
        Registrar other = open(settings(0, 1, 1, "epoch=1970-01-01T00:00:00.001Z"));

        assertThatThrownBy(() -> other.register(at(now()))).hasMessageContainingAll("00:00:00Z", "00:00:00.001Z");
        assertThatThrownBy(() -> acquire(other, "b", now())).hasMessageContaining("records the layout");
        assertThat(other.renew(ofWorker0("a"), at(now()))).isInstanceOf(Renewal.Lost.class);
        assertThat(store().rows()).hasSize(1);
    }

    @Test
    void acquiringWritesTheCeilingAheadAndReturnsTheMarkFound() throws StoreException {
        Registrar registrar = oneWorker();
        long local = now();
        List<HighWaterMark> announced = new ArrayList<>();
        Granted first = (Granted) registrar.acquire("a", at(local), claim -> announced.addAll(claim.found()));
        assertThat(first.claim().found())
                .containsExactly(new HighWaterMark(0, 0))
                .isEqualTo(announced);
        assertThat(mark())
                .isEqualTo(local + LEASE)
                .isEqualTo(first.confirmation().ceilingMillis());

        registrar.release(new Claim("a", List.of(new HighWaterMark(0, local + 5))));

        assertThat(grant(registrar, "b").claim().found()).containsExactly(new HighWaterMark(0, local + 5));
    }

    @Test
    void aFastLocalClockCannotPushTheCeilingOut() throws StoreException {
        Registrar registrar = oneWorker();
        long before = now();
        acquire(registrar, "a", before + 3_600_000);
        assertThat(mark()).isBetween(before + 2000 + LEASE, now() + 2000 + LEASE);
    }

    @Test
    void aRenewalNeverLowersTheMark() throws StoreException {
        Registrar registrar = oneWorker();
        long ceiling = grant(registrar, "a").confirmation().ceilingMillis();

        assertThat(registrar.renew(ofWorker0("a"), at(now() - 20_000))).isInstanceOf(Confirmation.class);
        assertThat(mark()).isEqualTo(ceiling);
    }

    @Test
    void aWorkerIsItsHoldersUntilTheQuarantineEnds() throws StoreException {
        Registrar registrar = oneWorker();
        grant(registrar, "a");
        assertThat((Shortage) acquire(registrar, "b", now() + LEASE))
                .extracting(Shortage::held, Shortage::quarantined)
                .containsExactly(1, 0);

        age(LEASE + QUARANTINE - 10_000);
        Shortage shortage = (Shortage) acquire(registrar, "b", now() + LEASE);
        assertThat(shortage)
                .extracting(Shortage::held, Shortage::quarantined, Shortage::free)
                .containsExactly(0, 1, 0);
        assertThat(shortage.nextFreeInMillis().orElseThrow()).isBetween(5000L, 10_000L);
        assertThat(store().rows().get(0).state()).isEqualTo("quarantined");
        assertThat(registrar.renew(ofWorker0("a"), at(now()))).isInstanceOf(Confirmation.class);

        age(LEASE + QUARANTINE + 1);
        assertThat(store().rows().get(0).state()).isEqualTo("free");
        assertThat(registrar.renew(ofWorker0("a"), at(now()))).isInstanceOf(Renewal.Lost.class);
        assertThat(acquire(registrar, "b", now() + LEASE)).isInstanceOf(Granted.class);
    }

    @Test
    void aWorkerMarkedAheadOfTheClockIsNotTakenAndOneMarkedBehindIsPreferred() throws StoreException {
        long local = now();
        Registrar all = registered(settings(0, 9, 10));
        grant(all, "a");
        all.release(new Claim(
                "a",
                IntStream.range(0, 10)
                        .mapToObj(key -> new HighWaterMark(key, local + (key == 0 ? 2000 : key == 4 ? -1 : 1999)))
                        .toList()));

        assertThat(acquire(oneWorker(), "b", local))
                .isEqualTo(new Shortage(0, 0, 1, 1, OptionalLong.of(0), List.of(), WorkerLimit.NONE));
        Registrar any = registered(settings(0, 9, 1));
        assertThat(((Granted) acquire(any, "b", local)).claim().found())
                .containsExactly(new HighWaterMark(4, local - 1));
        assertThat(acquire(any, "c", local)).isInstanceOf(Granted.class);
    }

    @Test
    void aFormerHoldersLateWritesLeaveTheRowAlone() throws StoreException {
        Registrar registrar = oneWorker();
        grant(registrar, "a");
        age(LEASE + QUARANTINE + 1);
        acquire(registrar, "b", now() + LEASE);
        List<LeaseRow> before = store().rows();

        assertThat(registrar.renew(ofWorker0("a"), at(now()))).isInstanceOf(Renewal.Lost.class);
        registrar.release(new Claim("a", List.of(new HighWaterMark(0, 1))));

        assertThat(store().rows()).isEqualTo(before);
    }

    @Test
    void severalWorkersAreTakenAllOrNoneAndLostTogether() throws StoreException {
        Registrar registrar = registered(settings(0, 4, 3));
        Granted granted = grant(registrar, "a");
        List<Integer> keys =
                granted.claim().found().stream().map(HighWaterMark::rowKey).toList();
        assertThat(keys).hasSize(3).isSorted();
        assertThat(granted.confirmation().census().free()).isEqualTo(2);
        assertThat((Shortage) acquire(registrar, "b", now()))
                .extracting(Shortage::held, Shortage::free)
                .containsExactly(3, 2);

        delete(keys.get(1));
        assertThat(registrar.renew(granted.claim(), at(now()))).isInstanceOf(Renewal.Lost.class);
    }

    @Test
    void aConfirmationCountsTheWorkersInEachState() throws StoreException {
        grant(registered(settings(0, 9, 3)), "a");
        age(LEASE + 1000);

        assertThat(grant(registered(settings(0, 9, 2)), "b").confirmation().census())
                .extracting(Census::held, Census::quarantined, Census::free)
                .containsExactly(2, 3, 5);
    }

    @Test
    void afterAFailoverAllNewTimeLiesAboveTheLongestLeaseAndOpensAfterTheMargin() throws StoreException {
        registered(settings(0, 1, 1, "lease-duration=3m"));
        Registrar survivor = oneWorker();
        grant(survivor, "a");
        Registrar newcomer = registered(settings(1, 1, 1));
        failOver();
        long before = now();

        Admission admission = ((Guarded) acquire(newcomer, "b", before)).admission();

        assertThat(admission.notBeforeMillis()).isBetween(before + 184_000, now() + 184_000);
        assertThat(admission.opensInMillis()).isEqualTo(admission.notBeforeMillis() + 1 - before - 180_000);
        assertThat((Confirmation) survivor.renew(ofWorker0("a"), at(before)))
                .extracting(Confirmation::admission, Confirmation::ceilingMillis)
                .containsExactly(admission, before + 180_000);
        age(admission.opensInMillis());
        assertThat(acquire(newcomer, "b", before - 1)).isInstanceOf(Guarded.class);
        Confirmation first = ((Granted) acquire(newcomer, "b", before)).confirmation();
        assertThat(first.ceilingMillis())
                .isEqualTo(before + 180_000)
                .isEqualTo(first.admission().notBeforeMillis() + 1);
    }

    /** The forgotten part may have handed its worker on, so what it is granted lies above all of that. */
    @ParameterizedTest
    @CsvSource({"60000, 30001", "0, 26001"})
    void aSurvivorThatMayHaveBeenReplacedInTheForgottenHistoryGetsNoTimeBelowTheBound(long quarantine, long silence)
            throws StoreException {
        Registrar registrar = registered(settings(0, 0, 1, "quarantine=" + quarantine + "ms"));
        grant(registrar, "a");
        age(silence);
        failOver();
        long before = now();

        assertThat(((Confirmation) registrar.renew(ofWorker0("a"), at(before)))
                        .admission()
                        .notBeforeMillis())
                .isGreaterThanOrEqualTo(before + 34_000);
    }

    @Test
    void aLossBetweenAnAcquisitionsFirstLookAndItsLockIsHeeded() throws StoreException {
        oneWorker();
        LeaseSettings settings = settings(0, 0, 1);
        WorkerRules interrupted = new WorkerRules(settings) {
            @Override
            boolean mayTake(WorkerRow row, Outlook outlook) {
                failOver();
                return super.mayTake(row, outlook);
            }
        };

        assertThat(acquire(
                        new StoreRegistrar(store(), settings, new Random(1), interrupted, new LossRules(settings)),
                        "a",
                        now()))
                .isInstanceOf(Guarded.class);
    }

    @ParameterizedTest
    @CsvSource({"0, 60000, free", "60000, 0, quarantined"})
    void theViewTheGaugesAndTheRulesGoByTheHoldersQuarantine(long holders, long takers, String state)
            throws StoreException {
        grant(registered(settings(0, 0, 1, "quarantine=" + holders + "ms")), "a");
        age(LEASE + 1000);
        Registrar taker = registered(settings(0, 0, 1, "quarantine=" + takers + "ms"));
        boolean free = state.equals("free");

        assertThat(store().rows().get(0).state()).isEqualTo(state);
        assertThat(store().transact(tables -> tables.census(0, 0, now())).free())
                .isEqualTo(free ? 1 : 0);
        assertThat(acquire(taker, "b", now() + LEASE)).isInstanceOf(free ? Granted.class : Shortage.class);
    }

    @Test
    void whenOnlyRowsAreLostTheBoundIsTheHighestCeiling() throws StoreException {
        Registrar registrar = oneWorker();
        long ceiling = grant(registrar, "a").confirmation().ceilingMillis();
        truncate();
        assertThat(store().transact(Tables::read).highestCeilingMillis()).hasValue(ceiling);

        registrar.register(at(now()));

        assertThat(store().transact(Tables::read))
                .extracting(Snapshot::lost, Snapshot::guard)
                .containsExactly(false, new Guard(LEASE, ceiling));
    }

    @Test
    void theHighestCeilingOfAnotherHistoryIsUnknown() throws StoreException {
        grant(oneWorker(), "a");
        truncate();
        failOver();

        assertThat(store().transact(Tables::read).highestCeilingMillis()).isEmpty();
    }

    @Test
    void theGuardCanBeSwitchedOff() throws StoreException {
        Registrar guarded = oneWorker();
        failOver();
        assertThat(acquire(guarded, "a", now())).isInstanceOf(Guarded.class);

        assertThat(grant(registered(settings(0, 0, 1, "failover-guard=false")), "b")
                        .confirmation()
                        .admission()
                        .notBeforeMillis())
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void rowsThatOnceExistedComeBackUnderTheGuard(boolean truncated) throws StoreException {
        Registrar registrar = oneWorker();
        long ceiling = grant(registrar, "a").confirmation().ceilingMillis();
        if (truncated) {
            truncate();
        } else {
            delete(0);
        }
        assertThat(registrar.renew(ofWorker0("a"), at(now()))).isInstanceOf(Renewal.Lost.class);

        Registrar newcomer = registered(settings(0, 1, 1));

        assertThat(store().rows()).hasSize(2);
        assertThat(store().transact(Tables::read).guard().notBeforeMillis()).isEqualTo(ceiling);
        assertThat(acquire(newcomer, "b", ceiling - LEASE)).isInstanceOf(Guarded.class);
    }

    @Test
    void aReturningGeneratorThatFindsNothingRaisesTheGuard() throws StoreException {
        Registrar registrar = open(settings(0, 0, 1));
        registrar.migrate();
        registrar.register(new LeaseRequest(now(), 0, agreedTime(), 1, 0));

        assertThat(acquire(registrar, "a", now())).isInstanceOf(Guarded.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 60, 100})
    void everyWorkerOfALargeRangeIsFound(int atOnce) throws StoreException {
        Registrar registrar = registered(settings(5, 104, atOnce));
        Set<Integer> taken = new HashSet<>();
        for (int i = 0; i < 100 / atOnce; i++) {
            taken.addAll(grant(registrar, "holder" + i).claim().rowKeys());
        }

        assertThat(taken).hasSize(100 / atOnce * atOnce).allMatch(key -> key >= 5 && key <= 104);
        assertThat(((Shortage) acquire(registrar, "last", now())).held()).isEqualTo(taken.size());
    }
}
