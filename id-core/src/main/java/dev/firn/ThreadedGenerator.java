package dev.firn;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.firn.store.LeaseRow;
import dev.firn.store.LeaseStore;
import dev.firn.store.StoreException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Drives a {@link Node}'s lease on a thread of its own, so that lease work never joins a caller's transaction. */
final class ThreadedGenerator implements LeasedIdGenerator {
    private static final long CLOSE_WAIT_MILLIS = 5_000;
    /** The least that the thread sleeps after a defect, so that it neither dies nor spins. */
    private static final long AFTER_DEFECT_NANOS = 1_000_000_000;

    private final LeaseSettings settings;
    private final LeaseStore store;
    private final Time time;
    private final Logger log = System.getLogger(Firn.LOGGER);
    private final @Nullable CachedClock cachedClock;
    private final Node node;
    private final Minter minter;
    // Inheriting no thread locals keeps the starter's tenant or transaction out of lease work.
    private final Thread thread = new Thread(null, this::run, "firn-lease", 0, false);
    private final CompletableFuture<Optional<Refusal>> started = new CompletableFuture<>();

    private ThreadedGenerator(LeaseSettings settings, LeaseStore store, HostTime time, boolean cacheClock) {
        this.settings = settings;
        this.store = store;
        this.time = time;
        cachedClock = cacheClock ? new CachedClock(time) : null;
        node = Node.assemble(
                settings,
                store,
                new Host(
                        time,
                        cachedClock == null ? time.wallClock() : cachedClock,
                        new Holders(),
                        () -> ThreadLocalRandom.current().nextDouble(),
                        () -> LockSupport.unpark(thread),
                        log));
        minter = node.minter();
        thread.setDaemon(true);
    }

    static LeasedIdGenerator start(LeaseSettings settings, LeaseStore store, HostTime time, boolean cacheClock) {
        ThreadedGenerator generator = new ThreadedGenerator(settings, store, time, cacheClock);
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
            return Optional.of(Refusals.interrupted());
        } catch (ExecutionException e) {
            close();
            throw new IdGenerationException(
                    "The start failed on " + e.getCause() + ".", "See the cause.", e.getCause());
        }
    }

    private void run() {
        try (store) {
            Startup startup = new Startup(settings, time.monotonicNanos());
            while (!node.grants().isClosed()) {
                long sleepNanos = step(startup);
                // An interrupt is no reason to let a lease lapse, and would turn the sleep into a spin.
                Thread.interrupted();
                if (!node.grants().isClosed()) {
                    LockSupport.parkNanos(sleepNanos);
                }
            }
            node.lease().release();
        }
    }

    private long step(Startup startup) {
        try {
            long sleepNanos = node.lease().step();
            if (!started.isDone()) {
                Refusal trouble = node.lease().trouble();
                if (node.lease().isHeld()) {
                    started.complete(Optional.empty());
                } else if (trouble != null
                        && startup.givesUp(trouble, node.lease().answeredAttempts(), time.monotonicNanos())) {
                    node.grants().close();
                    started.complete(Optional.of(trouble));
                }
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

    @Override
    public long next() {
        return minter.next();
    }

    @Override
    public long[] nextBatch(int count) {
        return minter.nextBatch(count);
    }

    @Override
    public IdLayout layout() {
        return minter.layout();
    }

    @Override
    public GeneratorStatus status() {
        return node.status();
    }

    @Override
    public List<WorkerLease> leases() {
        if (node.grants().isClosed()) {
            throw Refusals.closed().toException();
        }
        try {
            return store.rows().stream().map(this::describe).toList();
        } catch (StoreException e) {
            throw Refusals.of(e).toException();
        }
    }

    private WorkerLease describe(LeaseRow row) {
        IdLayout layout = layout();
        return new WorkerLease(
                row.rowKey() >>> layout.workerBits(),
                row.rowKey() & layout.lastWorker(),
                WorkerLease.State.valueOf(row.state().toUpperCase(Locale.ROOT)),
                row.holder(),
                row.holder() == null ? null : Instant.ofEpochMilli(row.expiresMillis()),
                Instant.ofEpochMilli(row.markMillis()));
    }

    @Override
    public void close() {
        node.grants().close();
        if (cachedClock != null) {
            cachedClock.close();
        }
        LockSupport.unpark(thread);
        // Shutdown often runs on an interrupted thread, and the release is still worth its bounded wait.
        boolean interrupted = Thread.interrupted();
        try {
            thread.join(CLOSE_WAIT_MILLIS);
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
