package dev.firn.internal;

import dev.firn.IdGenerator;
import dev.firn.LeasedIdGenerator;
import dev.firn.internal.clock.HostTime;
import dev.firn.internal.connect.LeaseConnection;
import dev.firn.internal.lease.HolderNames;
import dev.firn.internal.lease.Start;
import dev.firn.internal.settings.LeaseSettings;
import dev.firn.internal.settings.MintSettings;
import dev.firn.internal.settings.Setting;
import dev.firn.internal.settings.Settings;
import dev.firn.internal.store.postgres.MigrationFiles;
import dev.firn.internal.store.postgres.Migrations;
import dev.firn.internal.store.postgres.PostgresLeaseStore;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Makes generators from settings, for the builders, Hibernate and Spring alike. */
public final class Generators {
    private Generators() {}

    /**
     * Takes a lease, as {@code Firn.Builder.start} describes.
     *
     * @param migrator a migration tool that makes its own connections, if there is one
     * @param minters the databases that {@code firn.sql-minting} is for, or none for that of the leases
     * @param application its name for the holder, or empty
     */
    public static LeasedIdGenerator leased(
            Settings settings,
            DataSource dataSource,
            Clock clock,
            @Nullable Consumer<Map<String, String>> migrator,
            List<DataSource> minters,
            String application) {
        LeaseSettings lease = LeaseSettings.of(settings);
        boolean cacheClock = settings.isOn(Setting.CACHED_CLOCK);
        HostTime time = new HostTime(clock);
        LeaseConnection connection =
                new LeaseConnection(dataSource, time, lease.leaseMillis(), Start.firstLoginMillis(lease));
        Migrations migrations = new Migrations(
                settings.get(Setting.SCHEMA, String.class),
                permission(settings),
                scripts -> {
                    if (migrator != null) {
                        connection.makeRoom();
                        migrator.accept(scripts);
                    }
                },
                log());
        return ThreadedGenerator.start(
                lease,
                new PostgresLeaseStore(connection, minters, migrations, time, lease.leaseMillis()),
                connection,
                time,
                cacheClock,
                new HolderNames(application));
    }

    /** Tells whether a migration tool needs a file only if it has already run it. */
    public static boolean isSupersededMigration(String file) {
        return MigrationFiles.isSuperseded(file);
    }

    private static Migrations.Permission permission(Settings settings) {
        if (!settings.isOn(Setting.MIGRATE)) {
            return Migrations.Permission.NONE;
        }
        return settings.isGiven(Setting.MIGRATE) ? Migrations.Permission.EXPLICIT : Migrations.Permission.ORDINARY;
    }

    /** Returns a generator with no lease if, and only if, {@code firn.unsafe-fixed-worker} is set. */
    public static Optional<IdGenerator> withFixedWorkerIfSet(Settings settings) {
        return settings.find(Setting.UNSAFE_FIXED_WORKER, Integer.class).map(worker -> {
            IdGenerator generator = withFixedWorker(settings, worker, Clock.systemUTC());
            log().log(
                            Level.WARNING,
                            "firn.unsafe-fixed-worker is " + worker
                                    + ", so there is no lease. A second process with this number will mint the same IDs.");
            return generator;
        });
    }

    public static IdGenerator withFixedWorker(Settings settings, int worker, Clock clock) {
        HostTime time = new HostTime(clock);
        return Assembly.withFixedWorker(MintSettings.of(settings), worker, time, time.wallClock(), log());
    }

    static Logger log() {
        return System.getLogger("dev.firn");
    }
}
