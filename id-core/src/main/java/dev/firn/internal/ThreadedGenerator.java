package dev.firn.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.firn.GeneratorStatus;
import dev.firn.IdGenerationException;
import dev.firn.IdLayout;
import dev.firn.LeasedIdGenerator;
import dev.firn.WorkerLease;
import dev.firn.internal.clock.CachedClock;
import dev.firn.internal.clock.HostTime;
import dev.firn.internal.connect.LeaseConnection;
import dev.firn.internal.lease.HolderNames;
import dev.firn.internal.lease.Host;
import dev.firn.internal.lease.LeaseRefusals;
import dev.firn.internal.lease.StoreRegistrar;
import dev.firn.internal.mint.FastPath;
import dev.firn.internal.mint.MintRefusals;
import dev.firn.internal.mint.Refusal;
import dev.firn.internal.settings.LeaseSettings;
import dev.firn.internal.store.LeaseRow;
import dev.firn.internal.store.LeaseStore;
import dev.firn.internal.store.StoreException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Drives an {@link Assembly}'s lease on a thread of its own, so that lease work never joins a caller's transaction. */
final class ThreadedGenerator implements LeasedIdGenerator, FirstLease {
    private static final long RELEASE_MILLIS = 4_000;
    private static final long CUT_OFF_MILLIS = 500;
    /** The least that the thread sleeps after a defect, so that it neither dies nor spins. */
    private static final long AFTER_DEFECT_NANOS = 1_000_000_000;

    private final LeaseStore store;
    private final LeaseConnection connection;
    private final Logger log = Generators.log();
    private final @Nullable CachedClock cachedClock;
    private final Assembly parts;
    private final FastPath fastPath;
    // Inheriting no thread locals keeps the starter's tenant or transaction out of lease work.
    private final Thread thread = new Thread(null, this::run, "firn-lease", 0, false);
    private final CompletableFuture<Optional<Refusal>> started = new CompletableFuture<>();

    private ThreadedGenerator(
            LeaseSettings settings,
            LeaseStore store,
            LeaseConnection connection,
            HostTime time,
            boolean cacheClock,
            HolderNames names) {
        this.store = store;
        this.connection = connection;
        cachedClock = cacheClock ? new CachedClock(time) : null;
        parts = Assembly.of(
                settings,
                new StoreRegistrar(store, settings, new Random()),
                new Host(
                        time,
                        cachedClock == null ? time.wallClock() : cachedClock,
                        names,
                        () -> ThreadLocalRandom.current().nextDouble(),
                        () -> LockSupport.unpark(thread),
                        connection::giveBackIfBorrowed,
                        log));
        fastPath = parts.fastPath();
        thread.setDaemon(true);
    }

    static LeasedIdGenerator start(
            LeaseSettings settings,
            LeaseStore store,
            LeaseConnection connection,
            HostTime time,
            boolean cacheClock,
            HolderNames names) {
        ThreadedGenerator generator = new ThreadedGenerator(settings, store, connection, time, cacheClock, names);
        generator.thread.start();
        Optional<Refusal> refusal = generator.awaitStart();
        if (refusal.isPresent()) {
            generator.close();
            throw refusal.get().toException();
        }
        return generator;
    }

    private Optional<Refusal> awaitStart() {
        try {
            return started.get();
        } catch (InterruptedException e) {
            close();
            Thread.currentThread().interrupt();
            return Optional.of(LeaseRefusals.interrupted());
        } catch (ExecutionException e) {
            close();
            throw new IdGenerationException(
                    "The start failed on " + e.getCause() + ".", "See the cause.", e.getCause());
        }
    }

    private void run() {
        try (store) {
            while (!parts.grants().isClosed()) {
                long sleepNanos = step();
                // An interrupt is no reason to let a lease lapse, and would turn the sleep into a spin.
                Thread.interrupted();
                if (!parts.grants().isClosed()) {
                    LockSupport.parkNanos(sleepNanos);
                }
            }
            connection.beginAttempt(RELEASE_MILLIS);
            parts.lease().release();
        }
    }

    private long step() {
        try {
            long sleepNanos = attemptIfDue();
            Refusal failure = parts.start().failure();
            if (failure != null) {
                parts.grants().close();
            }
            if (parts.start().isOver()) {
                started.complete(Optional.ofNullable(failure));
            }
            // Library code may have used up an unpark meant for this loop, so never sleep through a whole max-wait.
            return Math.min(sleepNanos, MILLISECONDS.toNanos(500));
        } catch (RuntimeException | Error e) {
            if (!started.completeExceptionally(e)) {
                log.log(Level.ERROR, "A lease step failed unexpectedly, and will be tried again.", e);
            }
            return AFTER_DEFECT_NANOS;
        }
    }

    private long attemptIfDue() {
        connection.beginAttempt(parts.start().patienceMillis());
        try {
            return parts.start().step();
        } finally {
            connection.endAttempt();
        }
    }

    @Override
    public long next() {
        return fastPath.next();
    }

    @Override
    public long[] nextBatch(int count) {
        return fastPath.nextBatch(count);
    }

    @Override
    public IdLayout layout() {
        return fastPath.layout();
    }

    @Override
    public GeneratorStatus status() {
        return parts.status(store.sqlMintingProblem());
    }

    @Override
    public List<WorkerLease> leases() {
        return read(store::rows).stream().map(this::describe).toList();
    }

    @Override
    public Optional<String> mintedBy(long id) {
        return read(() -> store.mintedBy(id));
    }

    @Override
    public Optional<Instant> firstLease() {
        return read(store::firstLeaseMillis).map(Instant::ofEpochMilli);
    }

    private interface Reading<T> {
        T run() throws StoreException;
    }

    private <T> T read(Reading<T> reading) {
        if (parts.grants().isClosed()) {
            throw MintRefusals.closed().toException();
        }
        try {
            return reading.run();
        } catch (StoreException e) {
            throw LeaseRefusals.of(e).toException();
        }
    }

    private WorkerLease describe(LeaseRow row) {
        IdLayout layout = layout();
        return new WorkerLease(
                row.rowKey() >>> layout.workerBits(),
                row.rowKey() & ((1 << layout.workerBits()) - 1),
                WorkerLease.State.valueOf(row.state().toUpperCase(Locale.ROOT)),
                row.holder(),
                row.holder() == null ? null : Instant.ofEpochMilli(row.expiresMillis()),
                Instant.ofEpochMilli(row.markMillis()));
    }

    @Override
    public void close() {
        parts.grants().close();
        if (cachedClock != null) {
            cachedClock.close();
        }
        LockSupport.unpark(thread);
        // Shutdown often runs on an interrupted thread, and the release is still worth its bounded wait.
        boolean interrupted = Thread.interrupted();
        try {
            thread.join(RELEASE_MILLIS);
            if (thread.isAlive()) {
                connection.cutOff();
                thread.join(CUT_OFF_MILLIS);
            }
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
