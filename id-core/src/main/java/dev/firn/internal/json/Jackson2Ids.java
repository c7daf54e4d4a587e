package dev.firn.internal.json;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DatabindContext;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.deser.ContextualDeserializer;
import com.fasterxml.jackson.databind.deser.ContextualKeyDeserializer;
import com.fasterxml.jackson.databind.deser.ResolvableDeserializer;
import com.fasterxml.jackson.databind.deser.std.StdScalarDeserializer;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.jsontype.TypeDeserializer;
import com.fasterxml.jackson.databind.ser.BeanSerializerFactory;
import com.fasterxml.jackson.databind.ser.ContextualSerializer;
import com.fasterxml.jackson.databind.ser.ResolvableSerializer;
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

    /** Such a property has no value of its own that digits could stand in, so Jackson takes the ID apart. */
    private static boolean isUnwrapped(@Nullable BeanProperty property) {
        return property != null && property.getAnnotation(JsonUnwrapped.class) != null;
    }

    private static BeanDescription describe(JavaType type, DatabindContext context) {
        return context.getConfig() instanceof SerializationConfig writing
                ? writing.introspect(type)
                : ((DeserializationConfig) context.getConfig()).introspect(type);
    }

    private static Optional<AnnotatedMember> ownFormOf(Class<?> type, DatabindContext context) {
        Optional<AnnotatedMember> accessor = Optional.ofNullable(
                        describe(context.constructType(type), context).findJsonValueAccessor())
                .filter(value -> StoredIds.isOwnForm(value.getRawType()));
        accessor.ifPresent(value -> value.fixAccess(true));
        return accessor;
    }

    /** Returns the digits of an ID, or else its own form. */
    private static Object formOf(
            StoredIds ids, Map<Class<?>, Optional<AnnotatedMember>> ownForms, TypedId id, SerializerProvider context) {
        String digits = write(ids, id, context);
        return ownForms.computeIfAbsent(id.getClass(), type -> ownFormOf(type, context))
                .map(value -> value.getValue(id))
                .orElse(digits);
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
        public JsonSerializer<?> createContextual(SerializerProvider context, @Nullable BeanProperty property)
                throws JsonMappingException {
            if (property != null && isUnwrapped(property)) {
                JavaType type = property.getType();
                JsonSerializer<?> bean = BeanSerializerFactory.instance.findBeanOrAddOnSerializer(
                        context, type, describe(type, context), false);
                ((ResolvableSerializer) bean).resolve(context);
                return bean;
            }
            return new Writer(property);
        }

        @Override
        public void serialize(TypedId id, JsonGenerator json, SerializerProvider context) throws IOException {
            Object own = formOf(ids, ownForms, id, context);
            if (own instanceof String text) {
                json.writeString(text);
            } else {
                context.defaultSerializeValue(own, json);
            }
        }
    }

    public static final class KeyWriter extends JsonSerializer<TypedId> implements ContextualSerializer {
        private final StoredIds ids;
        private final Map<Class<?>, Optional<AnnotatedMember>> ownForms = new ConcurrentHashMap<>();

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
            json.writeFieldName(formOf(ids, ownForms, id, context).toString());
        }
    }

    public static final class Reader extends StdScalarDeserializer<Object> implements ContextualDeserializer {
        private final StoredIds ids;
        private final @Nullable JsonDeserializer<?> own;
        private final @Nullable AnnotatedMember ownForm;

        public Reader() {
            this(TypedId.class, null, null, null);
        }

        private Reader(
                Class<?> type,
                @Nullable BeanProperty property,
                @Nullable JsonDeserializer<?> own,
                @Nullable AnnotatedMember ownForm) {
            super(type);
            this.ids = of(property);
            this.own = own;
            this.ownForm = ownForm;
        }

        @Override
        public JsonDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty property)
                throws JsonMappingException {
            JavaType type = context.getContextualType();
            BeanDescription bean = describe(type, context);
            JsonSerialize writing = bean.getClassInfo().getAnnotation(JsonSerialize.class);
            AnnotatedMember ownForm = ownFormOf(type.getRawClass(), context).orElse(null);
            if (ownForm == null && (writing == null || writing.using() == Writer.class) && !isUnwrapped(property)) {
                return new Reader(type.getRawClass(), property, null, null);
            }
            JsonDeserializer<?> own = context.getFactory().createBeanDeserializer(context, type, bean);
            if (own instanceof ResolvableDeserializer resolvable) {
                resolvable.resolve(context);
            }
            return isUnwrapped(property) ? own : new Reader(type.getRawClass(), property, own, ownForm);
        }

        /** A mapper with Firn's module writes digits even for a class with a form of its own, so those are read too. */
        @Override
        public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
            String string = json.hasToken(JsonToken.VALUE_STRING) ? json.getText() : null;
            if (own != null) {
                boolean mayBeDigits = string != null && Digits.parse(string).isPresent();
                try {
                    Object id = own.deserialize(json, context);
                    if (!mayBeDigits
                            || ownForm == null
                            || String.valueOf(ownForm.getValue(id)).equals(string)) {
                        return id;
                    }
                } catch (JsonMappingException e) {
                    if (!mayBeDigits) {
                        throw e;
                    }
                }
            }
            String text = string != null ? string : digitsAt(json, context);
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
        public Object deserializeKey(String key, DeserializationContext context) throws IOException {
            return hasOwnForm
                    ? context.readTreeAsValue(context.getNodeFactory().textNode(key), type)
                    : read(ids, type, key, context);
        }
    }
}
