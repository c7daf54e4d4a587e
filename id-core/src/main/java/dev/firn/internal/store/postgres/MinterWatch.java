package dev.firn.internal.store.postgres;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.firn.internal.store.StoreException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Looks now and then, on a thread of its own, whether each database that should mint in SQL still can. It only reports, because
 * the cure needs DDL, which a running generator does not issue.
 */
final class MinterWatch implements AutoCloseable {
    /** A way to a database, and what it minted as when it last could. */
    record Watched(Supplier<Transactions> opener, Minter minter) {}

    private static final String CURE = " Restart one process that has firn.sql-minting=true.";

    private final List<Watched> watched;
    private final MinterSetup setup;
    private final Logger log;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(null, task, "firn-sql-watch", 0, false);
        thread.setDaemon(true);
        return thread;
    });
    private volatile @Nullable Transactions inUse;
    private volatile @Nullable String problem;

    MinterWatch(List<Watched> watched, MinterSetup setup, Logger log) {
        this.watched = new CopyOnWriteArrayList<>(watched);
        this.setup = setup;
        this.log = log;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Closing the timer cancels it.
    void start(long periodMillis) {
        if (!watched.isEmpty()) {
            timer.scheduleWithFixedDelay(this::look, periodMillis, periodMillis, MILLISECONDS);
        }
    }

    List<Minter> minters() {
        return watched.stream().map(Watched::minter).toList();
    }

    Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    private void look() {
        String found = null;
        for (int i = 0; i < watched.size() && !timer.isShutdown(); i++) {
            String trouble = lookAt(i);
            found = found == null ? trouble : found;
        }
        if (timer.isShutdown()) {
            return;
        }
        if (found != null && !found.equals(problem)) {
            log.log(Level.WARNING, found);
        } else if (found == null && problem != null) {
            log.log(Level.INFO, "SQL minting works again.");
        }
        problem = found;
    }

    private @Nullable String lookAt(int index) {
        Watched known = watched.get(index);
        String subject = "The database that minted as " + known.minter().name();
        Minter minter;
        try (Transactions database = known.opener().get()) {
            inUse = database;
            minter = setup.read(database);
        } catch (StoreException e) {
            return e.kind() == StoreException.Kind.NO_SCHEMA
                    ? subject + " has lost Firn's schema, so next_id() fails there." + CURE
                    : subject + " cannot be checked. " + e.problem();
        }
        if (minter.worker() == null) {
            return subject + " has SQL minting switched off, as after a restore, so next_id() fails there." + CURE;
        }
        if (minter.inherited() && minter.leasesElsewhere()) {
            return subject + " has been restored or replaced by a copy, so next_id() fails there." + CURE;
        }
        watched.set(index, new Watched(known.opener(), minter));
        return null;
    }

    @Override
    public void close() {
        timer.shutdownNow();
        Transactions database = inUse;
        if (database != null) {
            database.close();
        }
    }
}
