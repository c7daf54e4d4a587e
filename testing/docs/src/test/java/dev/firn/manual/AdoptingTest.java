package dev.firn.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.manual.adopting.Fleet;
import dev.firn.manual.adopting.Release;
import dev.firn.manual.adopting.WithFirn;
import dev.firn.manual.adopting.WithIntegers;
import dev.firn.manual.adopting.WithLongs;
import dev.firn.testdb.Checkout;
import dev.firn.testdb.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows {@code adopting.md} while old and new instances serve requests. */
@Tag("long")
class AdoptingTest {
    private static final Release INTEGERS = new WithIntegers();
    private static final Release LONGS = new WithLongs();
    private static final Release FIRN = new WithFirn();
    private static final int OLD_CUSTOMERS = 20_000;

    private final TestDatabase database = TestDatabase.create();

    /** A role that does not own the tables, as that of an import job. */
    private final TestDatabase writer = database.asNewRole();

    private Operator operator;
    private Fleet fleet;

    @BeforeEach
    void runTheOldSystem(@TempDir Path folder) throws Exception {
        operator = new Operator("adopting.md", folder, database, database);
        operator.writers = writer.user();
        operator.run("before");
        database.execute("GRANT INSERT ON customers TO " + writer.user());
        database.execute("INSERT INTO customers (name) SELECT 'Old' FROM generate_series(1, " + OLD_CUSTOMERS + ")");
        fleet = new Fleet(database, INTEGERS);
        fleet.serve();
    }

    @AfterEach
    void stop() {
        try (database) {
            if (fleet != null) {
                fleet.close();
            }
        }
    }

    private void run(String... labels) throws Exception {
        for (String label : labels) {
            operator.run(label);
            writer.execute("INSERT INTO customers (name) VALUES ('Imported')");
            fleet.serve();
        }
    }

    private void assertNewKeys(boolean areFirns, String... tables) {
        for (String table : tables) {
            String count = "SELECT count(*) FROM " + table + " WHERE (id > 1e17) = ";
            long others = database.number(count + !areFirns);
            long before = database.number(count + areFirns);
            fleet.serve();
            assertThat(database.number(count + areFirns)).as(table).isGreaterThan(before);
            assertThat(database.number(count + !areFirns)).as(table).isEqualTo(others);
        }
    }

    private void assertNothingIsLost() {
        fleet.serve();
        long paid = fleet.stopClients();
        assertThat(database.text("""
                SELECT (SELECT count(*) FROM customers WHERE name = 'Old'), count(*), count(*) FILTER (WHERE created.id < paid.id)
                FROM invoices JOIN orders o ON o.id = order_id
                JOIN customers_aud audit ON audit.id = o.customer_id AND audit.name = 'Regular'
                JOIN outbox created ON created.customer = o.customer_id AND created.event = 'created'
                JOIN outbox paid ON paid.customer = o.customer_id AND paid.event = 'paid'
                """)).isEqualTo(OLD_CUSTOMERS + "|" + paid + "|" + paid);
        assertThat(database.asNewRole().rows("TABLE open_orders")).isEmpty();
    }

    @Test
    void forwardAndBackAtEveryStepNoRequestFails() throws Exception {
        fleet.rollTo(INTEGERS, true, false);
        fleet.rollTo(INTEGERS, false, true);
        fleet.rollTo(INTEGERS, true, false);
        assertThat(operator.run("look").replaceAll("[ -]", ""))
                .contains(Page.read(Checkout.file("docs/adopting.md"))
                        .code("text")
                        .get(0)
                        .replaceAll("[ -]", ""));
        assertThatThrownBy(() -> fleet.rollTo(FIRN, true, true))
                .hasMessageContainingAll("customers.id is integer", "customers_aud.id is integer", "invoices.id");

        run("widen");
        fleet.rollTo(INTEGERS, false, true);
        fleet.rollTo(LONGS, true, true);
        fleet.rollTo(INTEGERS, true, true);
        fleet.rollTo(LONGS, true, true);

        run("switch");
        assertNewKeys(true, "customers", "orders");
        fleet.rollTo(FIRN, true, true);
        assertNewKeys(true, "invoices");
        fleet.rollTo(LONGS, true, true);
        run("switch-back");
        assertNewKeys(false, "customers", "orders", "invoices");
        fleet.rollTo(LONGS, false, true);

        fleet.rollTo(FIRN, true, true);
        run("switch-again", "drop-counters");
        assertNewKeys(true, "customers", "orders", "invoices");
        assertThatThrownBy(() -> fleet.rollTo(LONGS, true, true)).hasStackTraceContaining("invoices_SEQ");
        assertNothingIsLost();
    }

    @Test
    void aLargeTableIsWidenedWithoutARewrite() throws Exception {
        String file = "SELECT pg_relation_filenode('customers')";
        List<String> before = database.rows(file);
        fleet.rollTo(INTEGERS, true, false);

        run("second-column", "fill", "swap", "validate", "widen");

        assertThat(database.rows(file)).isEqualTo(before);
        assertThat(database.rows("SELECT * FROM firn_ids.readiness('customers')"))
                .isEmpty();
        fleet.rollTo(LONGS, true, true);
        run("switch");
        assertNewKeys(true, "customers");
        assertNothingIsLost();
    }

    @Test
    void withPreparedStatementsTheWideningFailsRequests() {
        fleet.rollTo(INTEGERS, true, true);

        assertThatThrownBy(() -> run("widen")).hasMessageContaining("cached plan must not change result type");
    }

    @Test
    void withoutTheReleaseOfLongFieldsTheSwitchFailsRequests() throws Exception {
        fleet.rollTo(INTEGERS, true, false);
        run("widen");

        assertThatThrownBy(() -> run("switch")).hasMessageContaining("Bad value for type int");
    }
}
