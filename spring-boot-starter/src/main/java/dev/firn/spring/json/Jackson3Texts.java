package dev.firn.spring.json;

import dev.firn.TypedId;
import dev.firn.internal.json.Jackson3Ids;
import dev.firn.internal.json.StoredIds;
import dev.firn.spring.text.IdFormat;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamContext;
import tools.jackson.core.io.NumberOutput;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.KeyDeserializer;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.std.StdScalarDeserializer;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.jsontype.TypeDeserializer;
import tools.jackson.databind.ser.std.StdScalarSerializer;

/** The handlers by which Jackson 3 writes and reads an ID in a given format. */
final class Jackson3Texts {
    private Jackson3Texts() {}

    static Audience audienceOf(Object serialization) {
        return Audience.of(((SerializationContext) serialization).getAttribute(StoredIds.ATTRIBUTE));
    }

    private static Object read(
            IdFormat format,
            Class<?> wanted,
            @Nullable String string,
            @Nullable String digits,
            DeserializationContext context) {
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
        public void serialize(Object id, JsonGenerator json, SerializationContext context) {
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

    static final class KeyEncoder extends ValueSerializer<Object> {
        private final IdFormat format;

        KeyEncoder(IdFormat format) {
            this.format = format;
        }

        @Override
        public void serialize(Object id, JsonGenerator json, SerializationContext context) {
            json.writeName(audienceOf(context).write(format, id).toString());
        }
    }

    static final class Decoder extends StdScalarDeserializer<Object> {
        private final IdFormat format;
        /** Gives the test of whether a member is an entity's key that may hold its stored value just now. */
        private final Function<AnnotatedMember, StoredKeys> entityKeys;

        private final StoredKeys storedKeys;

        Decoder(IdFormat format, Class<?> wanted) {
            this(format, wanted, member -> StoredKeys.NEVER);
        }

        Decoder(IdFormat format, Class<?> wanted, Function<AnnotatedMember, StoredKeys> entityKeys) {
            this(format, wanted, entityKeys, StoredKeys.NEVER);
        }

        private Decoder(
                IdFormat format,
                Class<?> wanted,
                Function<AnnotatedMember, StoredKeys> entityKeys,
                StoredKeys storedKeys) {
            super(wanted);
            this.format = format;
            this.entityKeys = entityKeys;
            this.storedKeys = storedKeys;
        }

        /** Only now is it known whether Kotlin's module wants a value class or its value. */
        @Override
        public ValueDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty property) {
            JavaType wanted = context.getContextualType();
            AnnotatedMember member = property == null ? null : property.getMember();
            StoredKeys keys =
                    member == null || member.getMember() == null ? StoredKeys.NEVER : entityKeys.apply(member);
            return wanted == null ? this : new Decoder(format, wanted.getRawClass(), entityKeys, keys);
        }

        @Override
        public Object deserialize(JsonParser json, DeserializationContext context) {
            String string = json.hasToken(JsonToken.VALUE_STRING) ? json.getString() : null;
            String digits = Jackson3Ids.digitsAt(json, context);
            try {
                return read(format, handledType(), string, digits, context);
            } catch (MismatchedInputException e) {
                TokenStreamContext outer = json.streamReadContext().getParent();
                if (outer != null && outer.inRoot() && storedKeys.areBeingRead()) {
                    return context.readValue(json, handledType());
                }
                throw e;
            }
        }

        @Override
        public Object deserializeWithType(JsonParser json, DeserializationContext context, TypeDeserializer hints) {
            return hints.deserializeTypedFromAny(json, context);
        }
    }

    static final class KeyDecoder extends KeyDeserializer {
        private final IdFormat format;

        KeyDecoder(IdFormat format) {
            this.format = format;
        }

        @Override
        public Object deserializeKey(String key, DeserializationContext context) {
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
        public ValueInstantiator createContextual(DeserializationContext context, BeanDescription.Supplier bean) {
            return new FromText(delegate().createContextual(context, bean), format);
        }

        @Override
        public boolean canCreateFromString() {
            return true;
        }

        @Override
        public Object createFromString(DeserializationContext context, String text) {
            return delegate().canCreateFromString()
                    ? super.createFromString(context, text)
                    : super.createFromLong(context, (Long) read(format, Long.class, text, null, context));
        }

        @Override
        public Object createFromInt(DeserializationContext context, int number) {
            return createFromLong(context, number);
        }

        @Override
        public Object createFromLong(DeserializationContext context, long number) {
            return super.createFromLong(context, (Long) read(format, Long.class, null, Long.toString(number), context));
        }
    }
}
