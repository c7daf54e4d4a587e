package dev.firn.spring.json;

import dev.firn.internal.json.PublicTexts;
import dev.firn.spring.PublicId;
import dev.firn.spring.text.IdFormat;
import dev.firn.spring.text.IdFormats;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** Public IDs in a mapper that belongs to no context. It is taken for a store's, unless Spring's web classes have built it. */
public final class UnboundMappers implements PublicTexts {
    private static final String PROBLEM_DETAIL = "org.springframework.http.ProblemDetail";

    private final IdFormats formats = IdFormats.withoutKey();

    /** Spring gives this mix-in to the mapper of every JSON converter and codec for HTTP, and no store does. */
    static boolean isForTheWeb(Predicate<Class<?>> hasMixIn) {
        ClassLoader loader = UnboundMappers.class.getClassLoader();
        return ClassUtils.isPresent(PROBLEM_DETAIL, loader)
                && hasMixIn.test(ClassUtils.resolveClassName(PROBLEM_DETAIL, loader));
    }

    @Override
    public @Nullable Function<String, Object> readerOf(Class<?> type, Property property) {
        IdFormat format = publicFormatOf(type, property);
        return format == null ? null : format::readStored;
    }

    @Override
    public @Nullable String refusalOf(Class<?> type, Property property, Predicate<Class<?>> hasMixIn) {
        return publicFormatOf(type, property) != null && isForTheWeb(hasMixIn)
                ? IdFormats.NOT_THE_CONTEXTS_MAPPER
                : null;
    }

    private @Nullable IdFormat publicFormatOf(Class<?> type, Property property) {
        IdFormat format = formats.ofDeclared(type, (PublicId) property.apply(PublicId.class), type);
        return format != null && format.isPublic() ? format : null;
    }
}
