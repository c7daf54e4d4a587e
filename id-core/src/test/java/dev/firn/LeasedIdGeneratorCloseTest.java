package dev.firn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.testdb.TestDatabase;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Alone, because it looks at all threads. */
@Isolated
class LeasedIdGeneratorCloseTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    @Test
    void aClosedGeneratorRefusesAndLeavesNoThread() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        LeasedIdGenerator ids =
                Firn.builder(database.dataSource()).cachedClock(true).start();
        long first = ids.next();
        await().until(() -> ids.layout()
                .decode(ids.next())
                .timestamp()
                .isAfter(ids.layout().decode(first).timestamp()));
        long last = ids.next();

        ids.close();
        ids.close();

        assertThatThrownBy(ids::next).isInstanceOf(GeneratorClosedException.class);
        assertThat(database.number("SELECT max(last_seen_ms) FROM firn_ids.worker_leases"))
                .isEqualTo(ids.layout().decode(last).timestamp().toEpochMilli());
        await().until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(
                        thread -> !before.contains(thread) && thread.getName().startsWith("firn-")));
    }
}
