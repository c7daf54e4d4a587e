package dev.firn.spring.text;

import static java.util.Objects.requireNonNull;

import dev.firn.TypedId;
import dev.firn.spring.PublicId;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.convert.converter.ConditionalGenericConverter;

/** Converts text to typed and annotated IDs, and back for links and views. */
public record IdConverter(IdFormats formats) implements ConditionalGenericConverter {
    @Override
    public Set<ConvertiblePair> getConvertibleTypes() {
        return Set.of(
                new ConvertiblePair(String.class, Long.class),
                new ConvertiblePair(Long.class, String.class),
                new ConvertiblePair(String.class, TypedId.class),
                new ConvertiblePair(TypedId.class, String.class));
    }

    @Override
    public boolean matches(TypeDescriptor source, TypeDescriptor target) {
        return formatOf(target.getType() == String.class ? source : target) != null;
    }

    @Override
    public @Nullable Object convert(@Nullable Object value, TypeDescriptor source, TypeDescriptor target) {
        // An empty field of a form is no typed ID, as it is no number.
        if (value == null || (value.equals("") && IdFormats.isTyped(target.getType()))) {
            return null;
        }
        return value instanceof String text
                ? requireNonNull(formatOf(target)).read(text)
                : requireNonNull(formatOf(source)).write(value);
    }

    private @Nullable IdFormat formatOf(TypeDescriptor id) {
        PublicId publicId = id.getAnnotation(PublicId.class);
        return formats.ofDeclared(id.getType(), publicId, id);
    }
}
