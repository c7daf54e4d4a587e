package dev.firn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.testdb.Form;
import dev.firn.testdb.TestDatabase;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ImportTest {
    private static final Instant AT = Instant.parse("2025-03-01T12:00:00.123Z");

    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    private long importId(Object at, long n) {
        return database.number("SELECT firn_ids.import_id('" + at + "', " + n + ")");
    }

    @Test
    void sqlAndJavaAgreeOnAKeyOfTheRowsOwnTime() {
        SchemaFiles.runAll(database);
        SplittableRandom random = new SplittableRandom(3);
        for (int round = 0; round < Form.shortOrLong(2, 25); round++) {
            IdLayout layout = IdLayoutTest.randomLayout(random);
            database.execute("SELECT firn_ids.record_layout('%s', %s, %s, %s, %s, %s)"
                    .formatted(
                            layout.epoch(),
                            layout.tick().toMillis(),
                            layout.timestampBits(),
                            layout.datacenterBits(),
                            layout.workerBits(),
                            layout.sequenceBits()));
            Instant at = layout.epoch().plus(random.nextLong(50_000_000_000_000L), ChronoUnit.MICROS);
            long most = layout.maxIdAt(at) - layout.minIdAt(at);
            for (long n : new long[] {random.nextLong(most), most}) {
                assertThat(importId(at, n)).isEqualTo(layout.importId(at, n)).isEqualTo(layout.minIdAt(at) + n);
            }
        }
    }

    @Test
    @Tag("long")
    void whatCouldCollideIsRefused() {
        Instant first;
        try (LeasedIdGenerator ids = Firn.builder(database.dataSource()).start()) {
            first = ids.layout().decode(ids.next()).timestamp();
        }
        database.execute("TRUNCATE firn_ids.layout, firn_ids.worker_leases");

        assertThat(importId(first.minusSeconds(60), 0)).isPositive();
        for (Object late : new Object[] {first.minusSeconds(2), first, "infinity"}) {
            assertThatThrownBy(() -> importId(late, 0)).hasMessageContaining("Leases may have used");
        }
        assertThatThrownBy(() -> importId("2023-12-31 23:59:59.9999Z", 0)).hasMessageContaining("before the epoch");
        assertThatIllegalArgumentException().isThrownBy(() -> IdLayout.DEFAULT.importId(Instant.EPOCH, 0));
        for (long n : new long[] {-1, 1 << 22}) {
            assertThatThrownBy(() -> importId(AT, n)).hasMessageContaining("between 0 and 4194303");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> IdLayout.DEFAULT.importId(AT, n))
                    .withMessageContaining("between 0 and 4194303");
        }
        assertThat(database.text("SELECT firn_ids.import_id(NULL, NULL)"))
                .as("a reference to nothing")
                .isEqualTo("null");
    }

    @Test
    @Tag("long")
    void theFirstGeneratorMustKeepTheLayoutThatSqlHasRecorded() {
        SchemaFiles.runAll(database);
        database.execute("SELECT firn_ids.record_layout(epoch => '2020-01-01Z')");

        assertThatThrownBy(() -> Firn.builder(database.dataSource()).start().close())
                .isInstanceOf(LayoutMismatchException.class)
                .hasMessageContainingAll("records the layout [epoch 2020", "is [epoch 2024");
        try (LeasedIdGenerator ids =
                Firn.builder(database.dataSource()).layout(IdLayout.TSID).start()) {
            assertThat(ids.next()).isGreaterThan(importId(AT, 0));
        }
    }

    @Test
    @Tag("long")
    void aFirstLeaseThatAFastClockRecordedDoesNotOpenThePresent() {
        Firn.builder(database.dataSource()).start().close();
        database.execute(
                "SELECT firn_ids._set_constants(jsonb_populate_record(c, jsonb_build_object('first_lease_ms', c.first_lease_ms + 86400000))) FROM firn_ids.constants() c");

        assertThatThrownBy(() -> importId(Instant.now(), 0)).hasMessageContaining("Leases may have used");
    }

    @Test
    @Tag("long")
    void theOperatorStatesTheFirstLeaseOfAReleasedSchemaAndCanOnlyMoveItBack() {
        SchemaFiles.leaseOnSchema2(database);
        Firn.builder(database.dataSource()).start().close();
        assertThatThrownBy(() -> importId(AT, 1)).hasMessageContaining("record_first_lease");
        assertThatThrownBy(() -> database.execute("SELECT firn_ids.record_first_lease(now() + interval '1 h')"))
                .hasMessageContaining("The first lease was not at");

        database.execute("SELECT firn_ids.record_first_lease('2025-06-01Z')");

        assertThat(importId(AT, 1)).isEqualTo(IdLayout.DEFAULT.importId(AT, 1));
        assertThatThrownBy(() -> importId("2025-06-01Z", 1)).hasMessageContaining("Leases may have used");
        assertThatThrownBy(() -> database.execute("SELECT firn_ids.record_first_lease('2025-07-01Z')"))
                .hasMessageContaining("no later than");
    }
}
