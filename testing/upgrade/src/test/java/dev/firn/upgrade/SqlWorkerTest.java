package dev.firn.upgrade;

import static dev.firn.upgrade.Version.RELEASED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Firn;
import dev.firn.testdb.TestDatabase;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The release runs on today's schema, with only the rights of its own manual. */
class SqlWorkerTest {
    private static final String[] TWO_WORKERS = {"firn.worker-range=0-1", "firn.lease-duration=1s", "firn.quarantine=0s"
    };

    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    @Test
    void theReleasesLeasesAreRecorded() throws IOException {
        Firn.builder(database.dataSource()).start().close();
        TestDatabase role = Schemas.withLeastRights(database);
        long id;
        String holder;
        try (Node node = RELEASED.start(Entry.CORE, role)) {
            id = node.next();
            holder = node.holders().iterator().next();
        }

        assertThat(role.text("SELECT firn_ids.minted_by(" + id + ")")).isEqualTo(holder);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT",
                "TRUNCATE firn_ids.layout, firn_ids.worker_leases",
                "DELETE FROM firn_ids.worker_leases",
                "UPDATE firn_ids.worker_leases SET holder = NULL, expires_at = NULL"
            })
    void theReleaseNeverTakesTheDatabasesWorkerAfter(String statement) throws IOException {
        RELEASED.start(Entry.CORE, database, TWO_WORKERS).close();
        TestDatabase role = Schemas.withLeastRights(database);
        Firn.builder(database.dataSource())
                .workerRange(0, 1)
                .leaseDuration(Duration.ofSeconds(1))
                .sqlMinting(true)
                .start()
                .close();

        database.execute(statement);

        try (Node first = RELEASED.start(Entry.CORE, role, TWO_WORKERS)) {
            assertThat(role.rows(
                            "SELECT firn_ids.id_worker(" + first.next() + ") + firn_ids.id_worker(firn_ids.next_id())"))
                    .containsExactly("1");
            assertThat(first.holders()).hasSize(2).anyMatch(holder -> holder.startsWith("SQL in "));
            assertThatThrownBy(
                            () -> RELEASED.start(Entry.CORE, role, TWO_WORKERS).close())
                    .hasStackTraceContaining("NoFreeWorkerException");
        }
    }
}
