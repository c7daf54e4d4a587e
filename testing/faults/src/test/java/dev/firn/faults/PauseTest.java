package dev.firn.faults;

import static dev.firn.faults.Patience.patiently;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Firn;
import dev.firn.IdGenerationException;
import dev.firn.LeasedIdGenerator;
import dev.firn.internal.connect.ConnectorDataSource;
import dev.firn.testdb.ChildProcess;
import dev.firn.testdb.Signals;
import dev.firn.testdb.TestDatabase;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A process is stopped for four leases in the middle of a renewal, while the database is healthy. */
@Tag("long")
class PauseTest {
    /** Each line of input is part of a statement, before which it stops itself. It then makes a call, and tells the result. */
    public static final class Sleeper {
        public static void main(String[] arguments) {
            AtomicReference<String> stopAt = new AtomicReference<>();
            List<Long> begins = new ArrayList<>();
            Semaphore woken = new Semaphore(0);
            TestDatabase database = new TestDatabase(arguments[0], arguments[1], arguments[2]);
            ConnectorDataSource source =
                    () -> Rewriting.of(database.dataSource().getConnection(), sql -> {
                        if (sql.contains("BEGIN")) {
                            begins.add(0, System.nanoTime());
                        }
                        String wanted = stopAt.get();
                        if (wanted != null
                                && wereOnTime(begins)
                                && sql.contains(wanted)
                                && stopAt.compareAndSet(wanted, null)) {
                            stopSelf();
                            woken.release();
                        }
                        return sql;
                    });
            try (LeasedIdGenerator ids =
                    Firn.builder(source).leaseDuration(Duration.ofSeconds(1)).start()) {
                new BufferedReader(new InputStreamReader(System.in, UTF_8))
                        .lines()
                        .forEach(line -> {
                            stopAt.set(line);
                            woken.acquireUninterruptibly();
                            try {
                                ids.next();
                                System.out.println("After " + line + ": served");
                            } catch (IdGenerationException e) {
                                System.out.println("After " + line + ": " + e.getMessage());
                            }
                        });
            }
        }

        /** On a busy machine the renewal before may have been slow too, and two in a row are held against the database. */
        private static boolean wereOnTime(List<Long> begins) {
            return begins.size() > 2 && begins.get(0) - begins.get(2) < 770_000_000;
        }

        private static void stopSelf() {
            System.out.println("Stopping");
            try {
                Signals.send("STOP", ProcessHandle.current().pid());
            } catch (IOException | InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    @Test
    void theFirstCallAfterWakingIsServed() throws Exception {
        try (TestDatabase database = TestDatabase.create();
                ChildProcess process = ChildProcess.java(
                        System.getProperty("java.class.path"),
                        List.of(
                                "-XX:TieredStopAtLevel=1",
                                Sleeper.class.getName(),
                                database.url(),
                                database.user(),
                                database.password()))) {
            for (String statement : List.of("BEGIN", "SET holder = E'", "COMMIT")) {
                int stops = process.output().split("Stopping", -1).length;
                process.tell(statement);
                patiently().until(() -> process.output().split("Stopping", -1).length > stops);
                Thread.sleep(4_000);
                process.signal("CONT");

                patiently().until(() -> process.output().contains("After " + statement));
                assertThat(process.output()).contains("After " + statement + ": served");
            }
        }
    }
}
