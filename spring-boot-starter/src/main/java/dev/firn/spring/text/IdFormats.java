package dev.firn.spring.text;

import dev.firn.IdGenerationException;
import dev.firn.PublicIds;
import dev.firn.TypedId;
import dev.firn.internal.TypedIdFactory;
import dev.firn.spring.PublicId;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;

/** Gives each class, property and parameter its format, with the application's keys. It remembers what it has learnt about each class. */
public final class IdFormats {
    private final boolean hasKey;
    private final Supplier<PublicIds> keys;
    private final Map<String, PublicIds> byScope = new ConcurrentHashMap<>();
    private final Map<Class<?>, PublicIdAnnotations> annotations = new ConcurrentHashMap<>();
    private final Map<Class<?>, LongFunction<?>> factories = new ConcurrentHashMap<>();

    private IdFormats(boolean hasKey, Supplier<PublicIds> keys) {
        this.hasKey = hasKey;
        this.keys = keys;
    }

    public static IdFormats from(ObjectProvider<PublicIds> bean, boolean isDefined) {
        return new IdFormats(
                isDefined,
                () -> bean.getIfAvailable(() -> {
                    throw new IllegalStateException(noKey("in use").getMessage());
                }));
    }

    public static IdFormats withoutKey() {
        return new IdFormats(false, () -> {
            throw new IllegalStateException(
                    "This Jackson mapper does not have the key of @PublicId. Use Boot's mapper, or add the bean firnJackson3Module to this one.");
        });
    }

    public static IdGenerationException noKey(String where) {
        return new IdGenerationException(
                "@PublicId is " + where + ", and needs firn.public-id.key, which has no default.",
                "Make one with: openssl rand -base64 32",
                null);
    }

    public boolean hasKey() {
        return hasKey;
    }

    public static boolean isTyped(Class<?> type) {
        return TypedId.class.isAssignableFrom(type);
    }

    public static boolean isLong(Class<?> type) {
        return type == long.class || type == Long.class;
    }

    public PublicIdAnnotations annotationsOf(Class<?> type) {
        return annotations.computeIfAbsent(type, PublicIdAnnotations::of);
    }

    /** Returns the format that a class has wherever it is used, or null if it is neither a typed ID nor annotated as one. */
    public @Nullable IdFormat of(Class<?> type) {
        PublicId publicId = annotationsOf(type).onClass();
        if (isTyped(type)) {
            return new Format(type, publicId);
        }
        return publicId == null
                ? null
                : new IdFormat.Refused(
                        "@PublicId is on " + type.getName() + ", which is no typed ID.",
                        "Let it implement dev.firn.TypedId, or annotate the properties that hold IDs.");
    }

    /** Returns the format of an annotated property or parameter, whose values are of this type. */
    public IdFormat of(Class<?> type, PublicId publicId, Object element) {
        return isTyped(type) || isLong(type)
                ? new Format(type, publicId)
                : new IdFormat.Refused(
                        "@PublicId is on " + element + ", which holds " + type.getSimpleName() + ".",
                        "Put it on a long, a Long, a typed ID, or a collection of them.");
    }

    /** Returns the format of an entity's key, or null if that is neither typed nor public. */
    public @Nullable IdFormat ofKey(Class<?> entity) {
        PublicIdAnnotations all = annotationsOf(entity);
        if (all.key() == null) {
            return null;
        }
        PublicIdAnnotations.Key key = all.key();
        PublicId publicId = all.byName().get(key.name());
        return publicId == null ? of(key.type()) : of(key.type(), publicId, "the key of " + entity.getName());
    }

    private PublicIds scoped(PublicId publicId) {
        return byScope.computeIfAbsent(publicId.value(), scope -> keys.get().scoped(scope));
    }

    private static LongFunction<?> factory(Class<?> type) {
        try {
            return TypedIdFactory.of(type.asSubclass(TypedId.class));
        } catch (IllegalArgumentException e) {
            // Not the caller's fault, so no status 400.
            throw new IllegalStateException(e.getMessage());
        }
    }

    private final class Format implements IdFormat {
        private final Class<?> type;
        private final @Nullable PublicId publicId;

        Format(Class<?> type, @Nullable PublicId publicId) {
            this.type = type;
            this.publicId = publicId;
        }

        @Override
        public String write(Object id) {
            long value = id instanceof TypedId typed ? typed.value() : (Long) id;
            // A public type may stand where only its interface is declared.
            PublicId scope = publicId == null ? annotationsOf(id.getClass()).onClass() : publicId;
            return scope == null ? Long.toString(value) : scoped(scope).encode(value);
        }

        @Override
        public Object read(String text) {
            long value = publicId == null ? parse(text) : scoped(publicId).decode(text);
            if (!isTyped(type)) {
                return value;
            }
            LongFunction<?> factory = factories.computeIfAbsent(type, IdFormats::factory);
            try {
                return factory.apply(value);
            } catch (RuntimeException e) {
                // The constructor's own message may quote the raw ID, and can reach the caller.
                throw new IllegalArgumentException("The text is no " + type.getSimpleName() + "."
                        + (publicId == null ? " " + e.getMessage() : ""));
            }
        }

        @Override
        public boolean isPublic() {
            return publicId != null;
        }

        /** An ID has one spelling, so no sign, blank, leading zero or foreign digit. */
        private long parse(String text) {
            try {
                long value = Long.parseLong(text);
                if (Long.toString(value).equals(text)) {
                    return value;
                }
            } catch (NumberFormatException e) {
                // Refused below.
            }
            throw new IllegalArgumentException(
                    "The text is no " + type.getSimpleName() + ". Pass its digits exactly as they were issued.");
        }
    }
}
