package dev.firn.spring.json;

import dev.firn.internal.json.Jackson3Ids;
import dev.firn.spring.PublicId;
import dev.firn.spring.json.Jackson3Texts.Decoder;
import dev.firn.spring.json.Jackson3Texts.Encoder;
import dev.firn.spring.json.Jackson3Texts.FromText;
import dev.firn.spring.json.Jackson3Texts.KeyDecoder;
import dev.firn.spring.json.Jackson3Texts.KeyEncoder;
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
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonSerialize;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.deser.BeanDeserializerBuilder;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.deser.impl.ObjectIdReader;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.AnnotatedMethod;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.BeanSerializerBuilder;
import tools.jackson.databind.ser.ValueSerializerModifier;
import tools.jackson.databind.ser.bean.BeanSerializerBase;
import tools.jackson.databind.ser.impl.ObjectIdWriter;
import tools.jackson.databind.ser.jackson.JsonValueSerializer;
import tools.jackson.databind.ser.jdk.JDKKeySerializers;
import tools.jackson.databind.util.Converter;

/** Applies {@link JsonRules} in Jackson 3. */
final class Jackson3Module extends SimpleModule {
    private final JsonRules rules;
    private final StoredKeys storedKeys;

    Jackson3Module(IdFormats formats, StoredKeys storedKeys) {
        super(JsonRules.MODULE_NAME);
        rules = new JsonRules(formats);
        this.storedKeys = storedKeys;
    }

    @Override
    public void setupModule(SetupContext context) {
        context.insertAnnotationIntrospector(new Introspector());
        context.addSerializerModifier(new Writing());
        context.addDeserializerModifier(new Reading());
    }

    static JsonMember describe(AnnotatedMember member) {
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
                        && (!Set.of(ValueSerializer.None.class, Jackson3Ids.Writer.class)
                                        .contains(out.using())
                                || out.converter() != Converter.None.class))
                || (in != null
                        && (!Set.of(ValueDeserializer.None.class, Jackson3Ids.Reader.class)
                                        .contains(in.using())
                                || in.converter() != Converter.None.class));
    }

    private StoredKeys storedKeysOf(AnnotatedMember member) {
        return rules.isEntityKey(describe(member)) ? storedKeys : StoredKeys.NEVER;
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
    private boolean isBean(BeanDescription.Supplier bean, Object handler) {
        boolean jacksonsOwn = handler instanceof BeanSerializerBase
                || handler instanceof BeanDeserializerBase
                || handler instanceof JsonValueSerializer
                || handler instanceof JDKKeySerializers.Default
                || handler instanceof JDKKeySerializers.Dynamic;
        return jacksonsOwn
                && !rules.formats().annotationsOf(bean.getBeanClass()).byName().isEmpty();
    }

    private static List<JsonMember> members(
            BeanDescription.Supplier bean, Function<BeanPropertyDefinition, @Nullable AnnotatedMember> used) {
        return bean.get().findProperties().stream()
                .map(used)
                .filter(Objects::nonNull)
                .map(Jackson3Module::describe)
                .toList();
    }

    private final class Introspector extends NopAnnotationIntrospector {
        @Override
        public @Nullable Object findSerializer(MapperConfig<?> config, Annotated element) {
            return find(element, Part.WHOLE).map(Encoder::new).orElse(null);
        }

        @Override
        public @Nullable Object findContentSerializer(MapperConfig<?> config, Annotated element) {
            return find(element, Part.CONTENT).map(Encoder::new).orElse(null);
        }

        @Override
        public @Nullable Object findKeySerializer(MapperConfig<?> config, Annotated element) {
            return find(element, Part.KEY).map(KeyEncoder::new).orElse(null);
        }

        @Override
        public @Nullable Object findDeserializer(MapperConfig<?> config, Annotated element) {
            return find(element, Part.WHOLE)
                    .map(format -> new Decoder(format, element.getRawType(), Jackson3Module.this::storedKeysOf))
                    .orElse(null);
        }

        @Override
        public @Nullable Object findContentDeserializer(MapperConfig<?> config, Annotated element) {
            return find(element, Part.CONTENT)
                    .map(format -> new Decoder(format, Object.class))
                    .orElse(null);
        }

        @Override
        public @Nullable Object findKeyDeserializer(MapperConfig<?> config, Annotated element) {
            return find(element, Part.KEY).map(KeyDecoder::new).orElse(null);
        }
    }

    private final class Writing extends ValueSerializerModifier {
        @Override
        public BeanSerializerBuilder updateBuilder(
                SerializationConfig config, BeanDescription.Supplier bean, BeanSerializerBuilder builder) {
            ObjectIdWriter ids = builder.getObjectIdWriter();
            // An object ID without a name of its own is a property, which Jackson has put first.
            IdFormat format = ids == null || ids.propertyName != null
                    ? null
                    : rules.ofIdentity(describe(builder.getProperties().get(0).getMember()));
            if (ids != null && format != null) {
                builder.setObjectIdWriter(ObjectIdWriter.construct(
                        config.constructType(String.class),
                        null,
                        new ObjectIdTexts(ids.generator, format, Jackson3Texts::audienceOf),
                        ids.alwaysAsId));
            }
            return builder;
        }

        @Override
        public ValueSerializer<?> modifySerializer(
                SerializationConfig config, BeanDescription.Supplier bean, ValueSerializer<?> found) {
            if (!isBean(bean, found)) {
                return found;
            }
            AnnotatedMember value = bean.get().findJsonValueAccessor();
            List<JsonMember> members =
                    value == null ? members(bean, BeanPropertyDefinition::getAccessor) : List.of(describe(value));
            IdFormat refusal = rules.refusalOf(bean.getBeanClass(), members, true);
            return refusal == null ? found : new Encoder(refusal);
        }

        @Override
        public ValueSerializer<?> modifyKeySerializer(
                SerializationConfig config, JavaType type, BeanDescription.Supplier bean, ValueSerializer<?> found) {
            // Kotlin's module comes before the annotations of a key's class.
            IdFormat format = find(bean.getClassInfo(), Part.KEY).orElse(null);
            if (format == null && isBean(bean, found)) {
                AnnotatedMember key = bean.get().findJsonKeyAccessor();
                AnnotatedMember accessor = key == null ? bean.get().findJsonValueAccessor() : key;
                format = rules.ofKey(type.getRawClass(), accessor == null ? null : describe(accessor));
            }
            return format == null ? found : new KeyEncoder(format);
        }
    }

    private final class Reading extends ValueDeserializerModifier {
        @Override
        public BeanDeserializerBuilder updateBuilder(
                DeserializationConfig config, BeanDescription.Supplier bean, BeanDeserializerBuilder builder) {
            ObjectIdReader ids = builder.getObjectIdReader();
            IdFormat identity = ids == null || ids.idProperty == null
                    ? null
                    : rules.ofIdentity(describe(ids.idProperty.getMember()));
            if (ids != null && identity != null) {
                Decoder decoder =
                        new Decoder(identity, ids.getIdType().getRawClass(), Jackson3Module.this::storedKeysOf);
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
        public ValueDeserializer<?> modifyDeserializer(
                DeserializationConfig config, BeanDescription.Supplier bean, ValueDeserializer<?> found) {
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
