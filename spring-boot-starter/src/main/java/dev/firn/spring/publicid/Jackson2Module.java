package dev.firn.spring.publicid;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedMethod;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.firn.PublicIds;
import dev.firn.spring.PublicId;
import java.io.IOException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/**
 * {@link PublicId} for Jackson 2.
 *
 * <p>A missing key or a wrong type fails only when a value is converted. If finding a serializer failed, Spring MVC would
 * pass on to a converter without this module, and show the raw ID.
 */
final class Jackson2Module extends SimpleModule {
    private final Scopes scopes;

    Jackson2Module(Scopes scopes) {
        super("firn-public-ids");
        this.scopes = scopes;
    }

    @Override
    public void setupModule(SetupContext context) {
        context.insertAnnotationIntrospector(new NopAnnotationIntrospector() {
            @Override
            public @Nullable Object findSerializer(Annotated member) {
                return find(member, false, Encoder::new);
            }

            @Override
            public @Nullable Object findContentSerializer(Annotated member) {
                return find(member, true, Encoder::new);
            }

            @Override
            public @Nullable Object findDeserializer(Annotated member) {
                return find(member, false, Decoder::new);
            }

            @Override
            public @Nullable Object findContentDeserializer(Annotated member) {
                return find(member, true, Decoder::new);
            }
        });
    }

    private @Nullable Object find(Annotated member, boolean ofContent, Function<Supplier<PublicIds>, Object> handler) {
        PublicId annotation = member.getAnnotation(PublicId.class);
        if (annotation == null) {
            return null;
        }
        JavaType type = member instanceof AnnotatedMethod setter && setter.getParameterCount() == 1
                ? setter.getParameterType(0)
                : member.getType();
        boolean hasContent = type.getContentType() != null && !type.hasRawClass(long[].class) && !type.isMapLikeType();
        Class<?> held = (hasContent ? type.getContentType() : type).getRawClass();
        return hasContent != ofContent
                ? null
                : handler.apply(SingletonSupplier.of(() -> {
                    Scopes.requireId(held, member);
                    return scopes.of(annotation);
                }));
    }

    private static final class Encoder extends JsonSerializer<Object> {
        private final Supplier<PublicIds> publicIds;

        Encoder(Supplier<PublicIds> publicIds) {
            this.publicIds = publicIds;
        }

        @Override
        public void serialize(Object id, JsonGenerator json, SerializerProvider provider) throws IOException {
            json.writeString(publicIds.get().encode((Long) id));
        }
    }

    private static final class Decoder extends JsonDeserializer<Long> {
        private final Supplier<PublicIds> publicIds;

        Decoder(Supplier<PublicIds> publicIds) {
            this.publicIds = publicIds;
        }

        @Override
        public Long deserialize(JsonParser json, DeserializationContext context) throws IOException {
            try {
                return publicIds.get().decode(json.hasToken(JsonToken.VALUE_STRING) ? json.getText() : "");
            } catch (IllegalArgumentException e) {
                throw context.weirdStringException(json.getText(), Long.class, e.getMessage());
            } catch (IllegalStateException e) {
                return context.reportBadDefinition(Long.class, e.getMessage());
            }
        }
    }
}
