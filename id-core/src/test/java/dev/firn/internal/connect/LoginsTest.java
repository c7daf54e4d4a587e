package dev.firn.internal.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.internal.clock.Time;
import dev.firn.testdb.FaultProxy;
import dev.firn.testdb.TestDatabase;
import java.lang.reflect.Proxy;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Real threads and connections, on time that the test drives. */
class LoginsTest implements Time {
    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    private final Logins logins = new Logins(this, 5_000, 5_000);
    private final List<Thread> asked = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Boolean> answer = new CompletableFuture<>();
    private final AtomicLong nowNanos = new AtomicLong();
    private volatile boolean healed;

    @Override
    public long wallMillis() {
        return 0;
    }

    @Override
    public long monotonicNanos() {
        return nowNanos.get();
    }

    @Override
    public void pause(long nanos) {}

    @AfterEach
    void end() {
        logins.close();
        answer.complete(true);
    }

    /** Until it is healed, it hangs: in a way that an interrupt ends, as a pool's queue does, or not, as a socket does. */
    private Destination hanging(boolean interruptibly) {
        return Destination.borrowed((ConnectorDataSource) () -> {
            boolean hangs = !healed;
            asked.add(Thread.currentThread());
            try {
                if (hangs && interruptibly) {
                    new CountDownLatch(1).await();
                } else if (hangs) {
                    answer.join();
                }
            } catch (InterruptedException e) {
                throw new SQLException(e);
            }
            return database.dataSource().getConnection();
        });
    }

    private void askFor(int seconds, Destination destination) throws SQLException {
        for (int i = 0; i < seconds; i++) {
            assertThat(logins.await(destination, 0)).isNull();
            nowNanos.addAndGet(1_000_000_000);
        }
    }

    private void assertConnects(Destination destination) {
        Arrival arrival = await().until(
                        () -> {
                            nowNanos.addAndGet(2_000_000_000L);
                            return logins.await(destination, 0);
                        },
                        it -> it != null);
        arrival.loan().giveBack();
    }

    @Test
    void loginsThatNothingEndsStayFewAndTheirLateConnectionsAreGivenBack() throws SQLException {
        Destination silent = hanging(false);

        askFor(86_400, silent);
        await().until(() -> asked.size() >= 15);
        answer.complete(true);
        assertConnects(silent);

        await().until(() -> asked.stream().noneMatch(Thread::isAlive));
        assertThat(asked.size()).isBetween(15, 17);
        logins.close();
        await().until(() ->
                database.number("SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()") == 1);
    }

    @Test
    void loginsThatHangForGoodDoNotStopALaterOne() throws SQLException {
        Destination silent = hanging(false);
        askFor(76, silent);
        await().until(() -> asked.size() >= 5);

        healed = true;

        assertConnects(silent);
    }

    @Test
    void aLoginKeepsItsPlaceInTheQueueUntilItsLimitWhichThenDoubles() throws SQLException {
        Destination exhausted = hanging(true);
        askFor(5, exhausted);
        await().until(() -> asked.size() == 1);
        assertThat(asked.get(0).isAlive()).isTrue();

        askFor(10, exhausted);
        await().until(() -> asked.size() == 2 && !asked.get(0).isAlive());
        assertThat(asked.get(1).isAlive()).isTrue();

        askFor(1, exhausted);
        await().until(() -> asked.size() == 3 && !asked.get(1).isAlive());
        logins.close();
        await().until(() -> asked.stream().noneMatch(Thread::isAlive));
    }

    @Test
    void theNextLoginWaitsUntilTheDriverHasNotedTheSilentHost() throws SQLException {
        Destination twoHosts = Destination.borrowed((ConnectorDataSource) () -> {
            if (healed) {
                return database.dataSource().getConnection();
            }
            asked.add(Thread.currentThread());
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException e) {
                // The driver needs a moment to unwind, and only then remembers to avoid this host.
                new CompletableFuture<>()
                        .completeOnTimeout(true, 20, TimeUnit.MILLISECONDS)
                        .join();
                healed = true;
            }
            throw new SQLException("The first host is silent.");
        });
        askFor(5, twoHosts);
        await().until(() -> asked.size() == 1);

        Arrival arrival = await().until(() -> logins.await(twoHosts, 0), it -> it != null);

        arrival.loan().giveBack();
        assertThat(asked).as("logins that tried the silent host").hasSize(1);
    }

    @Test
    void aLoginThroughAWrappingDriverLosesItsSocketWhenItIsGivenUp() throws Exception {
        Driver wrapper = (Driver) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Driver.class},
                (proxy, connect, arguments) -> DriverManager.getConnection(
                        arguments[0].toString().replace("aws-wrapper:", ""), (Properties) arguments[1]));
        try (FaultProxy silent = new FaultProxy(database.address())) {
            silent.set(FaultProxy.Mode.SWALLOW);
            String url = database.via(silent.port()).url().replace("jdbc:", "jdbc:aws-wrapper:");
            askFor(1, Destination.borrowed(ConnectorDataSource.direct(wrapper, url, "any", "any", new Properties())));
            await().until(() -> silent.openConnections() > 0);

            logins.giveUp();

            await().atMost(Duration.ofSeconds(3)).until(() -> silent.openConnections() == 0);
        }
    }

    @Test
    void aSourceThatWasCancelledOnceIsAskedAgain() {
        Destination source = Destination.borrowed((ConnectorDataSource) () -> {
            if (!healed) {
                healed = true;
                throw new CancellationException("The token was not fetched.");
            }
            return database.dataSource().getConnection();
        });

        await().ignoreExceptions()
                .until(() -> logins.await(source, 0), it -> it != null)
                .loan()
                .giveBack();
    }

    @Test
    void aLoginGetsNearlyAMinuteInTheEnd() throws SQLException {
        Destination slow = hanging(true);

        askFor(5 + 10 + 20 + 40 + 59, slow);

        await().until(() ->
                asked.size() == 5 && asked.stream().filter(Thread::isAlive).count() == 1);
    }
}
