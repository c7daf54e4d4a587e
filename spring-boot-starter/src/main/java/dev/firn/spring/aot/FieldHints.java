package dev.firn.spring.aot;

import org.springframework.aot.hint.RuntimeHints;
import org.springframework.util.ReflectionUtils;

/** Registers fields one by one, because the category for all of them has changed its name between Spring 6 and 7. */
public final class FieldHints {
    private FieldHints() {}

    /** Includes the fields of the superclasses. */
    public static void register(RuntimeHints hints, Class<?> type) {
        try {
            ReflectionUtils.doWithFields(type, hints.reflection()::registerField);
        } catch (IllegalStateException e) {
            // A field's type is absent, so the application has no instance of this class.
        }
    }
}
