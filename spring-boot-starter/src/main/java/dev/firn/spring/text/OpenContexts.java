package dev.firn.spring.text;

import dev.firn.spring.PublicId;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Lends the keys of the open application contexts to mappers that belong to none, so that they can read public text. */
final class OpenContexts {
    /** Static, because Jackson makes the handlers of such a mapper, and passes them nothing that leads to a context. */
    private static final Set<Scopes> WITH_KEYS = ConcurrentHashMap.newKeySet();

    private OpenContexts() {}

    static void add(Scopes scopes) {
        WITH_KEYS.add(scopes);
    }

    static void remove(Scopes scopes) {
        WITH_KEYS.remove(scopes);
    }

    /** A wrong key turns half of all texts into some other ID, so the contexts that can read the text must agree. */
    static long decode(PublicId publicId, String text) {
        Set<Long> ids = new HashSet<>();
        RuntimeException failure = new IllegalStateException(
                "The text is not an ID's digits, and no Spring context with firn.public-id.key is open to read it as a public ID.");
        for (Scopes scopes : WITH_KEYS) {
            try {
                ids.add(scopes.of(publicId).decode(text));
            } catch (IllegalArgumentException e) {
                failure = e;
            }
        }
        if (ids.isEmpty()) {
            throw failure;
        }
        if (ids.size() > 1) {
            throw new IllegalStateException(
                    "Several Spring contexts are open, and their keys read this public ID differently. Read it with the mapper of its own context.");
        }
        return ids.iterator().next();
    }
}
