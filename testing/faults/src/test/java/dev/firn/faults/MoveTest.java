package dev.firn.faults;

import static dev.firn.faults.Patience.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Firn;
import dev.firn.testdb.Checkout;
import dev.firn.testdb.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The database moves to another cluster. */
@Tag("long")
@Execution(ExecutionMode.CONCURRENT)
class MoveTest {
    @AutoClose
    private final InstalledServer source = new InstalledServer();

    @AutoClose
    private final InstalledServer target = new InstalledServer();

    MoveTest() throws IOException {}

    @Test
    void leaseTablesThatALogicalCutOverLeftEmptyAreNotTakenForNew() throws Exception {
        TestDatabase from = source.create("wal_level=logical");
        TestDatabase to = target.create();
        from.execute("CREATE TABLE orders (id bigint PRIMARY KEY)");
        try (Holder holder = Holder.cutOff(from)) {
            source.client("pg_dump", from, "--schema-only", "--file=dump");
            source.client("psql", to, "--set=ON_ERROR_STOP=1", "--file=dump");
            from.execute("CREATE PUBLICATION move FOR TABLE public.orders");
            to.execute("CREATE SUBSCRIPTION move CONNECTION 'host=127.0.0.1 user=postgres port=%s' PUBLICATION move"
                    .formatted(from.address().getPort()));
            from.execute("INSERT INTO orders VALUES (" + holder.ids.next() + ")");
            patiently().until(() -> to.number("SELECT count(*) FROM orders") == 1);
            to.execute("DROP SUBSCRIPTION move");
            assertThat(to.rows("SELECT FROM firn_ids.worker_leases")).isEmpty();

            holder.assertNewcomerKeepsClear(to);
        }
    }

    @Test
    void theFirstStartDoesNotStallASubscriberAndItsAdviceWorks() throws Exception {
        TestDatabase from = source.create("wal_level=logical");
        TestDatabase to = target.create();
        from.execute("CREATE TABLE orders (id bigint PRIMARY KEY); CREATE PUBLICATION everything FOR ALL TABLES");
        to.execute("CREATE TABLE orders (id bigint PRIMARY KEY)");
        to.execute("CREATE SUBSCRIPTION follow CONNECTION 'host=127.0.0.1 user=postgres port=%s' PUBLICATION everything"
                .formatted(from.address().getPort()));
        assertThatThrownBy(() -> Firn.builder(from.dataSource()).start())
                .hasMessageContainingAll(
                        "publication everything", "V9_01__storage.sql", "firn.migrate=true", "REFRESH PUBLICATION");
        assertThat(from.text("SELECT to_regnamespace('firn_ids')")).isEqualTo("null");

        try (Stream<Path> files = Files.list(Checkout.file("id-core/src/main/resources/firn/migration"))) {
            for (Path file :
                    files.filter(it -> it.toString().contains("V9_")).sorted().toList()) {
                to.execute(Files.readString(file));
            }
        }
        Firn.builder(from.dataSource()).migrate(true).start().close();
        to.execute("ALTER SUBSCRIPTION follow REFRESH PUBLICATION");

        try (Holder holder = Holder.cutOff(from)) {
            from.execute("INSERT INTO orders VALUES (" + holder.ids.next() + ")");
            patiently().until(() -> to.number("SELECT count(*) FROM orders") == 1 && to.heldWorkers() == 1);
            to.execute("DROP SUBSCRIPTION follow");
            to.execute("UPDATE firn_ids.worker_leases SET holder = NULL, expires_at = NULL");
            holder.assertNewcomerKeepsClear(to);
        }
    }

    @Test
    void aRunningGeneratorFollowsToAServerThatHidesItsIdentityWhereARestartThenCountsAsALoss() throws Exception {
        TestDatabase from = source.create();
        TestDatabase to = target.create();
        to.execute("CREATE ROLE app LOGIN; REVOKE EXECUTE ON FUNCTION pg_control_system() FROM PUBLIC");
        from.execute("CREATE ROLE app LOGIN; GRANT CREATE ON DATABASE postgres TO app");
        try (Holder holder = new Holder(new TestDatabase(from.url(), "app", ""), settings -> settings)) {
            source.client("pg_dump", from, "--file=dump");
            source.client("psql", to, "--set=ON_ERROR_STOP=1", "--file=dump");
            long last = holder.ids.next();

            holder.reach(to);
            holder.awaitRenewal();
            assertThat(holder.ids.next()).isGreaterThan(last);
            assertThat(to.text("SELECT timeline FROM firn_ids.layout")).isEqualTo("null");
            long notBefore = to.number("SELECT not_before_ms FROM firn_ids.layout");
            assertThat(notBefore).isGreaterThan(System.currentTimeMillis());

            target.stop();
            target.start();
            holder.awaitRenewal();
            assertThat(to.number("SELECT not_before_ms FROM firn_ids.layout")).isGreaterThan(notBefore);
        }
    }

    /** The upgrade is made on a copy, so it misses a lease. */
    @Test
    void pgUpgradeKeepsTheLeasesThatItKnowsAndGuardsThoseThatItMissed() throws Exception {
        TestDatabase from = source.create();
        try (Holder known = new Holder(from, settings -> settings.workerRange(1, 1))) {
            Holder.onWorkerZero(from).start().close();
            target.backUp(from);
            target.restoreBackup(false);
            target.start();
            target.upgrade();
            TestDatabase to = target.start();
            try (Holder missed = Holder.cutOff(from)) {
                missed.assertNewcomerKeepsClear(to);
            }

            long last = known.ids.next();
            known.reach(to);
            known.awaitRenewal();
            assertThat(known.ids.next()).isGreaterThan(last);
            assertThat(known.ids.status().leasesLost()).isZero();
        }
    }
}
