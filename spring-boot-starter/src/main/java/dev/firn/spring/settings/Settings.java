package dev.firn.spring.settings;

import dev.firn.IdGenerationException;
import java.util.function.Supplier;

/** Lets a bad setting be reported at start-up like any other refusal. */
public final class Settings {
    private Settings() {}

    /** Firn words every bad setting as one sentence of problem, and then the cure. */
    public static <T> T checked(Supplier<T> reading) {
        try {
            return reading.get();
        } catch (IllegalArgumentException e) {
            String[] parts = String.valueOf(e.getMessage()).split("(?<=\\.) (?=[A-Z])", 2);
            throw parts.length == 2 ? new IdGenerationException(parts[0], parts[1], e) : e;
        }
    }
}
