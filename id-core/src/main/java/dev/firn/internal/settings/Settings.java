package dev.firn.internal.settings;

import dev.firn.IdLayout;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The values that someone gave, as text or through a builder. Each is read and checked when it is asked for. */
public final class Settings {
    public static final Settings DEFAULTS = new Settings(Map.of());

    private record Typed(String text) {}

    private final Map<Setting, @Nullable Object> given;

    private Settings(Map<Setting, @Nullable Object> given) {
        this.given = given;
    }

    public Settings with(Setting setting, @Nullable Object value) {
        Map<Setting, @Nullable Object> more = new EnumMap<>(Setting.class);
        more.putAll(given);
        more.put(setting, value);
        return new Settings(more);
    }

    public Settings withText(Setting setting, String text) {
        return with(setting, new Typed(text));
    }

    /** Returns the value or else the default, if there is either. */
    public <T> Optional<T> find(Setting setting, Class<T> type) {
        Optional<T> value = read(setting).map(type::cast);
        value.ifPresent(setting::check);
        return value;
    }

    /** As {@link #find}, for a setting that has a default. */
    public <T> T get(Setting setting, Class<T> type) {
        return find(setting, type).orElseThrow();
    }

    /** Tells whether someone gave a value, even one that equals the default. */
    public boolean isGiven(Setting setting) {
        return given.containsKey(setting);
    }

    /** Tells whether someone has chosen the timestamp's width: by its setting, or with an {@link IdLayout} made in code. */
    boolean choosesTimestampBits() {
        return isGiven(Setting.TIMESTAMP_BITS) || given.get(Setting.LAYOUT) instanceof IdLayout;
    }

    public boolean isOn(Setting setting) {
        return get(setting, Boolean.class);
    }

    /** Returns the text with its blanks and quotes, which a password may have. */
    public @Nullable String verbatim(Setting setting) {
        return given.get(setting) instanceof Typed typed ? typed.text() : null;
    }

    /** Refuses text that is not of the setting's type, but checks no bound. */
    public Optional<Object> read(Setting setting) {
        String text = given.containsKey(setting) ? verbatim(setting) : setting.fallback();
        if (text != null) {
            return Optional.of(setting.type().read(new SettingText(setting.key(), text)));
        }
        return given.containsKey(setting)
                ? Optional.of(Checks.present(setting.key(), given.get(setting)))
                : Optional.empty();
    }

    /** Unless they are set, the worker gives up the datacenter's bits, and the timestamp takes what the rest leave. */
    public IdLayout layout() {
        IdLayout preset = get(Setting.LAYOUT, IdLayout.class);
        int nodeBits = preset.datacenterBits() + preset.workerBits();
        int allBits = preset.timestampBits() + nodeBits + preset.sequenceBits();
        int datacenter = find(Setting.DATACENTER_BITS, Integer.class).orElse(preset.datacenterBits());
        int worker = find(Setting.WORKER_BITS, Integer.class).orElse(Math.max(0, nodeBits - datacenter));
        int sequence = find(Setting.SEQUENCE_BITS, Integer.class).orElse(preset.sequenceBits());
        return new IdLayout(
                find(Setting.EPOCH, Instant.class).orElse(preset.epoch()),
                find(Setting.TICK, Duration.class).orElse(preset.tick()),
                find(Setting.TIMESTAMP_BITS, Integer.class)
                        .orElse(Math.min(52, allBits - datacenter - worker - sequence)),
                datacenter,
                worker,
                sequence);
    }
}
