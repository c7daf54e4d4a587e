package dev.firn.spring.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.ContextualDeserializer;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.deser.std.StdScalarDeserializer;
import com.fasterxml.jackson.databind.jsontype.TypeDeserializer;
import com.fasterxml.jackson.databind.ser.std.StdScalarSerializer;
import dev.firn.TypedId;
import dev.firn.internal.json.Jackson2Ids;
import dev.firn.internal.json.StoredIds;
import dev.firn.spring.text.IdFormat;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The handlers by which Jackson 2 writes and reads an ID in a given format. */
final class Jackson2Texts {
    private Jackson2Texts() {}

    static Audience audienceOf(Object serialization) {
        return Audience.of(((SerializerProvider) serialization).getAttribute(StoredIds.ATTRIBUTE));
    }

    private static Object read(
            IdFormat format,
            Class<?> wanted,
            @Nullable String string,
            @Nullable String digits,
            DeserializationContext context)
            throws IOException {
        try {
            return Audience.of(context.getAttribute(StoredIds.ATTRIBUTE)).read(format, wanted, string, digits);
        } catch (IllegalArgumentException e) {
            throw context.weirdStringException(string == null ? digits : string, wanted, e.getMessage())
                    .withCause(e);
        } catch (IllegalStateException e) {
            return context.reportBadDefinition(wanted, e.getMessage());
        }
    }

    static final class Encoder extends StdScalarSerializer<Object> {
        private final IdFormat format;

        Encoder(IdFormat format) {
            super(Object.class);
            this.format = format;
        }

        @Override
        public void serialize(Object id, JsonGenerator json, SerializerProvider context) throws IOException {
            if (format.isAlwaysDigits(id)) {
                // The common case, with no string in between.
                char[] digits = new char[20];
                json.writeString(digits, 0, NumberOutput.outputLong(((TypedId) id).value(), digits, 0));
                return;
            }
            Object written = audienceOf(context).write(format, id);
            if (written instanceof Long number) {
                json.writeNumber(number);
            } else {
                json.writeString((String) written);
            }
        }
    }

    static final class KeyEncoder extends JsonSerializer<Object> {
        private final IdFormat format;

        KeyEncoder(IdFormat format) {
            this.format = format;
        }

        @Override
        public void serialize(Object id, JsonGenerator json, SerializerProvider context) throws IOException {
            json.writeFieldName(audienceOf(context).write(format, id).toString());
        }
    }

    static final class Decoder extends StdScalarDeserializer<Object> implements ContextualDeserializer {
        private final IdFormat format;

        /** Whether a primitive may be absent, as it may in a mapper without Firn's modules. */
        private final boolean isOptional;

        Decoder(IdFormat format, Class<?> wanted) {
            this(format, wanted, false);
        }

        Decoder(IdFormat format, Class<?> wanted, boolean isOptional) {
            super(wanted);
            this.format = format;
            this.isOptional = isOptional;
        }

        @Override
        public @Nullable Object getNullValue(DeserializationContext context) {
            return isOptional && handledType() == long.class ? (Object) 0L : null;
        }

        /** Only now is it known whether Kotlin's module wants a value class or its value. */
        @Override
        public JsonDeserializer<?> createContextual(DeserializationContext context, BeanProperty property) {
            JavaType wanted = context.getContextualType();
            return wanted == null ? this : new Decoder(format, wanted.getRawClass(), isOptional);
        }

        @Override
        public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
            String string = json.hasToken(JsonToken.VALUE_STRING) ? json.getText() : null;
            String digits = Jackson2Ids.digitsAt(json, context);
            return read(format, handledType(), string, digits, context);
        }

        @Override
        public Object deserializeWithType(JsonParser json, DeserializationContext context, TypeDeserializer hints)
                throws IOException {
            return hints.deserializeTypedFromAny(json, context);
        }
    }

    static final class KeyDecoder extends KeyDeserializer {
        private final IdFormat format;

        KeyDecoder(IdFormat format) {
            this.format = format;
        }

        @Override
        public Object deserializeKey(String key, DeserializationContext context) throws IOException {
            return read(format, Object.class, key, null, context);
        }
    }

    /** Jackson hands a bare number to a constructor without a look at its annotations. */
    static final class FromText extends ValueInstantiator.Delegating {
        private final IdFormat format;

        FromText(ValueInstantiator creators, IdFormat format) {
            super(creators);
            this.format = format;
        }

        @Override
        public ValueInstantiator createContextual(DeserializationContext context, BeanDescription bean)
                throws JsonMappingException {
            return new FromText(delegate().createContextual(context, bean), format);
        }

        @Override
        public boolean canCreateFromString() {
            return true;
        }

        @Override
        public Object createFromString(DeserializationContext context, String text) throws IOException {
            return delegate().canCreateFromString()
                    ? super.createFromString(context, text)
                    : super.createFromLong(context, (Long) read(format, Long.class, text, null, context));
        }

        @Override
        public Object createFromInt(DeserializationContext context, int number) throws IOException {
            return createFromLong(context, number);
        }

        @Override
        public Object createFromLong(DeserializationContext context, long number) throws IOException {
            return super.createFromLong(context, (Long) read(format, Long.class, null, Long.toString(number), context));
        }
    }
}
