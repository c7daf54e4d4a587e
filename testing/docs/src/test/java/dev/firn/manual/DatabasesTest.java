package dev.firn.manual;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.firn.Firn;
import dev.firn.IdLayout;
import dev.firn.LeasedIdGenerator;
import dev.firn.testdb.TestDatabase;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Follows the recipes of {@code databases.md}, whole and with each step left out. */
@Tag("long")
class DatabasesTest {
    private static final List<String> MERGE =
            List.of("merge-stop", "merge-load", "merge-wait", "merge-renumber", "merge-insert");

    @AutoClose
    private final TestDatabase one = TestDatabase.create();

    @AutoClose
    private final TestDatabase other = TestDatabase.create();

    private final List<LeasedIdGenerator> onOne = new ArrayList<>();
    private final List<LeasedIdGenerator> onOther = new ArrayList<>();
    private Operator operator;

    @BeforeEach
    void runTheOriginal(@TempDir Path folder) {
        operator = new Operator("databases.md", folder, one, other);
        open(one, onOne);
    }

    @AfterEach
    void stop() {
        onOne.forEach(LeasedIdGenerator::close);
        onOther.forEach(LeasedIdGenerator::close);
    }

    private static void open(TestDatabase database, List<LeasedIdGenerator> fleet) {
        for (int i = 0; i < 8; i++) {
            fleet.add(Firn.builder(database.dataSource())
                    .sqlMinting(true)
                    .renewalPeriod(ofMillis(500))
                    .start());
        }
        database.execute(
                "CREATE TABLE IF NOT EXISTS orders (id bigint PRIMARY KEY DEFAULT firn_ids.next_id(), body text)");
        write(database, fleet);
    }

    private static void write(TestDatabase database, List<LeasedIdGenerator> fleet) {
        fleet.forEach(ids -> database.execute("INSERT INTO orders VALUES (" + ids.next() + ", current_database())"));
        database.execute("INSERT INTO orders (body) SELECT current_database() FROM generate_series(1, 100)");
    }

    private static void awaitWorkers(List<LeasedIdGenerator> fleet, int first, int last) {
        await().atMost(ofSeconds(60))
                .untilAsserted(() -> assertThat(fleet)
                        .allSatisfy(ids -> assertThat(
                                        ids.layout().decode(ids.next()).workerId())
                                .isBetween(first, last)));
    }

    private List<String> newWorkersOutside(TestDatabase database, int first, int last) {
        return database.rows("SELECT id FROM orders WHERE id > " + operator.copied
                + " AND firn_ids.id_worker(id) NOT BETWEEN " + first + " AND " + last);
    }

    private void copy() throws Exception {
        operator.run("copy");
        operator.copied = other.number("SELECT max(id) FROM orders");
    }

    @ParameterizedTest
    @CsvSource({"split, 511", "staging, 991"})
    void aCopyGetsOtherWorkersAndTheCheckWouldSeeACommonKey(String recipe, int last) throws Exception {
        operator.run(recipe + "-original");
        awaitWorkers(onOne, 0, last);
        copy();
        operator.run(recipe + "-copy");
        open(other, onOther);
        write(one, onOne);

        operator.run("check");

        assertThat(newWorkersOutside(one, 0, last)).isEmpty();
        assertThat(newWorkersOutside(other, last + 1, 1023)).isEmpty();
        one.execute("INSERT INTO orders VALUES (" + other.number("SELECT max(id) FROM orders") + ")");
        assertThatThrownBy(() -> operator.run("check")).hasMessageContaining("duplicate key");
    }

    @ParameterizedTest
    @ValueSource(strings = {"split-original", "split-copy", "staging-original", "staging-copy"})
    void theCheckFailsWithOnlyThisStep(String step) throws Exception {
        if (step.endsWith("original")) {
            operator.run(step);
        }
        copy();
        if (step.endsWith("copy")) {
            operator.run(step);
        }

        assertThatThrownBy(() -> operator.run("check")).hasMessageContaining("limits_workers_excl");
    }

    @ParameterizedTest
    @ValueSource(strings = {"split-original", "staging-original"})
    void aDatabaseThatHasALimitIsNotGivenTheWorkersOfAnEarlierCopy(String step) {
        one.execute("SELECT firn_ids.limit_workers(0, 255)");

        assertThatThrownBy(() -> operator.run(step)).hasMessageContaining("has a limit");
    }

    @Test
    void theCheckFailsForAnotherLayout() throws Exception {
        Firn.builder(other.dataSource()).layout(IdLayout.TSID).start().close();
        other.execute("CREATE TABLE orders (id bigint)");
        operator.run("split-original");
        operator.run("split-copy");

        assertThatThrownBy(() -> operator.run("check")).hasMessageContaining("same_layout");
    }

    @Test
    void twoServicesThatHaveADatabaseEachDivideTheWorkers() throws Exception {
        open(other, onOther);
        assertThatThrownBy(() -> operator.run("check")).hasMessageContaining("limits");

        operator.run("split-original");
        operator.run("split-copy");

        awaitWorkers(onOne, 0, 511);
        awaitWorkers(onOther, 512, 1023);
        operator.copied = IdLayout.DEFAULT.maxIdAt(Instant.now());
        write(one, onOne);
        write(other, onOther);
        operator.run("check");
        assertThat(newWorkersOutside(one, 0, 511)).isEmpty();
        assertThat(newWorkersOutside(other, 512, 1023)).isEmpty();
    }

    /** The other database has one key in common with the first, and one that is dated ahead. */
    private void prepareMerge(int secondsAhead) {
        open(other, onOther);
        other.execute("INSERT INTO orders VALUES (" + one.number("SELECT min(id) FROM orders") + ", 'common'), ("
                + IdLayout.DEFAULT.maxIdAt(Instant.now().plusSeconds(secondsAhead)) + ", 'ahead')");
    }

    @Test
    void aMergeKeepsEveryRow() throws Exception {
        prepareMerge(1);
        onOther.forEach(LeasedIdGenerator::close);

        for (String step : MERGE) {
            operator.run(step);
            write(one, onOne);
        }

        operator.run("merge-check");
        assertThat(one.number("SELECT count(*) FROM orders WHERE body <> current_database()"))
                .isEqualTo(other.number("SELECT count(*) FROM orders"));
    }

    @ParameterizedTest
    @CsvSource({
        "processes, nothing mints",
        "shards, nothing mints",
        "merge-stop, nothing mints",
        "merge-load, incoming",
        "merge-wait, lie in the past",
        "merge-renumber, key of its own",
        "merge-insert, each row is in orders"
    })
    void theCheckOfAMergeFailsWithout(String step, String fact) {
        prepareMerge(step.equals("merge-wait") ? 600 : 0);
        if (!step.equals("processes")) {
            onOther.forEach(LeasedIdGenerator::close);
        }

        if (step.equals("shards")) {
            try (TestDatabase shard = TestDatabase.create()) {
                Firn.builder(other.dataSource())
                        .sqlMintingIn(shard.dataSource())
                        .start()
                        .close();
            }
        }

        // A later step may fail as well.
        MERGE.stream().filter(each -> !each.equals(step)).forEach(each -> {
            var unused = catchThrowable(() -> operator.run(each));
        });

        assertThatThrownBy(() -> operator.run("merge-check")).hasMessageContaining(fact);
    }
}
