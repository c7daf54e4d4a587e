package dev.firn.spring.publicid;

import dev.firn.PublicIds;
import dev.firn.spring.PublicId;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.ObjectProvider;

/** The application's {@link PublicIds}, for each scope that an annotation names. */
final class Scopes {
    private final ObjectProvider<PublicIds> root;
    private final Map<String, PublicIds> byScope = new ConcurrentHashMap<>();

    Scopes(ObjectProvider<PublicIds> root) {
        this.root = root;
    }

    PublicIds of(PublicId annotation) {
        return byScope.computeIfAbsent(
                annotation.value(),
                scope -> root.getIfAvailable(() -> {
                            throw new IllegalStateException(
                                    "@PublicId needs firn.public-id.key, which has no default. Make one with: openssl rand -base64 32");
                        })
                        .scoped(scope));
    }

    /** Throws unless the annotation is on something that holds IDs, where ignoring it would show them raw. */
    static void requireId(Class<?> type, Object member) {
        if (type != long.class && type != Long.class) {
            throw new IllegalStateException("@PublicId is on " + member + ", which holds " + type.getSimpleName()
                    + ". Put it on a long, a Long, or a collection of them.");
        }
    }
}
