package dev.firn.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.firn.store.Acquisition.Granted;
import dev.firn.store.Acquisition.Guarded;
import dev.firn.store.Acquisition.Shortage;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every store does. The simulation means something only because its store passes this too. */
public abstract class LeaseStoreContract {
    private static final StoredLayout LAYOUT = new StoredLayout(0, 1, 41, 0, 10, 12);
    private static final long LEASE = 30_000;
    private static final long QUARANTINE = 60_000;
    private static final List<Integer> WORKER_0 = List.of(0);

    protected abstract LeaseStore open(Terms terms);

    protected abstract long now();

    /** Brings every expiry and the guard's end nearer, as if that much time had passed on the database's clock alone. */
    protected abstract void age(long millis);

    /** Changes the stamp of the database's history, and keeps the rows. */
    protected abstract void failOver();

    protected abstract void truncate();

    protected abstract void delete(int rowKey);

    private static Terms terms(int first, int last, int workers) {
        return new Terms(LAYOUT, first, last, workers, LEASE, QUARANTINE, 2000, true);
    }

    private LeaseStore registered(Terms terms) throws StoreException {
        LeaseStore store = open(terms);
        store.register(false);
        return store;
    }

    private LeaseStore oneWorker() throws StoreException {
        return registered(terms(0, 0, 1));
    }

    private static Reservation at(long localMillis) {
        return new Reservation(localMillis, 0, LEASE);
    }

    private static Acquisition acquire(LeaseStore store, String holder, long localMillis) throws StoreException {
        return store.acquire(holder, at(localMillis), found -> {});
    }

    private Granted grant(LeaseStore store, String holder) throws StoreException {
        return (Granted) acquire(store, holder, now());
    }

    private static long mark(LeaseStore store) throws StoreException {
        return store.rows().get(0).markMillis();
    }

    @Test
    void registeringAddsTheMissingRowsOfARangeAndKeepsTheRest() throws StoreException {
        grant(registered(terms(2, 2, 1)), "it's a\\b {holder} $1");

        assertThat(registered(terms(1, 3, 1)).rows())
                .extracting(LeaseRow::rowKey, LeaseRow::state, LeaseRow::holder)
                .containsExactly(
                        tuple(1, "free", null), tuple(2, "held", "it's a\\b {holder} $1"), tuple(3, "free", null));
    }

    @Test
    void anotherLayoutCanNeitherRegisterNorAcquireNorRenew() throws StoreException {
        grant(oneWorker(), "a");
        LeaseStore other =
                open(new Terms(new StoredLayout(1, 1, 41, 0, 10, 12), 0, 1, 1, LEASE, QUARANTINE, 2000, true));

        assertThatThrownBy(() -> other.register(false)).hasMessageContainingAll("00:00:00Z", "00:00:00.001Z");
        assertThatThrownBy(() -> acquire(other, "b", now())).hasMessageContaining("records the layout");
        assertThat(other.renew("a", WORKER_0, 0, at(now()))).isEmpty();
        assertThat(other.rows()).hasSize(1);
    }

    @Test
    void acquiringWritesTheCeilingAheadAndReturnsTheMarkFound() throws StoreException {
        LeaseStore store = oneWorker();
        long local = now();
        List<Mark> announced = new ArrayList<>();
        Granted first = (Granted) store.acquire("a", at(local), announced::addAll);
        assertThat(first.found()).containsExactly(new Mark(0, 0)).isEqualTo(announced);
        assertThat(mark(store))
                .isEqualTo(local + LEASE)
                .isEqualTo(first.confirmation().ceilingMillis());

        store.release("a", List.of(new Mark(0, local + 5)));

        assertThat(grant(store, "b").found()).containsExactly(new Mark(0, local + 5));
    }

    @Test
    void neitherClockAloneMovesTheCeiling() throws StoreException {
        LeaseStore store = oneWorker();
        long before = now();
        acquire(store, "a", before + 3_600_000);
        assertThat(mark(store)).isBetween(before + 2000 + LEASE, now() + 2000 + LEASE);

        store.renew("a", WORKER_0, 0, new Reservation(before + 3_600_000, before + 3_599_000, LEASE));
        assertThat(mark(store)).isEqualTo(before + 3_599_000 + LEASE);
    }

    @Test
    void aRenewalNeverLowersTheMark() throws StoreException {
        LeaseStore store = oneWorker();
        long ceiling = grant(store, "a").confirmation().ceilingMillis();

        assertThat(store.renew("a", WORKER_0, 0, at(now() - 20_000))).isPresent();
        assertThat(mark(store)).isEqualTo(ceiling);
    }

    @Test
    void aWorkerIsItsHoldersUntilTheQuarantineEnds() throws StoreException {
        LeaseStore store = oneWorker();
        grant(store, "a");
        assertThat((Shortage) acquire(store, "b", now() + LEASE))
                .extracting(Shortage::held, Shortage::quarantined)
                .containsExactly(1, 0);

        age(LEASE + QUARANTINE - 10_000);
        Shortage shortage = (Shortage) acquire(store, "b", now() + LEASE);
        assertThat(shortage)
                .extracting(Shortage::held, Shortage::quarantined, Shortage::free)
                .containsExactly(0, 1, 0);
        assertThat(shortage.nextFreeInMillis()).isBetween(5000L, 10_000L);
        assertThat(store.rows().get(0).state()).isEqualTo("quarantined");
        assertThat(store.renew("a", WORKER_0, 0, at(now()))).isPresent();

        age(LEASE + QUARANTINE + 1);
        assertThat(store.rows().get(0).state()).isEqualTo("free");
        assertThat(store.renew("a", WORKER_0, 0, at(now()))).isEmpty();
        assertThat(acquire(store, "b", now() + LEASE)).isInstanceOf(Granted.class);
    }

