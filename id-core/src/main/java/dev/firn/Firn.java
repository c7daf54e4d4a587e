package dev.firn;

import static java.util.Objects.requireNonNullElse;

import dev.firn.postgres.Migrations;
import dev.firn.postgres.PostgresLeaseStore;
import dev.firn.store.LeaseStore;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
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
    static final String LOGGER = "dev.firn";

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
        private IdLayout layout = IdLayout.DEFAULT;
        private @Nullable Integer datacenter;
        private int firstWorker;
        private @Nullable Integer lastWorker;
        private int workers = 1;
        private Duration leaseDuration = Duration.ofSeconds(30);
        private @Nullable Duration renewalPeriod;
        private Duration quarantine = Duration.ofSeconds(60);
        private @Nullable Duration startTimeout;
        private Duration maxWait = MintSettings.DEFAULT_MAX_WAIT;
        private Clock clock = Clock.systemUTC();
        private ClockPolicy clockPolicy = ClockPolicy.FAIL;
        private boolean cachedClock;
        private boolean failoverGuard = true;
        private long highestExistingId;
        private String schema = Migrations.DEFAULT_SCHEMA;
        private boolean migrate = true;
        private Consumer<Map<String, String>> migrator = scripts -> {};

        private Builder(DataSource dataSource) {
            this.dataSource = dataSource;
        }

        /** Sets the layout, which all generators on one lease table share. The default is {@link IdLayout#DEFAULT}. */
        public Builder layout(IdLayout layout) {
            this.layout = layout;
            return this;
        }

        /** Sets the datacenter. It is required exactly where the layout has datacenter bits. */
        public Builder datacenter(int datacenter) {
            this.datacenter = datacenter;
            return this;
        }

        /** Leases only from these workers, both included. The default is all of them, up to 65,536. */
        public Builder workerRange(int first, int last) {
            firstWorker = first;
            lastWorker = last;
            return this;
        }

        /** Holds this many workers at once, which multiplies the IDs available in each tick. The default is 1. */
        public Builder workers(int count) {
            workers = count;
            return this;
        }

        /** Sets how far ahead time is reserved, and so how long an outage can last. The default is 30 s, the least 1 s. */
        public Builder leaseDuration(Duration leaseDuration) {
            this.leaseDuration = leaseDuration;
            return this;
        }

        /** Sets how often the lease is renewed. The default is a third of the lease. */
        public Builder renewalPeriod(Duration renewalPeriod) {
            this.renewalPeriod = Checks.present("firn.renewal-period", renewalPeriod);
            return this;
        }

        /** Sets how long an expired worker is kept for its holder. The default is 60 s. */
        public Builder quarantine(Duration quarantine) {
            this.quarantine = quarantine;
            return this;
        }

        /** Sets how long {@link #start} waits for a worker. The default is lease plus quarantine, after any failover guard. */
        public Builder startTimeout(Duration startTimeout) {
            this.startTimeout = Checks.present("firn.start-timeout", startTimeout);
            return this;
        }

        /** Sets how long a call waits for a renewal or for the clock. The default is 2 s. */
        public Builder maxWait(Duration maxWait) {
            this.maxWait = maxWait;
            return this;
        }

        /** Replaces the system's wall clock. At the start it must be within 2 s of the database's. */
        public Builder clock(Clock clock) {
            this.clock = Checks.present("clock", clock);
            return this;
        }

        /** Sets what happens when the clock steps back. The default is {@link ClockPolicy#FAIL}. */
        public Builder clockPolicy(ClockPolicy clockPolicy) {
            this.clockPolicy = clockPolicy;
            return this;
        }

        /**
         * Mints from a copy of the clock that another thread refreshes. Calls get faster, and IDs are dated about a
         * millisecond early, or more while that thread is starved. Uniqueness and order are unaffected.
         */
        public Builder cachedClock(boolean cachedClock) {
            this.cachedClock = cachedClock;
            return this;
        }

        /** Sets whether new leases wait after the database may have forgotten old ones. Without it, a failover can duplicate IDs. */
        public Builder failoverGuard(boolean failoverGuard) {
            this.failoverGuard = failoverGuard;
            return this;
        }

        /** Names the highest key that another scheme has issued. The start fails unless new IDs will exceed it. */
        public Builder highestExistingId(long highestExistingId) {
            this.highestExistingId = highestExistingId;
            return this;
        }

        /** Sets the schema of the lease tables. The default is {@code firn_ids}. */
        public Builder schema(String schema) {
            this.schema = schema;
            return this;
        }

        /** Sets whether a missing or outdated schema is brought up to date (the default), or refused. */
        public Builder migrate(boolean migrate) {
            this.migrate = migrate;
            return this;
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
            MintSettings mint = new MintSettings(layout, datacenter, clockPolicy, maxWait, highestExistingId);
            Checks.present("firn.lease-duration", leaseDuration);
            LeaseSettings settings = new LeaseSettings(
                    mint,
                    firstWorker,
                    requireNonNullElse(lastWorker, Math.min(layout.lastWorker(), LeaseSettings.LARGEST_RANGE - 1)),
                    workers,
                    leaseDuration,
                    requireNonNullElse(renewalPeriod, leaseDuration.dividedBy(3)),
                    quarantine,
                    startTimeout,
                    failoverGuard);
            Checks.that(
                    Checks.present("firn.schema", schema).matches("(?!pg_)[a-z_][a-z0-9_]{0,62}"),
                    "firn.schema",
                    "'" + schema + "'",
                    "Use up to 63 lower-case letters, digits and underscores, starting with neither a digit nor pg_.");
            HostTime time = new HostTime(clock);
            LeaseStore store = new PostgresLeaseStore(
                    dataSource, settings.terms(), new Migrations(schema, migrate, migrator), time::wallMillis);
            return ThreadedGenerator.start(settings, store, time, cachedClock);
        }
    }
}
