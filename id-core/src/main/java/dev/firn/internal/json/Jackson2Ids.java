package dev.firn.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.deser.ContextualDeserializer;
import com.fasterxml.jackson.databind.deser.ContextualKeyDeserializer;
import com.fasterxml.jackson.databind.deser.ResolvableDeserializer;
import com.fasterxml.jackson.databind.deser.std.StdScalarDeserializer;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.jsontype.TypeDeserializer;
import com.fasterxml.jackson.databind.ser.ContextualSerializer;
import com.fasterxml.jackson.databind.ser.std.StdScalarSerializer;
import dev.firn.TypedId;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Applies {@link StoredIds} in Jackson 2. A class keeps its own form if it names a serializer, or its {@code @JsonValue} is no {@code long}. */
public final class Jackson2Ids {
    private Jackson2Ids() {}

    /** Returns the digits of a whole number or of {@code {"value": n}}, or else null. A fraction may have been rounded on its way. */
    public static @Nullable String digitsAt(JsonParser json, DeserializationContext context) throws IOException {
        // Where the object began with a type hint, Jackson has read past that.
        if (json.hasToken(JsonToken.START_OBJECT) || json.hasToken(JsonToken.FIELD_NAME)) {
            JsonNode object = context.readTree(json);
            Map<String, String> fields = new HashMap<>();
            object.fieldNames()
                    .forEachRemaining(name -> fields.put(name, object.get(name).asText()));
            return StoredIds.digitsIn(fields);
        }
        return json.hasToken(JsonToken.VALUE_NUMBER_INT) ? json.getText() : null;
    }

    private static StoredIds of(@Nullable BeanProperty property) {
        return new StoredIds(property == null ? null : property::getAnnotation);
    }

    private static Optional<AnnotatedMember> ownFormOf(BeanDescription bean) {
        return Optional.ofNullable(bean.findJsonValueAccessor())
                .filter(value -> StoredIds.isOwnForm(value.getRawType()));
    }

    private static String write(StoredIds ids, TypedId id, SerializerProvider context) {
        return ids.write(
                id,
                context.getAttribute(StoredIds.ATTRIBUTE),
                type -> context.getConfig().findMixInClassFor(type) != null);
    }

    private static Object read(StoredIds ids, Class<?> type, String text, DeserializationContext context)
            throws IOException {
        try {
            return ids.read(type, text);
        } catch (IllegalArgumentException e) {
            throw context.weirdStringException(text, type, e.getMessage());
        }
    }

    public static final class Writer extends StdScalarSerializer<TypedId> implements ContextualSerializer {
        private final StoredIds ids;
        private final Map<Class<?>, Optional<AnnotatedMember>> ownForms = new ConcurrentHashMap<>();

        public Writer() {
            this(null);
        }

        private Writer(@Nullable BeanProperty property) {
            super(TypedId.class);
            ids = of(property);
        }

        @Override
        public JsonSerializer<?> createContextual(SerializerProvider context, @Nullable BeanProperty property) {
            return new Writer(property);
        }

        @Override
        public void serialize(TypedId id, JsonGenerator json, SerializerProvider context) throws IOException {
            String digits = write(ids, id, context);
            Optional<AnnotatedMember> own = ownForms.computeIfAbsent(id.getClass(), type -> {
                Optional<AnnotatedMember> found =
                        ownFormOf(context.getConfig().introspect(context.constructType(type)));
                found.ifPresent(value -> value.fixAccess(true));
                return found;
            });
            if (own.isPresent()) {
                context.defaultSerializeValue(own.get().getValue(id), json);
            } else {
                json.writeString(digits);
            }
        }
    }

    public static final class KeyWriter extends JsonSerializer<TypedId> implements ContextualSerializer {
        private final StoredIds ids;

        public KeyWriter() {
            this(null);
        }

        private KeyWriter(@Nullable BeanProperty property) {
            ids = of(property);
        }

        @Override
        public JsonSerializer<?> createContextual(SerializerProvider context, @Nullable BeanProperty property) {
            return new KeyWriter(property);
        }

        @Override
        public void serialize(TypedId id, JsonGenerator json, SerializerProvider context) throws IOException {
            json.writeFieldName(write(ids, id, context));
        }
    }

    public static final class Reader extends StdScalarDeserializer<Object> implements ContextualDeserializer {
        private final StoredIds ids;
        private final @Nullable JsonDeserializer<?> own;

        public Reader() {
            this(TypedId.class, null, null);
        }

        private Reader(Class<?> type, @Nullable BeanProperty property, @Nullable JsonDeserializer<?> own) {
            super(type);
            this.ids = of(property);
            this.own = own;
        }

        @Override
        public JsonDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty property)
                throws JsonMappingException {
            JavaType type = context.getContextualType();
            BeanDescription bean = context.getConfig().introspect(type);
            JsonSerialize writing = bean.getClassInfo().getAnnotation(JsonSerialize.class);
            if (ownFormOf(bean).isEmpty() && (writing == null || writing.using() == Writer.class)) {
                return new Reader(type.getRawClass(), property, null);
            }
            JsonDeserializer<?> own = context.getFactory().createBeanDeserializer(context, type, bean);
            if (own instanceof ResolvableDeserializer resolvable) {
                resolvable.resolve(context);
            }
            return new Reader(type.getRawClass(), property, own);
        }

        @Override
        public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
            boolean isText = json.hasToken(JsonToken.VALUE_STRING);
            if (own != null) {
                try {
                    return own.deserialize(json, context);
                } catch (JsonMappingException e) {
                    // A mapper with Firn's module writes digits for such a class too.
                    if (!isText || Digits.parse(json.getText()).isEmpty()) {
                        throw e;
                    }
                }
            }
            String text = isText ? json.getText() : digitsAt(json, context);
            return read(ids, handledType(), text == null ? "" : text, context);
        }

        @Override
        public Object deserializeWithType(JsonParser json, DeserializationContext context, TypeDeserializer hints)
                throws IOException {
            return hints.deserializeTypedFromAny(json, context);
        }
    }

    public static final class KeyReader extends KeyDeserializer implements ContextualKeyDeserializer {
        private final Class<?> type;
        private final StoredIds ids;

        public KeyReader() {
            this(TypedId.class, null);
        }

        private KeyReader(Class<?> type, @Nullable BeanProperty property) {
            this.type = type;
            this.ids = of(property);
        }

        /** The type at hand is that of the map. */
        @Override
        public KeyDeserializer createContextual(DeserializationContext context, @Nullable BeanProperty property) {
            return new KeyReader(context.getContextualType().getKeyType().getRawClass(), property);
        }

        @Override
        public Object deserializeKey(String key, DeserializationContext context) throws IOException {
            return read(ids, type, key, context);
        }
    }
}
