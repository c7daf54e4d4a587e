package dev.firn.internal.json;

import dev.firn.TypedId;
import dev.firn.internal.TypedIdFactory;
import dev.firn.internal.json.PublicTexts.Property;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Writes and reads the typed IDs of one property in their stored form, for Jackson 2 and 3 alike. */
public final class StoredIds {
    /** A mapper, reader or writer that has this attribute with the value {@link #STORED} is one for storage. */
    public static final String ATTRIBUTE = "firn.ids";

    public static final String STORED = "stored";

    private final Property property;
    private final Map<Class<?>, Optional<String>> refusals = new ConcurrentHashMap<>();
    private final Map<Class<?>, Function<String, Object>> readers = new ConcurrentHashMap<>();

    StoredIds(@Nullable Property property) {
        this.property = property == null ? kind -> null : property;
    }

    /** Returns the digits in the object that Jackson makes of a typed ID when left to itself, or else empty text. */
    public static String digitsIn(Map<String, String> fields) {
        List<String> numbers = fields.values().stream()
                .filter(text -> Digits.parse(text).isPresent())
                .toList();
        return fields.getOrDefault("value", numbers.size() == 1 ? numbers.get(0) : "");
    }

    /** Tells whether a class has a form of its own, given the type of its {@code @JsonValue}. */
    static boolean isOwnForm(Class<?> jsonValue) {
        return jsonValue != long.class && jsonValue != Long.class;
    }

    /** Throws {@link IllegalStateException} if the ID is public, and the mapper is meant for the web. */
    String write(TypedId id, @Nullable Object attribute, Predicate<Class<?>> hasMixIn) {
        Optional<String> refusal = refusals.computeIfAbsent(
                id.getClass(), type -> starter(type).map(texts -> texts.refusalOf(type, property, hasMixIn)));
        if (refusal.isPresent() && !STORED.equals(attribute)) {
            throw new IllegalStateException(refusal.get());
        }
        return Long.toString(id.value());
    }

    /** Throws {@link IllegalArgumentException} if the text is no such ID. */
    Object read(Class<?> type, String text) {
        return readers.computeIfAbsent(type, this::readerOf).apply(text);
    }

    private Function<String, Object> readerOf(Class<?> type) {
        return starter(type).map(texts -> texts.readerOf(type, property)).orElseGet(() -> {
            TypedIdFactory<?> factory = TypedIdFactory.of(type.asSubclass(TypedId.class));
            return text -> factory.apply(Digits.parse(text).orElseThrow(() -> Digits.refusal(type)));
        });
    }

    private static Optional<PublicTexts> starter(Class<?> type) {
        return ServiceLoader.load(PublicTexts.class, type.getClassLoader()).findFirst();
    }
}
