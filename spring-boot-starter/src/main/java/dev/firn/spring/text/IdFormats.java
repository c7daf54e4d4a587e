package dev.firn.spring.text;

import dev.firn.IdGenerationException;
import dev.firn.PublicIds;
import dev.firn.TypedId;
import dev.firn.internal.TypedIdFactory;
import dev.firn.spring.PublicId;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;

/** Gives each class, property and parameter its format, with the application's keys. It remembers what it has learnt about each class. */
public final class IdFormats implements AutoCloseable {
    public static final String NOT_THE_CONTEXTS_MAPPER =
            "Spring's web classes have built this Jackson mapper, and it does not have the key of @PublicId."
                    + " For an HTTP client, start from the builder that Boot injects, or make the client a bean."
                    + " For storage, give the mapper the attribute firn.ids=stored, and it writes digits.";

    private enum Keys {
        SET,
        MISSING,
        OUTSIDE_A_CONTEXT
    }

    private final Keys keys;
    private final Scopes scopes;
    private final LongPredicate acceptedRaw;
    private final Map<Class<?>, PublicIdAnnotations> annotations = new ConcurrentHashMap<>();
    private final Map<Class<?>, LongFunction<?>> factories = new ConcurrentHashMap<>();

    private IdFormats(Keys keys, Supplier<PublicIds> ring, LongPredicate acceptedRaw) {
        this.keys = keys;
        this.scopes = new Scopes(ring);
        this.acceptedRaw = acceptedRaw;
    }

    /**
     * Returns the formats of an application context. Until they are closed, mappers outside the context read with its keys too.
     *
     * @param acceptedRaw the keys that a client may send in place of their public IDs
     */
    public static IdFormats from(ObjectProvider<PublicIds> bean, boolean isDefined, LongPredicate acceptedRaw) {
        IdFormats formats = new IdFormats(
                isDefined ? Keys.SET : Keys.MISSING,
                () -> bean.getIfAvailable(() -> {
                    throw new IllegalStateException(noKey("in use").getMessage());
                }),
                acceptedRaw);
        if (isDefined) {
            OpenContexts.add(formats.scopes);
        }
        return formats;
    }

    /** Returns formats for a mapper that belongs to no context. They read digits and public text, and refuse to write a public ID. */
    public static IdFormats withoutKey() {
        return new IdFormats(
                Keys.OUTSIDE_A_CONTEXT,
                () -> {
                    throw new IllegalStateException(NOT_THE_CONTEXTS_MAPPER);
                },
                key -> true);
    }

    @Override
    public void close() {
        OpenContexts.remove(scopes);
    }

    public static IdGenerationException noKey(String where) {
        return new IdGenerationException(
                "@PublicId is " + where + ", and needs firn.public-id.key, which has no default.",
                "Make one with: openssl rand -base64 32",
                null);
    }

    public boolean hasKey() {
        return keys == Keys.SET;
    }

    public Scopes scopes() {
        return scopes;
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
            return new DeclaredFormat(this, type, publicId);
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
                ? new DeclaredFormat(this, type, publicId)
                : new IdFormat.Refused(
                        "@PublicId is on " + element + ", which holds " + type.getSimpleName() + ".",
                        "Put it on a long, a Long, a typed ID, or a collection of them.");
    }

    /** Returns the format of a property or parameter that may have an annotation, and else that of its type. */
    public @Nullable IdFormat ofDeclared(Class<?> type, @Nullable PublicId publicId, Object element) {
        return publicId == null ? of(type) : of(type, publicId, element);
    }

    /** Returns the format of an entity's key, or null if that is neither typed nor public. */
    public @Nullable IdFormat ofKey(Class<?> entity) {
        PublicIdAnnotations all = annotationsOf(entity);
        if (all.key() == null) {
            return null;
        }
        PublicIdAnnotations.Key key = all.key();
        PublicId publicId = all.byName().get(key.name());
        return ofDeclared(key.type(), publicId, "the key of " + entity.getName());
    }

    /** Refuses a {@code long} property without the annotation, if it may be the way into a field that has it. */
    public void checkUnannotated(Class<?> owner, String property, Class<?> type) {
        if (isLong(type) && annotationsOf(owner).mayTake(property)) {
            throw new IllegalStateException(
                    owner.getName() + "." + property
                            + " may set the field that has @PublicId. Annotate it too, or give that field an accessor of its name.");
        }
    }

    boolean isOutsideAContext() {
        return keys == Keys.OUTSIDE_A_CONTEXT;
    }

    boolean acceptsRaw(long key) {
        return acceptedRaw.test(key);
    }

    LongFunction<?> factoryOf(Class<?> type) {
        return factories.computeIfAbsent(type, IdFormats::factory);
    }

    private static LongFunction<?> factory(Class<?> type) {
        try {
            return TypedIdFactory.of(type.asSubclass(TypedId.class));
        } catch (IllegalArgumentException e) {
            // Not the caller's fault, so no status 400.
            throw new IllegalStateException(e.getMessage());
        }
    }
}
