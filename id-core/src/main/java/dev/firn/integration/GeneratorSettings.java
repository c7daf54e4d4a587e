package dev.firn.integration;

import static java.util.Objects.requireNonNullElse;

import dev.firn.Firn;
import dev.firn.IdGenerator;
import dev.firn.IdLayout;
import dev.firn.UnsafeFixedWorker;
import dev.firn.postgres.Migrations;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;

/**
 * The {@code firn.*} settings that shape a generator, from text.
 *
 * @param values by full name, such as {@code firn.lease-duration}
 */
public record GeneratorSettings(Map<String, String> values) {
    /** Every name that is read here. */
    public static final List<String> NAMES = Stream.of(
                    "layout",
                    "epoch",
                    "tick",
                    "timestamp-bits",
                    "datacenter-bits",
                    "worker-bits",
                    "sequence-bits",
                    "datacenter",
                    "worker-range",
                    "workers",
                    "lease-duration",
                    "renewal-period",
                    "quarantine",
                    "start-timeout",
                    "max-wait",
                    "clock-policy",
                    "cached-clock",
                    "failover-guard",
                    "highest-existing-id",
                    "schema",
                    "migrate",
                    "unsafe-fixed-worker")
            .map("firn."::concat)
            .toList();

    private static final Map<String, IdLayout> LAYOUTS = Map.of(
            "default",
            IdLayout.DEFAULT,
            "twitter",
            IdLayout.TWITTER,
            "discord",
            IdLayout.DISCORD,
            "tsid",
            IdLayout.TSID,
            "cosid",
            IdLayout.COSID,
            "javascript-safe",
            IdLayout.JAVASCRIPT_SAFE);

    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?: *(?:-|\\.\\.) *(\\d{1,9}))?");

    public Firn.Builder leasing(DataSource dataSource) {
        Firn.Builder builder = Firn.builder(dataSource).layout(layout());
        read("datacenter").map(SettingText::asInt).ifPresent(builder::datacenter);
        read("worker-range").ifPresent(range -> workerRange(builder, range));
        read("workers").map(SettingText::asInt).ifPresent(builder::workers);
        read("lease-duration").map(SettingText::asDuration).ifPresent(builder::leaseDuration);
        read("renewal-period").map(SettingText::asDuration).ifPresent(builder::renewalPeriod);
        read("quarantine").map(SettingText::asDuration).ifPresent(builder::quarantine);
        read("start-timeout").map(SettingText::asDuration).ifPresent(builder::startTimeout);
        read("max-wait").map(SettingText::asDuration).ifPresent(builder::maxWait);
        read("clock-policy").map(SettingText::asClockPolicy).ifPresent(builder::clockPolicy);
        read("cached-clock").map(SettingText::asBoolean).ifPresent(builder::cachedClock);
        read("failover-guard").map(SettingText::asBoolean).ifPresent(builder::failoverGuard);
        read("highest-existing-id").map(SettingText::asLong).ifPresent(builder::highestExistingId);
        read("migrate").map(SettingText::asBoolean).ifPresent(builder::migrate);
        return builder.schema(schema());
    }

    /** Returns a generator with no lease if, and only if, {@code firn.unsafe-fixed-worker} is set. */
    public Optional<IdGenerator> fixedWorker() {
        return read("unsafe-fixed-worker").map(SettingText::asInt).map(worker -> {
            IdGenerator generator = withFixedWorker(worker);
            System.getLogger("dev.firn")
                    .log(
                            Level.WARNING,
                            "firn.unsafe-fixed-worker is " + worker
                                    + ", so there is no lease. A second process with this number will mint the same IDs.");
            return generator;
        });
    }

    public IdGenerator withFixedWorker(int worker) {
        UnsafeFixedWorker builder = Firn.unsafeFixedWorker(worker).layout(layout());
        read("datacenter").map(SettingText::asInt).ifPresent(builder::datacenter);
        read("max-wait").map(SettingText::asDuration).ifPresent(builder::maxWait);
        read("clock-policy").map(SettingText::asClockPolicy).ifPresent(builder::clockPolicy);
        read("highest-existing-id").map(SettingText::asLong).ifPresent(builder::highestExistingId);
        return builder.build();
    }

    public boolean hasFixedWorker() {
        return read("unsafe-fixed-worker").isPresent();
    }

    public String schema() {
        return read("schema").map(SettingText::text).orElse(Migrations.DEFAULT_SCHEMA);
    }

    /** Unless they are set, the worker gives up the datacenter's bits, and the timestamp takes what the rest leave. */
    public IdLayout layout() {
        IdLayout preset = read("layout").map(it -> it.asOneOf(LAYOUTS)).orElse(IdLayout.DEFAULT);
        int nodeBits = preset.datacenterBits() + preset.workerBits();
        int allBits = preset.timestampBits() + nodeBits + preset.sequenceBits();
        int datacenter = bits("datacenter-bits", preset.datacenterBits());
        int worker = bits("worker-bits", Math.max(0, nodeBits - datacenter));
        int sequence = bits("sequence-bits", preset.sequenceBits());
        int timestamp = bits("timestamp-bits", Math.min(52, allBits - datacenter - worker - sequence));
        return new IdLayout(
                read("epoch").map(SettingText::asInstant).orElse(preset.epoch()),
                read("tick").map(SettingText::asDuration).orElse(preset.tick()),
                timestamp,
                datacenter,
                worker,
                sequence);
    }

    private int bits(String name, int fallback) {
        return read(name).map(SettingText::asInt).orElse(fallback);
    }

    private static void workerRange(Firn.Builder builder, SettingText setting) {
        Matcher range = RANGE.matcher(setting.text());
        if (!range.matches()) {
            throw setting.invalid("Use first-last, such as 0-511.");
        }
        builder.workerRange(
                Integer.parseInt(range.group(1)), Integer.parseInt(requireNonNullElse(range.group(2), range.group(1))));
    }

    private Optional<SettingText> read(String name) {
        return Optional.ofNullable(values.get("firn." + name)).map(text -> new SettingText("firn." + name, text));
    }
}