    @Test
    void aWorkerMarkedAheadOfTheClockIsNotTakenAndOneMarkedBehindIsPreferred() throws StoreException {
        long local = now();
        LeaseStore all = registered(terms(0, 9, 10));
        grant(all, "a");
        all.release(
                "a",
                IntStream.range(0, 10)
                        .mapToObj(key -> new Mark(key, local + (key == 0 ? 2000 : key == 4 ? -1 : 1999)))
                        .toList());

        assertThat(acquire(oneWorker(), "b", local)).isEqualTo(new Shortage(0, 0, 1, 1, 0));
        LeaseStore any = registered(terms(0, 9, 1));
        assertThat(((Granted) acquire(any, "b", local)).found()).containsExactly(new Mark(4, local - 1));
        assertThat(acquire(any, "c", local)).isInstanceOf(Granted.class);
    }

    @Test
    void aFormerHoldersLateWritesLeaveTheRowAlone() throws StoreException {
        LeaseStore store = oneWorker();
        grant(store, "a");
        age(LEASE + QUARANTINE + 1);
        acquire(store, "b", now() + LEASE);
        List<LeaseRow> before = store.rows();

        assertThat(store.renew("a", WORKER_0, 0, at(now()))).isEmpty();
        store.release("a", List.of(new Mark(0, 1)));

        assertThat(store.rows()).isEqualTo(before);
    }

    @Test
    void severalWorkersAreTakenAllOrNoneAndLostTogether() throws StoreException {
        LeaseStore store = registered(terms(0, 4, 3));
        Granted granted = grant(store, "a");
        List<Integer> keys = granted.found().stream().map(Mark::rowKey).toList();
        assertThat(keys).hasSize(3).isSorted();
        assertThat(granted.confirmation().freeWorkers()).isEqualTo(2);
        assertThat((Shortage) acquire(store, "b", now()))
                .extracting(Shortage::held, Shortage::free)
                .containsExactly(3, 2);

        delete(keys.get(1));
        assertThat(store.renew("a", keys, 0, at(now()))).isEmpty();
    }

    @Test
    void afterAFailoverNewLeasesWaitForTheLongestLeaseAndSurvivorsDoNot() throws StoreException {
        registered(new Terms(LAYOUT, 0, 1, 1, 180_000, QUARANTINE, 2000, true));
        LeaseStore survivor = oneWorker();
        grant(survivor, "a");
        LeaseStore newcomer = registered(terms(1, 1, 1));
        failOver();
        long before = now();

        long notBefore = ((Guarded) acquire(newcomer, "b", before)).notBeforeMillis();

        assertThat(notBefore).isBetween(before + 184_000, now() + 184_000);
        assertThat(survivor.renew("a", WORKER_0, 0, at(now())).orElseThrow().history())
                .isNotZero();
        assertThat(acquire(newcomer, "b", notBefore + 1))
                .as("by the host's clock alone")
                .isInstanceOf(Guarded.class);
        age(184_001);
        assertThat(acquire(newcomer, "b", before - 2001))
                .as("by the database's clock alone")
                .isInstanceOf(Guarded.class);
        assertThat(grant(newcomer, "b").notBeforeMillis()).isBetween(before - 1, now());
    }

    /** The forgotten part may hold a TRUNCATE, after which no quarantine kept the worker for its holder. */
    @ParameterizedTest
    @CsvSource({"60000, 30001", "0, 26001"})
    void aSurvivorThatMayHaveBeenReplacedInTheForgottenHistoryIsLost(long quarantine, long silence)
            throws StoreException {
        LeaseStore store = registered(new Terms(LAYOUT, 0, 0, 1, LEASE, quarantine, 2000, true));
        grant(store, "a");
        age(silence);
        failOver();

        assertThat(store.renew("a", WORKER_0, 0, at(now()))).isEmpty();
    }

    @Test
    void theGuardCanBeSwitchedOff() throws StoreException {
        LeaseStore guarded = oneWorker();
        failOver();
        assertThat(acquire(guarded, "a", now())).isInstanceOf(Guarded.class);

        assertThat(grant(registered(new Terms(LAYOUT, 0, 0, 1, LEASE, QUARANTINE, 2000, false)), "b")
                        .notBeforeMillis())
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void rowsThatOnceExistedComeBackUnderTheGuard(boolean truncated) throws StoreException {
        LeaseStore store = oneWorker();
        grant(store, "a");
        if (truncated) {
            truncate();
        } else {
            delete(0);
        }
        assertThat(store.renew("a", WORKER_0, 0, at(now()))).isEmpty();

        LeaseStore newcomer = registered(terms(0, 1, 1));

        assertThat(newcomer.rows()).hasSize(2);
        assertThat(acquire(newcomer, "b", now())).isInstanceOf(Guarded.class);
    }

    @Test
    void aReturningGeneratorThatFindsNothingRaisesTheGuard() throws StoreException {
        LeaseStore store = open(terms(0, 0, 1));
        store.register(true);

        assertThat(acquire(store, "a", now())).isInstanceOf(Guarded.class);
    }
}
