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
import tools.jackson.databind.DatabindContext;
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

    private static Optional<AnnotatedMember> ownFormOf(Class<?> type, DatabindContext context) {
        Optional<AnnotatedMember> accessor = Optional.ofNullable(
                        context.introspectBeanDescription(context.constructType(type))
                                .findJsonValueAccessor())
                .filter(value -> StoredIds.isOwnForm(value.getRawType()));
        accessor.ifPresent(value -> value.fixAccess(true));
        return accessor;
    }

    /** Returns the digits of an ID, or else its own form. */
    private static Object formOf(
            StoredIds ids,
            Map<Class<?>, Optional<AnnotatedMember>> ownForms,
            TypedId id,
            SerializationContext context) {
        String digits = write(ids, id, context);
        return ownForms.computeIfAbsent(id.getClass(), type -> ownFormOf(type, context))
                .map(value -> value.getValue(id))
                .orElse(digits);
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
            Object own = formOf(ids, ownForms, id, context);
            if (own instanceof String text) {
                json.writeString(text);
            } else {
                context.writeValue(json, own);
            }
        }
    }

    public static final class KeyWriter extends ValueSerializer<TypedId> {
        private final StoredIds ids;
        private final Map<Class<?>, Optional<AnnotatedMember>> ownForms = new ConcurrentHashMap<>();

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
            json.writeName(formOf(ids, ownForms, id, context).toString());
        }
    }

    public static final class Reader extends StdScalarDeserializer<Object> {
        private final StoredIds ids;
        private final @Nullable ValueDeserializer<?> own;
        private final @Nullable AnnotatedMember ownForm;

        public Reader() {
            this(TypedId.class, null, null, null);
        }

        private Reader(
                Class<?> type,
                @Nullable BeanProperty property,
                @Nullable ValueDeserializer<?> own,
                @Nullable AnnotatedMember ownForm) {
            super(type);
            this.ids = of(property);
            this.own = own;
            this.ownForm = ownForm;
        }

        @Override
        public ValueDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty property) {
            JavaType type = context.getContextualType();
            BeanDescription bean = context.introspectBeanDescription(type);
            JsonSerialize writing = bean.getClassInfo().getAnnotation(JsonSerialize.class);
            AnnotatedMember ownForm = ownFormOf(type.getRawClass(), context).orElse(null);
            if (ownForm == null && (writing == null || writing.using() == Writer.class)) {
                return new Reader(type.getRawClass(), property, null, null);
            }
            ValueDeserializer<?> own = BeanDeserializerFactory.instance.createBeanDeserializer(
                    context, type, context.lazyIntrospectBeanDescription(type));
            own.resolve(context);
            return new Reader(type.getRawClass(), property, own, ownForm);
        }

        /** A mapper with Firn's module writes digits even for a class with a form of its own, so those are read too. */
        @Override
        public Object deserialize(JsonParser json, DeserializationContext context) {
            String string = json.hasToken(JsonToken.VALUE_STRING) ? json.getString() : null;
            if (own != null) {
                boolean mayBeDigits = string != null && Digits.parse(string).isPresent();
                try {
                    Object id = own.deserialize(json, context);
                    if (!mayBeDigits
                            || ownForm == null
                            || String.valueOf(ownForm.getValue(id)).equals(string)) {
                        return id;
                    }
                } catch (DatabindException e) {
                    if (!mayBeDigits) {
                        throw e;
                    }
                }
            }
            String text = string != null ? string : digitsAt(json, context);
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
        private final boolean hasOwnForm;

        public KeyReader() {
            this(TypedId.class, null, false);
        }

        private KeyReader(Class<?> type, @Nullable BeanProperty property, boolean hasOwnForm) {
            this.type = type;
            this.ids = of(property);
            this.hasOwnForm = hasOwnForm;
        }

        /** The type at hand is that of the map. */
        @Override
        public KeyDeserializer createContextual(DeserializationContext context, @Nullable BeanProperty property) {
            Class<?> keys = context.getContextualType().getKeyType().getRawClass();
            return new KeyReader(keys, property, ownFormOf(keys, context).isPresent());
        }

        @Override
        public Object deserializeKey(String key, DeserializationContext context) {
            return hasOwnForm
                    ? context.readTreeAsValue(context.getNodeFactory().stringNode(key), type)
                    : read(ids, type, key, context);
        }
    }
}
