package dev.firn.internal.lease;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.internal.RecordingLog;
import dev.firn.internal.clock.HostTime;
import dev.firn.internal.connect.OccasionalConnections;
import dev.firn.internal.store.LeaseStore;
import dev.firn.internal.store.postgres.Migrations;
import dev.firn.internal.store.postgres.PostgresLeaseStore;
import dev.firn.testdb.TestDatabase;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

class StoreRegistrarOnPostgresTest extends RegistrarContract {
    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    @AutoClose
    private final LeaseStore store = new PostgresLeaseStore(
            new OccasionalConnections(database.dataSource(), new HostTime(Clock.systemUTC())),
            List.of(),
            new Migrations("firn_ids", Migrations.Permission.ORDINARY, scripts -> {}, RecordingLog.SILENT),
            new HostTime(Clock.systemUTC()),
            30_000);

    @Override
    protected AgreedTime agreedTime() {
        return new AgreedTime(now(), System.nanoTime());
    }

    @Override
    protected LeaseStore store() {
        return store;
    }

    @Override
    protected long now() {
        return database.number("SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)");
    }

    @Override
    protected void age(long millis) {
        database.execute(
                "UPDATE firn_ids.worker_leases SET expires_at = expires_at - " + millis + " * interval '1 ms'");
        database.execute("UPDATE firn_ids.layout SET not_before_ms = greatest(0, not_before_ms - " + millis + ")");
    }

    @Override
    protected void failOver() {
        database.execute("UPDATE firn_ids.layout SET timeline = 'earlier'");
    }

    @Override
    protected void truncate() {
        database.execute("TRUNCATE firn_ids.worker_leases");
    }

    @Override
    protected void delete(int rowKey) {
        database.execute("DELETE FROM firn_ids.worker_leases WHERE worker_id = " + rowKey);
    }

    /** A build that asks for a version must really get it. */
    @Test
    @EnabledIfSystemProperty(named = "postgres.version", matches = ".+")
    void runsOnTheVersionAskedFor() {
        assertThat(database.text("SHOW server_version"))
                .startsWith(System.getProperty("postgres.version").split("\\.")[0] + ".");
    }
}
