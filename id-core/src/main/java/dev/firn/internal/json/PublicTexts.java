package dev.firn.internal.json;

import java.lang.annotation.Annotation;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the starter adds to a mapper that lacks its module, since only the starter knows {@code @PublicId}. A service. */
public interface PublicTexts {
    /** The annotations of the property that holds an ID. */
    interface Property extends Function<Class<? extends Annotation>, @Nullable Annotation> {}

    /** Returns what reads such an ID from its digits or its public text, or null if it is not public. */
    @Nullable
    Function<String, Object> readerOf(Class<?> type, Property property);

    /**
     * Returns why the digits of such an ID must not be written, or null if they may.
     *
     * @param hasMixIn tells whether the mapper has a mix-in for a class
     */
    @Nullable
    String refusalOf(Class<?> type, Property property, Predicate<Class<?>> hasMixIn);
}
