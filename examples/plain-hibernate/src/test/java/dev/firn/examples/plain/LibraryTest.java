package dev.firn.examples.plain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.testdb.TestDatabase;
import org.junit.jupiter.api.Test;

class LibraryTest {
    @Test
    void booksGetKeysFromTheConfiguredRangeAndTheLeaseEndsWithTheFactory() {
        try (TestDatabase database = TestDatabase.create()) {
            Library.saveBooks(Library.connectionTo(database));

            assertThat(database.rows(
                            "SELECT title FROM book WHERE firn_ids.id_worker(id) BETWEEN 100 AND 199 ORDER BY id"))
                    .containsExactly("Snow", "Firn", "Ice");
            assertThat(database.heldWorkers()).isZero();
        }
    }
}
