package dev.firn.spring.json;

import com.fasterxml.jackson.annotation.ObjectIdGenerator;
import dev.firn.spring.text.IdFormat;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives Jackson 2 or 3 the text of an ID to refer to an object by. It would otherwise write the value past all serializers. */
final class ObjectIdTexts extends ObjectIdGenerator<Object> {
    private final ObjectIdGenerator<?> ids;
    private final IdFormat format;

    /** Finds the audience from the context of a serialization. */
    private final Function<Object, Audience> audiences;

    private final Audience audience;

    ObjectIdTexts(ObjectIdGenerator<?> ids, IdFormat format, Function<Object, Audience> audiences) {
        this(ids, format, audiences, Audience.WEB);
    }

    private ObjectIdTexts(
            ObjectIdGenerator<?> ids, IdFormat format, Function<Object, Audience> audiences, Audience audience) {
        this.ids = ids;
        this.format = format;
        this.audiences = audiences;
        this.audience = audience;
    }

    @Override
    public @Nullable Object generateId(Object owner) {
        Object id = ids.generateId(owner);
        return id == null ? null : audience.write(format, id).toString();
    }

    @Override
    public Class<?> getScope() {
        return ids.getScope();
    }

    @Override
    public boolean canUseFor(ObjectIdGenerator<?> other) {
        return other instanceof ObjectIdTexts texts && ids.canUseFor(texts.ids);
    }

    @Override
    public ObjectIdGenerator<Object> forScope(Class<?> scope) {
        return new ObjectIdTexts(ids.forScope(scope), format, audiences, audience);
    }

    @Override
    public ObjectIdGenerator<Object> newForSerialization(Object context) {
        return new ObjectIdTexts(ids, format, audiences, audiences.apply(context));
    }

    @Override
    public IdKey key(Object key) {
        return ids.key(key);
    }
}
