package dev.firn;

import dev.firn.internal.Generators;
import dev.firn.internal.settings.Checks;
import dev.firn.internal.settings.Setting;
import dev.firn.internal.settings.Settings;
import dev.firn.internal.settings.WorkerRange;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Where generators come from.
 *
 * <pre>{@code
 * try (LeasedIdGenerator ids = Firn.builder(dataSource).start()) {
 *     long id = ids.next();
 * }
 * }</pre>
 */
public final class Firn {
    private Firn() {}

    /** Begins a generator that leases its worker from the PostgreSQL behind {@code dataSource}. */
    public static Builder builder(DataSource dataSource) {
        return new Builder(Checks.present("dataSource", dataSource));
    }

    /** Begins a generator with no database and no lease. Read {@link UnsafeFixedWorker} first. */
    public static UnsafeFixedWorker unsafeFixedWorker(int worker) {
        return new UnsafeFixedWorker(worker);
    }

    /** The settings of a leased generator. {@link #start} checks them, and names each by its {@code firn.*} property. */
    public static final class Builder {
        private final DataSource dataSource;
        private Settings settings = Settings.DEFAULTS;
        private List<DataSource> minters = List.of();
        private Clock clock = Clock.systemUTC();
        private @Nullable Consumer<Map<String, String>> migrator;

        private Builder(DataSource dataSource) {
            this.dataSource = dataSource;
        }

        /** Sets the layout, which all generators on one lease table share. The default is {@link IdLayout#DEFAULT}. */
        public Builder layout(IdLayout layout) {
            return set(Setting.LAYOUT, layout);
        }

        /** Sets the datacenter. It is required exactly where the layout has datacenter bits. */
        public Builder datacenter(int datacenter) {
            return set(Setting.DATACENTER, datacenter);
        }

        /** Leases only from these workers, both included. The default is all of them, up to 65,536. */
        public Builder workerRange(int first, int last) {
            return set(Setting.WORKER_RANGE, new WorkerRange(first, last));
        }

        /** Holds this many workers at once, which multiplies the IDs available in each tick. The default is 1. */
        public Builder workers(int count) {
            return set(Setting.WORKERS, count);
        }

        /** Sets how far ahead a worker is leased, and so how long an outage can last. The default is 30 s, the least 1 s. */
        public Builder leaseDuration(Duration leaseDuration) {
            return set(Setting.LEASE_DURATION, leaseDuration);
        }

        /** Sets how often the lease is renewed. The default is a third of the lease. */
        public Builder renewalPeriod(Duration renewalPeriod) {
            return set(Setting.RENEWAL_PERIOD, Checks.present(Setting.RENEWAL_PERIOD.key(), renewalPeriod));
        }

        /** Sets how long an expired worker is kept for its holder. The default is 60 s. */
        public Builder quarantine(Duration quarantine) {
            return set(Setting.QUARANTINE, quarantine);
        }

        /** Sets how long {@link #start} waits for a worker. The default is lease plus quarantine, after any failover guard. */
        public Builder startTimeout(Duration startTimeout) {
            return set(Setting.START_TIMEOUT, Checks.present(Setting.START_TIMEOUT.key(), startTimeout));
        }

        /** Sets how long a call waits for a renewal or for the clock. The default is 2 s. */
        public Builder maxWait(Duration maxWait) {
            return set(Setting.MAX_WAIT, maxWait);
        }

        /** Replaces the system's wall clock. At the start it must be within 2 s of the database's. */
        public Builder clock(Clock clock) {
            this.clock = Checks.present("clock", clock);
            return this;
        }

        /** Sets what happens when the clock steps back. The default is {@link ClockPolicy#FAIL}. */
        public Builder clockPolicy(ClockPolicy clockPolicy) {
            return set(Setting.CLOCK_POLICY, clockPolicy);
        }

        /**
         * Mints from a copy of the clock that another thread refreshes. Calls get faster, and IDs are dated about a
         * millisecond early, or more while that thread is starved. Uniqueness and order are unaffected.
         */
        public Builder cachedClock(boolean cachedClock) {
            return set(Setting.CACHED_CLOCK, cachedClock);
        }

        /** Sets whether new leases keep clear of those that the database may have forgotten. Without it, a failover can duplicate IDs. */
        public Builder failoverGuard(boolean failoverGuard) {
            return set(Setting.FAILOVER_GUARD, failoverGuard);
        }

        /**
         * Sets how far ahead of the clock IDs may be dated after the database has lost leases. Calls that would need more are
         * refused until the clock has moved on, so 0 means true dates always. The default is as far as needed, which is at most
         * the longest lease plus 4 s.
         */
        public Builder maxLead(Duration maxLead) {
            return set(Setting.MAX_LEAD, maxLead);
        }

        /** Reserves one worker of the range for the database, so that SQL can call {@code next_id()}. It is off by default. */
        public Builder sqlMinting(boolean sqlMinting) {
            return set(Setting.SQL_MINTING, sqlMinting);
        }

        /**
         * Switches {@link #sqlMinting} on for these databases, such as shards, in place of that of the leases. Each gets Firn's
         * schema and a worker of its own, which stays reserved after this generator has closed.
         */
        public Builder sqlMintingIn(DataSource... databases) {
            minters = Stream.of(Checks.present("databases", databases))
                    .map(database -> Checks.present("database", database))
                    .toList();
            return sqlMinting(true);
        }

        /** Names the highest key that another scheme has issued. The start fails unless new IDs will exceed it. */
        public Builder highestExistingId(long highestExistingId) {
            return set(Setting.HIGHEST_EXISTING_ID, highestExistingId);
        }

        /** Sets the schema of the lease tables. The default is {@code firn_ids}. */
        public Builder schema(String schema) {
            return set(Setting.SCHEMA, schema);
        }

        /**
         * Sets whether a missing or outdated schema is brought up to date (the default), or refused. Only an explicit
         * {@code true} creates tables that a publication for logical replication would pick up.
         */
        public Builder migrate(boolean migrate) {
            return set(Setting.MIGRATE, migrate);
        }

        /**
         * Lets a migration tool go first. It is called only if the schema is not current, with the SQL of every
         * migration by file name, in order. Whatever it leaves undone is run over JDBC.
         */
        public Builder migrateWith(Consumer<Map<String, String>> migrator) {
            this.migrator = Checks.present("migrator", migrator);
            return this;
        }

        /**
         * Takes a lease. Fails at once on what waiting cannot cure, tries an unreachable database for 10 s, and waits
         * for a free worker up to the start timeout. A failed start releases what it took.
         *
         * @throws IllegalArgumentException if a setting is impossible
         * @throws IdGenerationException if no lease can be had; the subtype names the cause
         */
        public LeasedIdGenerator start() {
            return Generators.leased(settings, dataSource, clock, migrator, minters, "");
        }

        private Builder set(Setting setting, Object value) {
            settings = settings.with(setting, value);
            return this;
        }
    }
}
