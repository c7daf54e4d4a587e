package dev.firn.slices;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.testdb.ChildProcess;
import dev.firn.testdb.Ports;
import dev.firn.testdb.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The run with which an image is built for class data sharing. */
@Tag("long")
class TrainingRunTest {
    @Test
    void exitsCleanlyWithNoDatabaseAndTakesNoLeaseWithOne() throws Exception {
        try (TestDatabase database = TestDatabase.create()) {
            for (TestDatabase reached : List.of(database.via(Ports.free()), database)) {
                try (ChildProcess run = ChildProcess.java(
                        System.getProperty("java.class.path"),
                        List.of(
                                "-XX:TieredStopAtLevel=1",
                                "-Dspring.context.exit=onRefresh",
                                Application.class.getName(),
                                "--spring.jooq.sql-dialect=postgres",
                                "--spring.data.jdbc.repositories.enabled=false",
                                "--spring.datasource.url=" + reached.url(),
                                "--spring.datasource.username=" + reached.user(),
                                "--spring.datasource.password=" + reached.password()))) {
                    assertThat(run.awaitExit()).as(run.output()).isZero();
                }
            }
            assertThat(database.text("SELECT to_regnamespace('firn_ids')")).isEqualTo("null");
        }
    }
}
