package dev.firn;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.internal.store.StoredLayout;
import dev.firn.testdb.TestDatabase;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SqlFunctionsTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    @Test
    void agreeWithJavaOnRandomLayoutsIdsAndTimes() {
        SchemaFiles.runCurrent(database);
        SplittableRandom random = new SplittableRandom(5);
        for (int round = 0; round < 25; round++) {
            IdLayout layout = round == 0 ? IdLayout.DEFAULT : IdLayoutTest.randomLayout(random);
            StoredLayout stored = StoredLayout.of(layout);
            database.execute("SELECT firn_ids.record_layout('%s', %d, %d, %d, %d, %d)"
                    .formatted(
                            layout.epoch(),
                            stored.tickMillis(),
                            stored.timestampBits(),
                            stored.datacenterBits(),
                            stored.workerBits(),
                            stored.sequenceBits()));
            long largest = layout.maxIdAt(layout.end());
            long[] ids = LongStream.concat(LongStream.of(0, largest), random.longs(200, 0, largest))
                    .toArray();
            List<Instant> times = LongStream.of(ids)
                    .mapToObj(id -> layout.decode(id)
                            .timestamp()
                            .plus(random.nextLong(stored.tickMillis() * 1000), ChronoUnit.MICROS))
                    .toList();

            assertThat(database.rows(
                            "SELECT (extract(epoch FROM firn_ids.id_time(id)) * 1000000)::bigint, datacenter, firn_ids.id_worker(id), sequence FROM unnest(ARRAY"
                                    + Arrays.toString(ids) + "::bigint[]) id, firn_ids.decode_id(id)"))
                    .isEqualTo(LongStream.of(ids)
                            .mapToObj(layout::decode)
                            .map(id -> id.timestamp().toEpochMilli() * 1000 + "|" + id.datacenterId() + "|"
                                    + id.workerId() + "|" + id.sequence())
                            .toList());
            assertThat(database.rows("SELECT firn_ids.min_id_at(t) FROM unnest('{"
                            + times.stream().map(Instant::toString).collect(joining(",")) + "}'::timestamptz[]) t"))
                    .isEqualTo(times.stream()
                            .map(time -> "" + layout.minIdAt(time))
                            .toList());
        }
    }

    @Test
    void refuseWhatJavaRefuses() {
        Firn.builder(database.dataSource())
                .layout(IdLayout.JAVASCRIPT_SAFE)
                .start()
                .close();

        assertThatThrownBy(() -> database.rows("SELECT firn_ids.id_time(-1)"))
                .hasMessageContaining("no ID of the recorded layout");
        assertThatThrownBy(() -> database.rows("SELECT firn_ids.id_worker(9007199254740992)"))
                .hasMessageContaining("no ID of the recorded layout");
        assertThatThrownBy(() -> database.rows("SELECT firn_ids.min_id_at('2023-12-31 23:59:59.9999Z')"))
                .hasMessageContaining("No ID is dated");
        assertThatThrownBy(() -> database.rows("SELECT firn_ids.min_id_at('infinity')"))
                .hasMessageContaining("No ID is dated");
    }

    @Test
    @Tag("long")
    void idTimeServesAnIndexAndAGeneratedColumnWhichThenHoldTheLayout() {
        SchemaFiles.runCurrent(database);
        database.execute("SELECT firn_ids.record_layout()");
        database.execute("""
                CREATE TABLE orders (id bigint, created timestamptz GENERATED ALWAYS AS (firn_ids.id_time(id)) STORED);
                CREATE INDEX by_time ON orders (firn_ids.id_time(id));
                INSERT INTO orders SELECT firn_ids.min_id_at(timestamptz '2025-01-01Z' + n * interval '1 min') FROM generate_series(0, 9999) n;
                INSERT INTO orders VALUES (NULL);
                ANALYZE orders; TRUNCATE firn_ids.layout
                """);

        assertThat(database.rows("SELECT min(created) = '2025-01-01Z', count(*) - count(created) FROM orders"))
                .containsExactly("t|1");
        assertThat(database.text("EXPLAIN SELECT * FROM orders WHERE firn_ids.id_time(id) = '2025-01-02Z'"))
                .contains("by_time");
        assertThatThrownBy(() -> database.execute("SELECT firn_ids.record_layout(epoch => '2020-01-01Z')"))
                .hasMessageContaining("in use with the layout");
    }

    @Test
    void aTimeRangeUsesThePrimaryKeyIndex() {
        Firn.builder(database.dataSource()).start().close();
        database.execute("""
                CREATE TABLE orders (id bigint PRIMARY KEY, note text);
                INSERT INTO orders SELECT firn_ids.min_id_at(now() - n * interval '1 min'), 'x' FROM generate_series(1, 20000) n;
                ANALYZE orders
                """);

        assertThat(
                        String.join(
                                "\n",
                                database.rows(
                                        "EXPLAIN SELECT * FROM orders WHERE id >= firn_ids.min_id_at(now() - interval '1 hour')")))
                .contains("orders_pkey", "Index Cond: (id >= firn_ids.min_id_at(")
                .doesNotContain("Seq Scan");
    }
}
