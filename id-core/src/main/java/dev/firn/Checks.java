package dev.firn;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Rejects a bad setting with its name, its value and the cure. */
final class Checks {
    private Checks() {}

    static void that(boolean valid, String setting, @Nullable Object value, String cure) {
        if (!valid) {
            String shown = value instanceof Duration duration ? show(duration) : String.valueOf(value);
            throw new IllegalArgumentException(setting + " is " + shown + ". " + cure);
        }
    }

    static <T> T present(String setting, @Nullable T value) {
        if (value == null) {
            throw new IllegalArgumentException(setting + " is null. Pass a value.");
        }
        return value;
    }

    static void between(String setting, long value, long least, long most) {
        that(value >= least && value <= most, setting, value, "Use " + least + " to " + most + ".");
    }

    static void between(String setting, Duration value, Duration least, Duration most) {
        present(setting, value);
        that(
                value.compareTo(least) >= 0 && value.compareTo(most) <= 0,
                setting,
                value,
                "Use " + show(least) + " to " + show(most) + ".");
    }

    /** Writes a duration as a setting would. */
    static String show(Duration duration) {
        long seconds = duration.toSeconds();
        if (duration.equals(Duration.ofSeconds(seconds))) {
            return seconds != 0 && seconds % 3600 == 0 ? seconds / 3600 + "h" : seconds + "s";
        }
        return duration.equals(duration.truncatedTo(ChronoUnit.MILLIS))
                ? duration.toMillis() + "ms"
                : duration.toString();
    }
}
