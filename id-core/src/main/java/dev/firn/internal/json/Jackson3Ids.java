package dev.firn.internal.json;

import dev.firn.TypedId;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.KeyDeserializer;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.annotation.JsonSerialize;
import tools.jackson.databind.deser.BeanDeserializerFactory;
import tools.jackson.databind.deser.ContextualKeyDeserializer;
import tools.jackson.databind.deser.std.StdScalarDeserializer;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.jsontype.TypeDeserializer;
import tools.jackson.databind.ser.std.StdScalarSerializer;

/** Applies {@link StoredIds} in Jackson 3. A class keeps its own form if it names a serializer, or its {@code @JsonValue} is no {@code long}. */
public final class Jackson3Ids {
    private Jackson3Ids() {}

    /** Returns the digits of a whole number or of {@code {"value": n}}, or else null. A fraction may have been rounded on its way. */
    public static @Nullable String digitsAt(JsonParser json, DeserializationContext context) {
        // Where the object began with a type hint, Jackson has read past that.
        if (json.hasToken(JsonToken.START_OBJECT) || json.hasToken(JsonToken.PROPERTY_NAME)) {
            JsonNode object = context.readTree(json);
            Map<String, String> fields = new HashMap<>();
            object.forEachEntry((name, value) -> fields.put(name, value.asString("")));
            return StoredIds.digitsIn(fields);
        }
        return json.hasToken(JsonToken.VALUE_NUMBER_INT) ? json.getString() : null;
    }

    private static StoredIds of(@Nullable BeanProperty property) {
        return new StoredIds(property == null ? null : property::getAnnotation);
    }

    private static Optional<AnnotatedMember> ownFormOf(BeanDescription bean) {
        return Optional.ofNullable(bean.findJsonValueAccessor())
                .filter(value -> StoredIds.isOwnForm(value.getRawType()));
    }

    private static String write(StoredIds ids, TypedId id, SerializationContext context) {
        return ids.write(
                id,
                context.getAttribute(StoredIds.ATTRIBUTE),
                type -> context.getConfig().findMixInClassFor(type) != null);
    }

    private static Object read(StoredIds ids, Class<?> type, String text, DeserializationContext context) {
        try {
            return ids.read(type, text);
        } catch (IllegalArgumentException e) {
            throw context.weirdStringException(text, type, e.getMessage());
        }
    }

    public static final class Writer extends StdScalarSerializer<TypedId> {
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
        public ValueSerializer<?> createContextual(SerializationContext context, @Nullable BeanProperty property) {
            return new Writer(property);
        }

        @Override
        public void serialize(TypedId id, JsonGenerator json, SerializationContext context) {
            String digits = write(ids, id, context);
            Optional<AnnotatedMember> own = ownForms.computeIfAbsent(id.getClass(), type -> {
                Optional<AnnotatedMember> found =
                        ownFormOf(context.introspectBeanDescription(context.constructType(type)));
                found.ifPresent(value -> value.fixAccess(true));
                return found;
            });
            if (own.isPresent()) {
                context.writeValue(json, own.get().getValue(id));
            } else {
                json.writeString(digits);
            }
        }
    }

    public static final class KeyWriter extends ValueSerializer<TypedId> {
        private final StoredIds ids;

        public KeyWriter() {
            this(null);
        }

        private KeyWriter(@Nullable BeanProperty property) {
            ids = of(property);
        }

        @Override
        public ValueSerializer<?> createContextual(SerializationContext context, @Nullable BeanProperty property) {
            return new KeyWriter(property);
        }

        @Override
        public void serialize(TypedId id, JsonGenerator json, SerializationContext context) {
            json.writeName(write(ids, id, context));
        }
    }

    public static final class Reader extends StdScalarDeserializer<Object> {
        private final StoredIds ids;
        private final @Nullable ValueDeserializer<?> own;

        public Reader() {
            this(TypedId.class, null, null);
        }

        private Reader(Class<?> type, @Nullable BeanProperty property, @Nullable ValueDeserializer<?> own) {
            super(type);
            this.ids = of(property);
            this.own = own;
        }

        @Override
        public ValueDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty property) {
            JavaType type = context.getContextualType();
            BeanDescription bean = context.introspectBeanDescription(type);
            JsonSerialize writing = bean.getClassInfo().getAnnotation(JsonSerialize.class);
            if (ownFormOf(bean).isEmpty() && (writing == null || writing.using() == Writer.class)) {
                return new Reader(type.getRawClass(), property, null);
            }
            ValueDeserializer<?> own = BeanDeserializerFactory.instance.createBeanDeserializer(
                    context, type, context.lazyIntrospectBeanDescription(type));
            own.resolve(context);
            return new Reader(type.getRawClass(), property, own);
        }

        @Override
        public Object deserialize(JsonParser json, DeserializationContext context) {
            boolean isText = json.hasToken(JsonToken.VALUE_STRING);
            if (own != null) {
                try {
                    return own.deserialize(json, context);
                } catch (DatabindException e) {
                    // A mapper with Firn's module writes digits for such a class too.
                    if (!isText || Digits.parse(json.getString()).isEmpty()) {
                        throw e;
                    }
                }
            }
            String text = isText ? json.getString() : digitsAt(json, context);
            return read(ids, handledType(), text == null ? "" : text, context);
        }

        @Override
        public Object deserializeWithType(JsonParser json, DeserializationContext context, TypeDeserializer hints) {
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
        public Object deserializeKey(String key, DeserializationContext context) {
            return read(ids, type, key, context);
        }
    }
}
