package dev.firn.spring.graphql;

import dev.firn.TypedId;
import dev.firn.spring.PublicId;
import dev.firn.spring.text.IdFormats;
import dev.firn.spring.text.PublicIdAnnotations;
import graphql.execution.DataFetcherResult;
import graphql.schema.DataFetchingEnvironment;
import graphql.schema.GraphQLList;
import graphql.schema.GraphQLType;
import graphql.schema.GraphQLTypeUtil;
import java.util.Iterator;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.util.ObjectUtils;
import reactor.core.publisher.Flux;

/**
 * Writes the IDs in the result of a field whose type is a scalar, or a list of scalars.
 *
 * @param onHandler the annotation on the controller's method, if any
 * @param isProperty whether the result is simply read from the object that has the field
 */
record ResultIds(
        IdFormats formats,
        DataFetchingEnvironment field,
        @Nullable PublicId onHandler,
        boolean isProperty) {
    /** These take text. Any other scalar is the application's own, and is given a typed ID as it is. */
    private static final Set<String> COMMON_SCALARS = Set.of("ID", "String", "Int", "Long", "BigInteger");

    @Nullable
    Object write(@Nullable Object result, GraphQLType type) {
        Function<@Nullable Object, @Nullable Object> same = each -> write(each, type);
        if (result instanceof Long || result instanceof TypedId) {
            return writeId(result);
        }
        if (result instanceof CompletionStage<?> later) {
            return later.thenApply(same);
        }
        if (result instanceof Publisher<?> events) {
            return Flux.from(events).mapNotNull(same);
        }
        if (result instanceof DataFetcherResult<?> withErrors) {
            return withErrors.map(same::apply);
        }
        if (result instanceof Optional<?> optional) {
            return optional.map(same);
        }
        if (result instanceof OptionalLong optional) {
            return optional.isPresent() ? writeId(optional.getAsLong()) : null;
        }
        // It goes by the schema, because a scalar may itself be an array or iterable.
        return result != null && GraphQLTypeUtil.unwrapNonNull(type) instanceof GraphQLList list
                ? writeAll(result, list.getWrappedType())
                : result;
    }

    private Object writeAll(Object result, GraphQLType ofElements) {
        Stream<?> elements;
        if (result instanceof Iterable<?> all) {
            elements = StreamSupport.stream(all.spliterator(), false);
        } else if (result instanceof Iterator<?> rest) {
            elements = StreamSupport.stream(Spliterators.spliteratorUnknownSize(rest, Spliterator.ORDERED), false);
        } else if (result instanceof Stream<?> stream) {
            elements = stream;
        } else if (result.getClass().isArray()) {
            elements = Stream.of(ObjectUtils.toObjectArray(result));
        } else {
            return result;
        }
        return elements.map(each -> write(each, ofElements)).toList();
    }

    private Object writeId(Object id) {
        Object source = field.getSource();
        String name = field.getFieldDefinition().getName();
        PublicIdAnnotations owner = formats.annotationsOf(source == null ? Object.class : source.getClass());
        // A schema may take a typed ID apart, as an object with the field "value".
        PublicId publicId = onHandler != null
                ? onHandler
                : source instanceof TypedId ? owner.onClass() : owner.byName().get(name);
        Class<?> type = id instanceof Long ? owner.valueClasses().getOrDefault(name, Long.class) : id.getClass();
        if (publicId != null) {
            return formats.of(type, publicId, name).write(id);
        }
        if (type == Long.class
                && isProperty
                && owner.byName().keySet().stream().anyMatch(annotated -> owner.mayShow(name, annotated))) {
            throw new IllegalStateException("The field " + name
                    + " may show the ID that has @PublicId under another name "
                    + owner.byName().keySet() + ". Annotate its getter too, or give that ID a getter of its own name.");
        }
        var format = formats.of(type);
        return format != null
                        && (id instanceof Long
                                || COMMON_SCALARS.contains(GraphQLTypeUtil.unwrapAll(field.getFieldType())
                                        .getName()))
                ? format.write(id)
                : id;
    }
}
