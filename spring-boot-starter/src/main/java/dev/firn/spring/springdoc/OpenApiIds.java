package dev.firn.spring.springdoc;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonIdentityReference;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import dev.firn.internal.settings.Spelling;
import dev.firn.spring.PublicId;
import dev.firn.spring.json.Jackson2Module;
import dev.firn.spring.json.JsonMember;
import dev.firn.spring.json.JsonRules;
import dev.firn.spring.json.JsonRules.Part;
import dev.firn.spring.text.IdFormat;
import dev.firn.spring.text.IdFormats;
import dev.firn.spring.text.PublicIdAnnotations;
import dev.firn.spring.web.BindingTarget;
import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverterContext;
import io.swagger.v3.core.util.Json;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import io.swagger.v3.oas.models.parameters.Parameter;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.customizers.ParameterCustomizer;
import org.springdoc.core.utils.SpringDocUtils;
import org.springframework.core.MethodParameter;
import org.springframework.core.convert.TypeDescriptor;

/** Makes springdoc describe as a string each ID that is sent as one. It inspects classes with Jackson 2, on Boot 4 too. */
@SuppressWarnings("rawtypes") // Swagger's own signatures have raw schemas.
final class OpenApiIds implements ModelConverter, ParameterCustomizer {
    static final String DIGITS = "^-?[0-9]+$";
    private static final String PUBLIC = "[0-9a-z]?[0-9A-Za-z]{11}$";

    private final IdFormats formats;
    private final JsonRules rules;
    private final GeneratedNumbers numbers;

    OpenApiIds(IdFormats formats, GeneratedNumbers numbers) {
        this.numbers = numbers;
        this.formats = formats;
        rules = new JsonRules(formats);
        // In a @ParameterObject, it would list id.value.
        SpringDocUtils.getConfig().addSimpleTypePredicateForParameterObject(IdFormats::isTyped);
    }

    @Override
    public @Nullable Schema resolve(
            AnnotatedType annotated, ModelConverterContext context, Iterator<ModelConverter> chain) {
        JavaType type = annotated.getType() == null ? null : Json.mapper().constructType(annotated.getType());
        IdFormat format = type == null ? null : formats.of(type.getRawClass());
        if (format != null) {
            // As a string, so that @Schema and validation annotations still apply.
            AnnotatedType text = new AnnotatedType(String.class)
                    .ctxAnnotations(annotated.getCtxAnnotations())
                    .parent(annotated.getParent())
                    .schemaProperty(annotated.isSchemaProperty())
                    .propertyName(annotated.getPropertyName());
            Schema<?> resolved = chain.hasNext() ? chain.next().resolve(text, context, chain) : null;
            Schema<?> schema = resolved == null ? new StringSchema() : resolved;
            describe(schema, patternOf(format));
            return schema;
        }
        Schema<?> schema = chain.hasNext() ? chain.next().resolve(annotated, context, chain) : null;
        if (schema != null
                && type != null
                && !type.isContainerType()
                && !type.isPrimitive()
                && PublicIdAnnotations.withSupertypes(type.getRawClass())
                        .findAny()
                        .isPresent()) {
            String reference = schema.get$ref();
            Schema<?> model = reference == null
                    ? schema
                    : context.getDefinedModels().get(reference.substring(reference.lastIndexOf('/') + 1));
            correct(model, Json.mapper().getSerializationConfig().introspect(type));
        }
        return schema;
    }

    @Override
    public @Nullable Parameter customize(@Nullable Parameter described, MethodParameter parameter) {
        BindingTarget target = BindingTarget.of(new TypeDescriptor(parameter), formats);
        IdFormat format = formats.ofDeclared(target.held(), target.publicId(), parameter);
        if (described != null && format != null) {
            describe(described.getSchema(), patternOf(format));
        }
        return described;
    }

    private void correct(@Nullable Schema<?> model, BeanDescription bean) {
        if (model == null) {
            return;
        }
        AnnotatedMember value = bean.findJsonValueAccessor();
        if (value != null) {
            describe(model, patternOf(Jackson2Module.describe(value)));
        }
        if (model.getAllOf() != null) {
            model.getAllOf().forEach(part -> correct(part, bean));
        }
        if (model.getProperties() != null) {
            for (BeanPropertyDefinition property : bean.findProperties()) {
                if (property.getPrimaryMember() != null) {
                    JsonMember member = Jackson2Module.describe(property.getPrimaryMember());
                    Schema<?> schema = propertyOf(model, property, member);
                    describe(schema, patternOf(member));
                    numbers.describe(schema, property);
                }
            }
        }
    }

    private static @Nullable Schema<?> propertyOf(Schema<?> model, BeanPropertyDefinition property, JsonMember member) {
        var renamed = member.annotation(io.swagger.v3.oas.annotations.media.Schema.class);
        String name = renamed == null || renamed.name().isEmpty() ? property.getName() : renamed.name();
        // A naming strategy that the application gave to springdoc's mapper changes case and separators.
        return model.getProperties().entrySet().stream()
                .filter(entry -> Spelling.uniform(entry.getKey()).equals(Spelling.uniform(member.name()))
                        || entry.getKey().equals(name))
                .max(Comparator.comparing(entry -> entry.getKey().equals(name)))
                .map(Map.Entry::getValue)
                .orElse(null);
    }

    /** Returns null for a member that is not sent as text. */
    private @Nullable String patternOf(JsonMember member) {
        IdFormat format = rules.of(member, Part.WHOLE);
        format = format == null ? rules.of(member, Part.CONTENT) : format;
        if (format != null) {
            return patternOf(format);
        }
        JsonIdentityInfo identity = member.held().getAnnotation(JsonIdentityInfo.class);
        JsonIdentityReference reference = member.annotation(JsonIdentityReference.class);
        if (identity != null && reference != null && reference.alwaysAsId()) {
            PublicId publicId = formats.annotationsOf(member.held()).byName().get(identity.property());
            return publicId == null ? null : publicPattern(publicId.prefix());
        }
        JsonFormat shape = member.annotation(JsonFormat.class);
        return shape != null
                        && shape.shape() == JsonFormat.Shape.STRING
                        && IdFormats.isLong(member.held())
                        && member.type() != long[].class
                ? DIGITS
                : null;
    }

    private static String patternOf(IdFormat format) {
        return format.isPublic() ? publicPattern(format.prefix()) : DIGITS;
    }

    /** It describes the text that is issued. An old link without the prefix is still read. */
    private static String publicPattern(String prefix) {
        return "^" + (prefix.isEmpty() ? "" : prefix + "_") + PUBLIC;
    }

    /** Turns the schema, or that of its elements, into a string. */
    private static void describe(@Nullable Schema<?> schema, @Nullable String pattern) {
        if (schema == null || pattern == null || schema.get$ref() != null) {
            return;
        }
        if (schema.getItems() != null) {
            describe(schema.getItems(), pattern);
        } else if (schema.getAdditionalProperties() instanceof Schema<?> values) {
            describe(values, pattern);
        } else {
            Set<String> types = new LinkedHashSet<>(Set.of("string"));
            if (schema.getTypes() != null && schema.getTypes().contains("null")) {
                types.add("null");
            }
            schema.setType("string");
            schema.setTypes(types);
            schema.format(null).pattern(pattern).minimum(null).maximum(null);
        }
    }
}
