package dev.firn.spring.springdoc;

import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import dev.firn.hibernate.SnowflakeId;
import dev.firn.internal.settings.Setting;
import dev.firn.spring.settings.Switches;
import io.swagger.v3.oas.models.media.IntegerSchema;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.env.Environment;

/** Describes a {@code long} that Firn generates. It is sent as a string, but a small key from before Firn is still a number. */
@SuppressWarnings("rawtypes") // Swagger's own signatures have raw schemas.
final class GeneratedNumbers {
    private final boolean quoted;
    private final boolean replacesAuto;

    GeneratedNumbers(Environment environment) {
        quoted = Switches.quotesLargeNumbers(environment);
        replacesAuto = Switches.isOn(environment, Setting.REPLACE_AUTO);
    }

    void describe(@Nullable Schema<?> schema, BeanPropertyDefinition property) {
        if (quoted && schema != null && "int64".equals(schema.getFormat()) && isGenerated(property)) {
            List<Schema> forms = new ArrayList<>(
                    List.of(new IntegerSchema().format("int64"), new StringSchema().pattern(OpenApiIds.DIGITS)));
            if (schema.getTypes() != null && schema.getTypes().contains("null")) {
                Schema<?> nothing = new Schema<>();
                nothing.addType("null");
                forms.add(nothing);
            }
            schema.setType(null);
            schema.setTypes(null);
            schema.setFormat(null);
            schema.setOneOf(forms);
        }
    }

    private boolean isGenerated(BeanPropertyDefinition property) {
        return Stream.of(property.getField(), property.getGetter())
                .filter(Objects::nonNull)
                .map(AnnotatedMember::getAnnotated)
                .anyMatch(this::asksForFirn);
    }

    /** JPA may be absent, so its annotation is read by name. */
    private boolean asksForFirn(AnnotatedElement member) {
        MergedAnnotations annotations = MergedAnnotations.from(member);
        MergedAnnotation<?> generated = annotations.get("jakarta.persistence.GeneratedValue");
        if (!generated.isPresent() || annotations.isPresent(SnowflakeId.class)) {
            return annotations.isPresent(SnowflakeId.class);
        }
        return generated.getString("generator").equals("snowflake")
                || (replacesAuto && generated.hasDefaultValue("generator") && generated.hasDefaultValue("strategy"));
    }
}
