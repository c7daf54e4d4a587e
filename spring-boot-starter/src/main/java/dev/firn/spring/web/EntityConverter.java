package dev.firn.spring.web;

import static java.util.Objects.requireNonNull;

import dev.firn.spring.text.IdFormat;
import dev.firn.spring.text.IdFormats;
import dev.firn.spring.text.OtherPrefixException;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.convert.converter.ConditionalGenericConverter;
import org.springframework.util.StringUtils;

/**
 * Stands before Spring Data's conversion between an entity and its key, where that key is public. Text that is neither public
 * nor a number passes through, for an application that finds the entity by something else.
 */
record EntityConverter(IdFormats formats, ConversionService service) implements ConditionalGenericConverter {
    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\p{Nd}+|(0[xX]|#)\\p{XDigit}+)");

    @Override
    public Set<ConvertiblePair> getConvertibleTypes() {
        return Set.of(new ConvertiblePair(String.class, Object.class), new ConvertiblePair(Object.class, String.class));
    }

    @Override
    public boolean matches(TypeDescriptor source, TypeDescriptor target) {
        return hasPublicKey((target.getType() == String.class ? source : target).getType());
    }

    boolean hasPublicKey(Class<?> entity) {
        IdFormat key = formats.ofKey(entity);
        return key != null && key.isPublic();
    }

    @Override
    public @Nullable Object convert(@Nullable Object value, TypeDescriptor source, TypeDescriptor target) {
        if (value instanceof String text && !text.isEmpty()) {
            Object id = read(requireNonNull(formats.ofKey(target.getType())), text);
            TypeDescriptor idType = TypeDescriptor.valueOf(id.getClass());
            return service.canConvert(idType, target)
                    ? service.convert(id, idType, target)
                    : service.convert(text, source, target);
        }
        Object converted = service.convert(value, source, target);
        return converted instanceof String text && text.matches("[0-9]+")
                ? requireNonNull(formats.ofKey(source.getType())).write(Long.valueOf(text))
                : converted;
    }

    private static Object read(IdFormat key, String text) {
        try {
            return key.read(text);
        } catch (IllegalArgumentException e) {
            // Spring's own parser drops blanks, and takes hexadecimal.
            if (e instanceof OtherPrefixException
                    || NUMBER.matcher(StringUtils.trimAllWhitespace(text)).matches()) {
                throw e;
            }
            return text;
        }
    }
}
