package dev.firn.internal.settings;

import static dev.firn.internal.settings.Bound.between;
import static dev.firn.internal.settings.Bound.matching;
import static dev.firn.internal.settings.Bound.none;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Every setting, declared once. The builders, plain Hibernate and Spring read this table, the IDE's metadata is
 * generated from it, and a test holds the manual to it.
 *
 * <p>A default of null means that there is none, or that it follows from other settings. Bounds that involve other
 * settings are checked where those meet: in {@code IdLayout}, {@link MintSettings} and {@link LeaseSettings}.
 */
@SuppressWarnings("ImmutableEnumChecker") // The bounds and defaults are immutable.
public enum Setting {
    LAYOUT("layout", Type.PRESET, "default", none(), "The layout that the epoch, tick and widths change."),
    EPOCH(
            "epoch",
            Type.INSTANT,
            null,
            Bound.epoch(),
            "The time of tick 0, as an instant, a date or Unix milliseconds. Defaults to the layout's."),
    TICK(
            "tick",
            Type.DURATION,
            null,
            between(ofMillis(1), ofSeconds(1)).inWholeMillis(),
            "The unit of the timestamp, from 1ms to 1s. Defaults to the layout's."),
    TIMESTAMP_BITS(
            "timestamp-bits",
            Type.INT,
            null,
            none(),
            "The width of the timestamp. Defaults to what the other fields leave."),
    DATACENTER_BITS(
            "datacenter-bits",
            Type.INT,
            null,
            between(0, 30),
            "The width of the datacenter field. Defaults to the layout's."),
    WORKER_BITS(
            "worker-bits",
            Type.INT,
            null,
            none(),
            "The width of the worker field. Defaults to 10 less the datacenter's."),
    SEQUENCE_BITS(
            "sequence-bits", Type.INT, null, between(1, 30), "The width of the sequence. Defaults to the layout's."),
    DATACENTER(
            "datacenter",
            Type.INT,
            null,
            none(),
            "This deployment's datacenter. Required exactly where the layout has datacenter bits."),
    HIGHEST_EXISTING_ID(
            "highest-existing-id",
            Type.LONG,
            null,
            Bound.notNegative(),
            "The highest key issued before Firn. The start fails unless new IDs exceed it."),

    WORKER_RANGE(
            "worker-range",
            Type.RANGE,
            null,
            none(),
            "The workers that may be leased, as first-last. Defaults to all."),
    WORKERS("workers", Type.INT, "1", none(), "How many workers this process holds at once."),
    LEASE_DURATION(
            "lease-duration",
            Type.DURATION,
            "30s",
            between(ofSeconds(1), ofHours(24)),
            "How far ahead a worker is leased."),
    RENEWAL_PERIOD(
            "renewal-period",
            Type.DURATION,
            null,
            none(),
            "How often the lease is renewed. Defaults to a third of the lease."),
    QUARANTINE(
            "quarantine",
            Type.DURATION,
            "60s",
            between(Duration.ZERO, ofHours(24)),
            "How long this process's workers are kept for it after its lease has expired."),
    START_TIMEOUT(
            "start-timeout",
            Type.DURATION,
            null,
            between(Duration.ZERO, ofHours(24)),
            "How long a start waits for a worker. Defaults to lease plus quarantine."),
    MAX_WAIT(
            "max-wait",
            Type.DURATION,
            "2s",
            between(Duration.ZERO, ofHours(1)),
            "How long a call waits for a renewal or the clock."),
    FAILOVER_GUARD(
            "failover-guard",
            Type.FLAG,
            "true",
            none(),
            "Whether new leases keep clear of those that the database may have forgotten."),
    MAX_LEAD(
            "max-lead",
            Type.DURATION,
            null,
            between(Duration.ZERO, ofDays(2)),
            "How far ahead IDs may be dated after the database has lost leases; 0 for true dates always. Defaults to as far as needed."),
    SQL_MINTING(
            "sql-minting",
            Type.FLAG,
            "false",
            none(),
            "Reserves one worker of the range for the database, so that SQL can call next_id()."),
    UNSAFE_FIXED_WORKER(
            "unsafe-fixed-worker",
            Type.INT,
            null,
            none(),
            "A worker to use with no lease and no database, as in tests. Nothing keeps its IDs unique."),

