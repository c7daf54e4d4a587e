package dev.firn.spring.json;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.PropertyName;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBuilder;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.deser.impl.ObjectIdReader;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedMethod;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.BeanSerializerBuilder;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.ser.impl.ObjectIdWriter;
import com.fasterxml.jackson.databind.ser.std.BeanSerializerBase;
import com.fasterxml.jackson.databind.ser.std.JsonValueSerializer;
import com.fasterxml.jackson.databind.ser.std.StdKeySerializers;
import com.fasterxml.jackson.databind.util.Converter;
import dev.firn.internal.json.Jackson2Ids;
import dev.firn.spring.PublicId;
import dev.firn.spring.json.Jackson2Texts.Decoder;
import dev.firn.spring.json.Jackson2Texts.Encoder;
import dev.firn.spring.json.Jackson2Texts.FromText;
import dev.firn.spring.json.Jackson2Texts.KeyDecoder;
import dev.firn.spring.json.Jackson2Texts.KeyEncoder;
import dev.firn.spring.json.JsonRules.Part;
import dev.firn.spring.text.IdFormat;
import dev.firn.spring.text.IdFormats;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies {@link JsonRules} in Jackson 2. */
public final class Jackson2Module extends SimpleModule {
    private final JsonRules rules;

    Jackson2Module(IdFormats formats) {
        super(JsonRules.MODULE_NAME);
        rules = new JsonRules(formats);
    }

    @Override
    public void setupModule(SetupContext context) {
        context.insertAnnotationIntrospector(new Introspector());
        context.addBeanSerializerModifier(new Writing());
        context.addBeanDeserializerModifier(new Reading());
    }

    public static JsonMember describe(AnnotatedMember member) {
        JavaType type = member instanceof AnnotatedMethod setter && setter.getParameterCount() == 1
                ? setter.getParameterType(0)
                : member.getType();
        return new JsonMember(
                member.getMember(),
                member instanceof AnnotatedParameter parameter ? parameter.getIndex() : -1,
                member::getAnnotation,
                type.getRawClass(),
                type.getKeyType() == null ? null : type.getKeyType().getRawClass(),
                type.getContentType() == null ? null : type.getContentType().getRawClass(),
                isCustomized(member));
    }

    /** The handlers that every typed ID inherits are not the application's. */
    private static boolean isCustomized(Annotated element) {
        JsonSerialize out = element.getAnnotation(JsonSerialize.class);
        JsonDeserialize in = element.getAnnotation(JsonDeserialize.class);
        return (out != null
                        && (!Set.of(JsonSerializer.None.class, Jackson2Ids.Writer.class)
                                        .contains(out.using())
                                || out.converter() != Converter.None.class))
                || (in != null
                        && (!Set.of(JsonDeserializer.None.class, Jackson2Ids.Reader.class)
                                        .contains(in.using())
                                || in.converter() != Converter.None.class));
    }

    private Optional<IdFormat> find(Annotated element, Part part) {
        if (element instanceof AnnotatedMember member) {
            return Optional.ofNullable(member.getMember() == null ? null : rules.of(describe(member), part));
        }
        return Optional.ofNullable(
                part == Part.CONTENT
                        ? null
                        : rules.ofClass(
                                element.getRawType(),
                                element.getAnnotation(PublicId.class),
                                part == Part.WHOLE && isCustomized(element)));
    }

    /** Tells whether Jackson itself takes apart a class that has public IDs. With the application's own handler, it does not. */
    private boolean isBean(BeanDescription bean, Object handler) {
        boolean jacksonsOwn = handler instanceof BeanSerializerBase
                || handler instanceof BeanDeserializerBase
                || handler instanceof JsonValueSerializer
                || handler instanceof StdKeySerializers.Default
                || handler instanceof StdKeySerializers.Dynamic;
        return jacksonsOwn
                && !rules.formats().annotationsOf(bean.getBeanClass()).byName().isEmpty();
    }

    private static List<JsonMember> members(
            BeanDescription bean, Function<BeanPropertyDefinition, @Nullable AnnotatedMember> used) {
        return bean.findProperties().stream()
                .map(used)
                .filter(Objects::nonNull)
                .map(Jackson2Module::describe)
                .toList();
    }

    private final class Introspector extends NopAnnotationIntrospector {
        @Override
        public @Nullable Object findSerializer(Annotated element) {
            return find(element, Part.WHOLE).map(Encoder::new).orElse(null);
        }

        @Override
        public @Nullable Object findContentSerializer(Annotated element) {
            return find(element, Part.CONTENT).map(Encoder::new).orElse(null);
        }

        @Override
        public @Nullable Object findKeySerializer(Annotated element) {
            return find(element, Part.KEY).map(KeyEncoder::new).orElse(null);
        }

