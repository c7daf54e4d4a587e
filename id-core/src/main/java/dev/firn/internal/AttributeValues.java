package dev.firn.internal;

import dev.firn.TypedId;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an attribute that Firn fills may hold, whichever library maps it. */
public final class AttributeValues {
    private AttributeValues() {}

    public static boolean canHoldId(Class<?> type) {
        return List.of(Long.class, long.class, String.class).contains(type) || TypedId.class.isAssignableFrom(type);
    }

    /** For a type that {@link #canHoldId}. It throws what {@link TypedIdFactory#of} does. */
    public static LongFunction<?> conversionTo(Class<?> type) {
        if (TypedId.class.isAssignableFrom(type)) {
            return TypedIdFactory.of(type.asSubclass(TypedId.class));
        }
        return type == String.class ? Long::toString : Long::valueOf;
    }

    /** Tells whether a value means "no ID yet": null, 0, empty text, or what a newly constructed object holds. */
    public static boolean isUnset(@Nullable Object value, Supplier<List<Object>> heldByNew) {
        if (value == null) {
            return true;
        }
        Object plain = plain(value);
        return plain.equals(0L)
                || plain.equals("")
                || heldByNew.get().stream().anyMatch(held -> plain(held).equals(plain));
    }

    /** Tells whether a value is -1 in a Kotlin class, whose default values cannot be seen unless every parameter has one. */
    public static boolean mayBeKotlinDefault(@Nullable Object value, Class<?> declarer) {
        return value != null && plain(value).equals(-1L) && isKotlin(declarer);
    }

    private static Object plain(Object value) {
        return value instanceof TypedId id ? (Object) id.value() : value;
    }

    private static boolean isKotlin(Class<?> type) {
        return Stream.of(type.getAnnotations())
                .anyMatch(it -> it.annotationType().getName().equals("kotlin.Metadata"));
    }
}