    CLOCK_POLICY(
            "clock-policy",
            Type.CLOCK_POLICY,
            "fail",
            none(),
            "What happens when the clock steps back by more than 5 ms."),
    CACHED_CLOCK(
            "cached-clock",
            Type.FLAG,
            "false",
            none(),
            "Whether to mint from a clock that is refreshed about once a millisecond."),

    DATASOURCE_URL(
            "datasource.url",
            Type.SECRET,
            null,
            none(),
            "The JDBC URL of the lease database. Defaults to the application's database."),
    DATASOURCE_USERNAME("datasource.username", Type.TEXT, null, none(), "The role that holds leases there."),
    DATASOURCE_PASSWORD("datasource.password", Type.SECRET, null, none(), "The password of that role."),
    SCHEMA(
            "schema",
            Type.TEXT,
            "firn_ids",
            matching(
                    "(?!pg_)[a-z_][a-z0-9_]{0,62}",
                    "Use up to 63 lower-case letters, digits and underscores, starting with neither a digit nor pg_."),
            "The schema of the lease tables."),
    MIGRATE("migrate", Type.FLAG, "true", none(), "Whether Firn creates and updates its schema."),

    ENABLED(
            "enabled",
            Type.FLAG,
            "true",
            none(),
            "Whether Firn provides IDs. If not, an entity that needs it stops the start."),
    REPLACE_AUTO(
            "replace-auto",
            Type.FLAG,
            "false",
            none(),
            "Whether a Long key with a plain GeneratedValue annotation uses Firn."),
    KEEP_PRESET_IDS(
            "keep-preset-ids",
            Type.FLAG,
            "false",
            none(),
            "Whether an ID that is already set is kept, rather than refused."),

    // From here on, only the starter reads them.
    HTTP_ENABLED("http.enabled", Type.FLAG, "false", none(), "Whether to serve IDs over HTTP."),
    HTTP_TOKEN(
            "http.token",
            Type.SECRET,
            null,
            none(),
            "The bearer token that the routes require. Without it they are open."),
    JSON_LARGE_NUMBERS(
            "json.large-numbers",
            Type.JSON_FORM,
            "string",
            none(),
            "The form, in JSON responses, of a long that JavaScript would round."),
    PUBLIC_ID_KEY(
            "public-id.key", Type.SECRET, null, none(), "The AES key of public IDs: 16, 24 or 32 bytes in Base64."),
    PUBLIC_ID_KEYS(
            "public-id.keys",
            Type.SECRETS,
            null,
            none(),
            "Further keys of public IDs, each under a label from 0-9 and a-z that starts its texts."),
    PUBLIC_ID_CURRENT(
            "public-id.current",
            Type.TEXT,
            null,
            none(),
            "The label of the key that makes new public IDs. Defaults to firn.public-id.key."),
    PUBLIC_ID_ACCEPT_RAW_UP_TO(
            "public-id.accept-raw-up-to",
            Type.LONG,
            null,
            Bound.notNegative(),
            "The highest key from before Firn that a client may send in place of its public ID. Defaults to none.");

    /** What may follow the name of a setting of the type {@link Type#SECRETS}. */
    public static final List<String> LABELS = List.of("0123456789abcdefghijklmnopqrstuvwxyz".split(""));

    private final String key;
    private final Type type;
    private final @Nullable String fallback;
    private final Bound bound;
    private final String description;

    Setting(String name, Type type, @Nullable String fallback, Bound bound, String description) {
        this.key = "firn." + name;
        this.type = type;
        this.fallback = fallback;
        this.bound = bound;
        this.description = description;
    }

    /** Returns the full name, such as {@code firn.lease-duration}. */
    public String key() {
        return key;
    }

    public Type type() {
        return type;
    }

    /** Returns the default, as a user would write it. */
    public @Nullable String fallback() {
        return fallback;
    }

    public String description() {
        return description;
    }

    public boolean needsSpring() {
        return compareTo(HTTP_ENABLED) >= 0;
    }

    /** Refuses a value that is null or out of bounds. */
    public void check(@Nullable Object value) {
        check(value, bound);
    }

    public void check(@Nullable Object value, Bound bound) {
        String cure = bound.cureFor(Checks.present(key, value));
        if (cure != null) {
            require(false, value instanceof String ? "'" + value + "'" : value, cure);
        }
    }

    public void require(boolean valid, @Nullable Object value, String cure) {
        Checks.that(valid, key, value, cure);
    }
}
