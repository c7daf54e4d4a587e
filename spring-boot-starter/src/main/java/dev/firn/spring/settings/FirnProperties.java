package dev.firn.spring.settings;

import dev.firn.ClockPolicy;
import dev.firn.hibernate.wiring.PersistenceSettings;
import dev.firn.integration.GeneratorSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The {@code firn.*} properties. One that is null is left to the builder's default.
 *
 * @param enabled Whether Firn provides IDs. If not, an entity that needs it stops the start.
 * @param layout The layout to begin from: default, twitter, discord, tsid, cosid or javascript-safe.
 * @param epoch The time of tick 0, as an instant, a date or Unix milliseconds. Defaults to the layout's.
 * @param tick The unit of the timestamp, from 1ms to 1s. Defaults to the layout's.
 * @param timestampBits The width of the timestamp. Defaults to what the other fields leave.
 * @param datacenterBits The width of the datacenter field. Defaults to the layout's.
 * @param workerBits The width of the worker field. Defaults to 10 less the datacenter's.
 * @param sequenceBits The width of the sequence. Defaults to the layout's.
 * @param datacenter This deployment's datacenter. Required exactly where the layout has datacenter bits.
 * @param workerRange The workers that may be leased, as first-last. Defaults to all.
 * @param workers How many workers this process holds at once. Defaults to 1.
 * @param leaseDuration How far ahead time is reserved. Defaults to 30s.
 * @param renewalPeriod How often the lease is renewed. Defaults to a third of the lease.
 * @param quarantine How long an expired worker is kept for its holder. Defaults to 60s.
 * @param startTimeout How long a start waits for a worker. Defaults to lease plus quarantine.
 * @param maxWait How long a call waits for a renewal or the clock. Defaults to 2s.
 * @param clockPolicy What happens when the clock steps back by more than 5 ms. Defaults to fail.
 * @param cachedClock Whether to mint from a clock that is refreshed about once a millisecond. Defaults to false.
 * @param failoverGuard Whether new leases wait after the database may have forgotten old ones. Defaults to true.
 * @param highestExistingId The highest key issued before Firn. The start fails unless new IDs exceed it.
 * @param schema The schema of the lease tables. Defaults to firn_ids.
 * @param migrate Whether Firn creates and updates its schema.
 * @param unsafeFixedWorker A worker to use with no lease and no database, as in tests. Nothing keeps its IDs unique.
 * @param replaceAuto Whether a Long key with a plain GeneratedValue annotation uses Firn.
 * @param keepPresetIds Whether an ID that is already set is kept, rather than refused.
 */
@ConfigurationProperties("firn")
public record FirnProperties(
        @DefaultValue("true") boolean enabled,
        @Nullable String layout,
        @Nullable String epoch,
        @Nullable Duration tick,
        @Nullable Integer timestampBits,
        @Nullable Integer datacenterBits,
        @Nullable Integer workerBits,
        @Nullable Integer sequenceBits,
        @Nullable Integer datacenter,
        @Nullable String workerRange,
        @Nullable Integer workers,
        @Nullable Duration leaseDuration,
        @Nullable Duration renewalPeriod,
        @Nullable Duration quarantine,
        @Nullable Duration startTimeout,
        @Nullable Duration maxWait,
        @Nullable ClockPolicy clockPolicy,
        @Nullable Boolean cachedClock,
        @Nullable Boolean failoverGuard,
        @Nullable Long highestExistingId,
        @Nullable String schema,
        @DefaultValue("true") boolean migrate,
        @Nullable Integer unsafeFixedWorker,
        boolean replaceAuto,
        boolean keepPresetIds,
        @DefaultValue Datasource datasource,
        @DefaultValue Http http,
        @DefaultValue PublicId publicId) {

    /** Every property's name. */
    public static final List<String> NAMES = Stream.concat(
                    PersistenceSettings.NAMES.stream(),
                    Stream.of("firn.http.enabled", "firn.http.token", "firn.public-id.key"))
            .toList();

    /** Those that no log or endpoint may show. A URL can hold a password. */
    public static final List<String> SECRETS =
            List.of("firn.datasource.url", "firn.datasource.password", "firn.http.token", "firn.public-id.key");

    /**
     * A lease database other than the application's.
     *
     * @param url The JDBC URL of the lease database. Defaults to the application's database.
     * @param username The role that holds leases there.
     * @param password Its password.
     */
    public record Datasource(
            @Nullable String url,
            @Nullable String username,
            @Nullable String password) {
        @Override
        public String toString() {
            return "Datasource[hidden]";
        }
    }

    /**
     * The routes under /v1/ids.
     *
     * @param enabled Whether to serve IDs over HTTP.
     * @param token The bearer token that the routes require. Without it they are open.
     */
    public record Http(boolean enabled, @Nullable String token) {
        @Override
        public String toString() {
            return "Http[enabled=" + enabled + "]";
        }
    }

    /**
     * Public IDs.
     *
     * @param key The AES key of public IDs: 16, 24 or 32 bytes in Base64. There is no default.
     */
    public record PublicId(@Nullable String key) {
        @Override
        public String toString() {
            return "PublicId[hidden]";
        }
    }

    public GeneratorSettings generatorSettings() {
        Map<String, String> values = new HashMap<>();
        BiConsumer<String, @Nullable Object> set = (name, value) -> {
            if (value != null) {
                values.put("firn." + name, value.toString());
            }
        };
        set.accept("layout", layout);
        set.accept("epoch", epoch);
        set.accept("tick", tick);
        set.accept("timestamp-bits", timestampBits);
        set.accept("datacenter-bits", datacenterBits);
        set.accept("worker-bits", workerBits);
        set.accept("sequence-bits", sequenceBits);
        set.accept("datacenter", datacenter);
        set.accept("worker-range", workerRange);
        set.accept("workers", workers);
        set.accept("lease-duration", leaseDuration);
        set.accept("renewal-period", renewalPeriod);
        set.accept("quarantine", quarantine);
        set.accept("start-timeout", startTimeout);
        set.accept("max-wait", maxWait);
        set.accept("clock-policy", clockPolicy);
        set.accept("cached-clock", cachedClock);
        set.accept("failover-guard", failoverGuard);
        set.accept("highest-existing-id", highestExistingId);
        set.accept("schema", schema);
        set.accept("migrate", migrate);
        set.accept("unsafe-fixed-worker", unsafeFixedWorker);
        return new GeneratorSettings(values);
    }
}
