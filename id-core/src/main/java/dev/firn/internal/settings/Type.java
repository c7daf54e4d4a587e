package dev.firn.internal.settings;

import dev.firn.ClockPolicy;
import dev.firn.IdLayout;
import java.time.Duration;
import java.util.Map;

/** What kind of value a setting has, and how it is read from text. */
public enum Type {
    FLAG(Boolean.class),
    INT(Integer.class),
    LONG(Long.class),
    DURATION(Duration.class),
    CLOCK_POLICY(ClockPolicy.class),
    INSTANT(String.class),
    RANGE(String.class),
    PRESET(String.class),
    JSON_FORM(String.class),
    TEXT(String.class),
    /** Text that no log or endpoint may show. A URL is one, as it can hold a password. */
    SECRET(String.class),
    /** Secrets by label. */
    SECRETS(String.class);

    private final Class<?> shownAs;

    Type(Class<?> shownAs) {
        this.shownAs = shownAs;
    }

    /** Returns the type that an IDE should expect. */
    public Class<?> shownAs() {
        return shownAs;
    }

    public boolean isSecret() {
        return this == SECRET || this == SECRETS;
    }

    /** Returns the values by name, or none if any value can be written. */
    public Map<String, ?> choices() {
        return switch (this) {
            case CLOCK_POLICY ->
                Map.of("fail", ClockPolicy.FAIL, "wait", ClockPolicy.WAIT, "logical", ClockPolicy.LOGICAL);
            case PRESET ->
                Map.of(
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
            case JSON_FORM -> Map.of("string", "string", "number", "number");
            default -> Map.of();
        };
    }

    Object read(SettingText text) {
        return switch (this) {
            case FLAG -> text.asBoolean();
            case INT -> text.asInt();
            case LONG -> text.asLong();
            case DURATION -> text.asDuration();
            case INSTANT -> text.asInstant();
            case RANGE -> text.asRange();
            case CLOCK_POLICY, PRESET, JSON_FORM -> text.asOneOf(choices());
            case TEXT, SECRET, SECRETS -> text.text();
        };
    }
}