        @Override
        public @Nullable Object findDeserializer(Annotated element) {
            return find(element, Part.WHOLE)
                    .map(format -> new Decoder(format, element.getRawType()))
                    .orElse(null);
        }

        @Override
        public @Nullable Object findContentDeserializer(Annotated element) {
            return find(element, Part.CONTENT)
                    .map(format -> new Decoder(format, Object.class))
                    .orElse(null);
        }

        @Override
        public @Nullable Object findKeyDeserializer(Annotated element) {
            return find(element, Part.KEY).map(KeyDecoder::new).orElse(null);
        }
    }

    private final class Writing extends BeanSerializerModifier {
        @Override
        public BeanSerializerBuilder updateBuilder(
                SerializationConfig config, BeanDescription bean, BeanSerializerBuilder builder) {
            ObjectIdWriter ids = builder.getObjectIdWriter();
            // An object ID without a name of its own is a property, which Jackson has put first.
            IdFormat format = ids == null || ids.propertyName != null
                    ? null
                    : rules.ofIdentity(describe(builder.getProperties().get(0).getMember()));
            if (ids != null && format != null) {
                builder.setObjectIdWriter(ObjectIdWriter.construct(
                        config.constructType(String.class),
                        (PropertyName) null,
                        new ObjectIdTexts(ids.generator, format, Jackson2Texts::audienceOf),
                        ids.alwaysAsId));
            }
            return builder;
        }

        @Override
        public JsonSerializer<?> modifySerializer(
                SerializationConfig config, BeanDescription bean, JsonSerializer<?> found) {
            if (!isBean(bean, found)) {
                return found;
            }
            AnnotatedMember value = bean.findJsonValueAccessor();
            List<JsonMember> members =
                    value == null ? members(bean, BeanPropertyDefinition::getAccessor) : List.of(describe(value));
            IdFormat refusal = rules.refusalOf(bean.getBeanClass(), members, true);
            return refusal == null ? found : new Encoder(refusal);
        }

        @Override
        public JsonSerializer<?> modifyKeySerializer(
                SerializationConfig config, JavaType type, BeanDescription bean, JsonSerializer<?> found) {
            // Kotlin's module comes before the annotations of a key's class.
            IdFormat format = find(bean.getClassInfo(), Part.KEY).orElse(null);
            if (format == null && isBean(bean, found)) {
                AnnotatedMember key = bean.findJsonKeyAccessor();
                AnnotatedMember accessor = key == null ? bean.findJsonValueAccessor() : key;
                format = rules.ofKey(type.getRawClass(), accessor == null ? null : describe(accessor));
            }
            return format == null ? found : new KeyEncoder(format);
        }
    }

    private final class Reading extends BeanDeserializerModifier {
        @Override
        public BeanDeserializerBuilder updateBuilder(
                DeserializationConfig config, BeanDescription bean, BeanDeserializerBuilder builder) {
            ObjectIdReader ids = builder.getObjectIdReader();
            IdFormat identity = ids == null || ids.idProperty == null
                    ? null
                    : rules.ofIdentity(describe(ids.idProperty.getMember()));
            if (ids != null && identity != null) {
                Decoder decoder = new Decoder(identity, ids.getIdType().getRawClass());
                builder.setObjectIdReader(ObjectIdReader.construct(
                        ids.getIdType(), ids.propertyName, ids.generator, decoder, ids.idProperty, ids.resolver));
            }
            ValueInstantiator creators = builder.getValueInstantiator();
            IdFormat bare =
                    creators != null && creators.canCreateFromLong() ? rules.ofCreator(bean.getBeanClass()) : null;
            if (bare != null) {
                builder.setValueInstantiator(new FromText(creators, bare));
            }
            return builder;
        }

        @Override
        public JsonDeserializer<?> modifyDeserializer(
                DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> found) {
            if (!isBean(bean, found)) {
                return found;
            }
            IdFormat refusal =
                    rules.refusalOf(bean.getBeanClass(), members(bean, BeanPropertyDefinition::getMutator), false);
            if (refusal == null && found instanceof ValueInstantiator.Gettable built) {
                ValueInstantiator creators = built.getValueInstantiator();
                Stream<JavaType> elements = Stream.of(
                                creators.getDelegateType(config), creators.getArrayDelegateType(config))
                        .filter(Objects::nonNull)
                        .flatMap(type -> Stream.of(type.getKeyType(), type.getContentType()));
                refusal = rules.ofDelegate(
                        bean.getBeanClass(), elements.filter(Objects::nonNull).map(JavaType::getRawClass));
            }
            return refusal == null ? found : new Decoder(refusal, Object.class);
        }
    }
}
