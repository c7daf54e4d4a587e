package dev.firn.spring.text;

import dev.firn.IdGenerationException;
import dev.firn.PublicIds;
import dev.firn.spring.PublicId;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The application's keys under each scope and prefix that it has used so far. */
public final class Scopes {
    private final Supplier<PublicIds> keys;
    private final Map<PublicId, PublicIds> byAnnotation = new ConcurrentHashMap<>();
    private final Map<String, String> byPrefix = new ConcurrentHashMap<>();

    Scopes(Supplier<PublicIds> keys) {
        this.keys = keys;
    }

    /**
     * Returns the keys for an annotation, and remembers its prefix.
     *
     * @throws IdGenerationException if the prefix is malformed, or belongs to another scope
     */
    public PublicIds of(PublicId publicId) {
        return byAnnotation.computeIfAbsent(publicId, this::declare);
    }

    public PublicIds named(String scope) {
        return keys.get().scoped(scope);
    }

    public Optional<String> withPrefix(String prefix) {
        return Optional.ofNullable(byPrefix.get(prefix));
    }

    private PublicIds declare(PublicId publicId) {
        String scope = publicId.value();
        PublicIds scoped = named(scope);
        if (publicId.prefix().isEmpty()) {
            return scoped;
        }
        PublicIds prefixed;
        try {
            prefixed = scoped.prefixed(publicId.prefix());
        } catch (IllegalArgumentException e) {
            // The application is at fault, and not the client, so this must not become a status 400.
            throw e.getCause() instanceof IdGenerationException refusal ? refusal : e;
        }
        String owner = byPrefix.computeIfAbsent(publicId.prefix(), prefix -> scope);
        if (!owner.equals(scope)) {
            throw new IdGenerationException(
                    "The scopes '" + owner + "' and '" + scope + "' of @PublicId share the prefix '" + publicId.prefix()
                            + "'.",
                    "Give each scope a prefix of its own.",
                    null);
        }
        return prefixed;
    }
}
