package dev.firn.spring.graphql;

import dev.firn.PublicIds;
import dev.firn.TypedId;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.data.domain.KeysetScrollPosition;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.graphql.data.pagination.CursorStrategy;

/**
 * Keeps raw IDs out of keyset cursors, which are otherwise readable JSON in Base64. A position does not say which of its keys are
 * IDs, so every {@code long} that could be one becomes public text, and its name gets a mark.
 */
record PublicCursors(CursorStrategy<ScrollPosition> plain, PublicIds keys) implements CursorStrategy<ScrollPosition> {
    static final String SCOPE = "firn.cursor";

    /** No property's name begins with it. */
    private static final String MARK = "#";

    @Override
    public boolean supports(Class<?> type) {
        return plain.supports(type);
    }

    @Override
    public String toCursor(ScrollPosition position) {
        if (!(position instanceof KeysetScrollPosition keyset)) {
            return plain.toCursor(position);
        }
        Map<String, Object> hidden = new LinkedHashMap<>();
        keyset.getKeys().forEach((name, key) -> {
            Object value = key instanceof TypedId typed ? (Object) typed.value() : key;
            if (value instanceof Long id && id >= 0) {
                hidden.put(MARK + name, keys.encode(id));
            } else {
                hidden.put(name, value);
            }
        });
        return plain.toCursor(ScrollPosition.of(hidden, keyset.getDirection()));
    }

    @Override
    public ScrollPosition fromCursor(String cursor) {
        ScrollPosition position = plain.fromCursor(cursor);
        if (!(position instanceof KeysetScrollPosition keyset)) {
            return position;
        }
        Map<String, Object> raw = new LinkedHashMap<>();
        keyset.getKeys().forEach((name, key) -> {
            if (name.startsWith(MARK)) {
                raw.put(name.substring(MARK.length()), keys.decode(String.valueOf(key)));
            } else {
                raw.put(name, key);
            }
        });
        return ScrollPosition.of(raw, keyset.getDirection());
    }
}
