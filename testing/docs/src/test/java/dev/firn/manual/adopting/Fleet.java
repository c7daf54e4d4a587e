package dev.firn.manual.adopting;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.firn.testdb.TestDatabase;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.IntStream;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;

/** Instances of the order system, and clients that send each request to any of them, without a pause. */
public final class Fleet implements AutoCloseable {
    private record Instance(Release release, HikariDataSource pool, SessionFactory factory) {
        void stop() {
            factory.close();
            pool.close();
        }
    }

    private final TestDatabase database;
    private final List<Instance> instances = new CopyOnWriteArrayList<>();
    private final ReadWriteLock draining = new ReentrantReadWriteLock(true);
    private final Queue<RuntimeException> failures = new ConcurrentLinkedQueue<>();
    private final AtomicLong paid = new AtomicLong();
    private final List<Thread> clients = IntStream.range(0, 3)
            .mapToObj(seed -> new Thread(() -> sendRequests(new Random(seed))))
            .toList();
    private volatile boolean running = true;

    public Fleet(TestDatabase database, Release first) {
        this.database = database;
        instances.add(start(first, false, true));
        clients.forEach(Thread::start);
    }

    private Instance start(Release release, boolean withFirn, boolean prepares) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(database.url());
        pool.setUsername(database.user());
        pool.setPassword(database.password());
        pool.setMaximumPoolSize(5);
        pool.addDataSourceProperty("prepareThreshold", prepares ? "5" : "0");
        Configuration configuration = new Configuration()
                .setProperty("hibernate.hbm2ddl.auto", "validate")
                .setProperty("firn.enabled", "" + withFirn)
                .setProperty("firn.sql-minting", "true");
        configuration.getProperties().put("hibernate.connection.datasource", pool);
        release.entities().forEach(configuration::addAnnotatedClass);
        try {
            return new Instance(release, pool, configuration.buildSessionFactory());
        } catch (RuntimeException e) {
            pool.close();
            throw e;
        }
    }

    /** Runs the new instance beside the old one for a while, and then stops the old one. */
    public void rollTo(Release release, boolean withFirn, boolean prepares) {
        instances.add(start(release, withFirn, prepares));
        serve();
        draining.writeLock().lock();
        try {
            instances.remove(0).stop();
        } finally {
            draining.writeLock().unlock();
        }
        serve();
    }

    /** Waits for more orders, and fails if any request has. */
    public void serve() {
        long goal = paid.get() + 30;
        await().atMost(ofMinutes(2)).until(() -> paid.get() >= goal || !failures.isEmpty());
        assertThat(failures.peek()).as("a request's failure").doesNotThrowAnyException();
    }

    private void sendRequests(Random random) {
        while (running) {
            draining.readLock().lock();
            try {
                Instance creating = any(random);
                long order = creating.factory.fromTransaction(creating.release::create);
                Instance listing = any(random);
                listing.factory.inTransaction(listing.release::list);
                Instance paying = any(random);
                paying.factory.inTransaction(session -> paying.release.pay(session, order));
                paid.incrementAndGet();
            } catch (RuntimeException e) {
                failures.add(e);
                return;
            } finally {
                draining.readLock().unlock();
            }
        }
    }

    private Instance any(Random random) {
        return instances.get(random.nextInt(instances.size()));
    }

    /** Returns how many orders the clients have paid. */
    public long stopClients() {
        running = false;
        await().atMost(ofMinutes(1)).until(() -> clients.stream().noneMatch(Thread::isAlive));
        return paid.get();
    }

    @Override
    public void close() {
        stopClients();
        instances.forEach(Instance::stop);
    }
}
