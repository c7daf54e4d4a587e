package dev.firn.spring.database;

import dev.firn.GeneratorStatus;
import dev.firn.IdGenerationException;
import dev.firn.IdLayout;
import dev.firn.LeasedIdGenerator;
import dev.firn.WorkerLease;
import dev.firn.internal.FirstLease;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;

/**
 * A leased generator that follows its application context.
 *
 * <p>It starts with its bean, so that other beans can save as they are created. When the context closes it outlasts the
 * lifecycle's stop, and is destroyed after the beans that depend on it. A stop without a close is a checkpoint or the
 * like: then it holds neither lease nor socket until it is started again.
 */
final class ContextGenerator
        implements LeasedIdGenerator,
                FirstLease,
                SmartLifecycle,
                DisposableBean,
                ApplicationListener<ContextClosedEvent> {
    private final Supplier<LeasedIdGenerator> starter;
    private final IdLayout layout;
    private final ApplicationContext context;
    private volatile @Nullable LeasedIdGenerator current;
    private volatile boolean running;
    private volatile boolean contextClosing;

    ContextGenerator(Supplier<LeasedIdGenerator> starter, IdLayout layout, ApplicationContext context) {
        this.starter = starter;
        this.layout = layout;
        this.context = context;
    }

    @Override
    public synchronized void start() {
        if (running) {
            return;
        }
        LeasedIdGenerator stopped = current;
        LeasedIdGenerator started = starter.get();
        if (stopped != null) {
            awaitNextTick();
        }
        current = started;
        running = true;
    }

    /** The new worker may be lower than the old one, and this bean's IDs must still increase. */
    private void awaitNextTick() {
        long endNanos = System.nanoTime() + layout.tick().toNanos();
        for (long leftNanos; (leftNanos = endNanos - System.nanoTime()) > 0; ) {
            LockSupport.parkNanos(leftNanos);
        }
    }

    @Override
    public void stop() {
        if (!contextClosing) {
            close();
        }
    }

    @Override
    public synchronized void close() {
        running = false;
        LeasedIdGenerator started = current;
        if (started != null) {
            started.close();
        }
    }

    @Override
    public void destroy() {
        close();
    }

    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        if (event.getApplicationContext().equals(context)) {
            contextClosing = true;
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** First to start, last to stop. */
    @Override
    public int getPhase() {
        return Integer.MIN_VALUE;
    }

    /** Overrides a method of Spring 7: a cached test context keeps its lease while it is paused. */
    public boolean isPauseable() {
        return false;
    }

    @Override
    public long next() {
        return started().next();
    }

    @Override
    public long[] nextBatch(int count) {
        return started().nextBatch(count);
    }

    @Override
    public IdLayout layout() {
        return layout;
    }

    @Override
    public GeneratorStatus status() {
        return started().status();
    }

    @Override
    public List<WorkerLease> leases() {
        return started().leases();
    }

    @Override
    public Optional<String> mintedBy(long id) {
        return started().mintedBy(id);
    }

    @Override
    public Optional<Instant> firstLease() {
        return ((FirstLease) started()).firstLease();
    }

    private LeasedIdGenerator started() {
        LeasedIdGenerator started = current;
        if (started == null) {
            throw new IdGenerationException(
                    "With spring.context.checkpoint or spring.context.exit set to onRefresh, no lease is taken while beans are created.",
                    "Ask for IDs once the context has started.",
                    null);
        }
        return started;
    }
}
