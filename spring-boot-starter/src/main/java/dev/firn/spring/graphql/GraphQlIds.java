package dev.firn.spring.graphql;

import dev.firn.spring.PublicId;
import dev.firn.spring.text.IdFormats;
import dev.firn.spring.text.PublicIdAnnotations;
import graphql.GraphqlErrorBuilder;
import graphql.execution.DataFetcherResult;
import graphql.execution.instrumentation.Instrumentation;
import graphql.execution.instrumentation.InstrumentationState;
import graphql.execution.instrumentation.parameters.InstrumentationFieldFetchParameters;
import graphql.schema.DataFetcher;
import graphql.schema.DataFetchingEnvironment;
import graphql.schema.DataFetchingEnvironmentImpl;
import graphql.schema.FieldCoordinates;
import graphql.schema.GraphQLTypeUtil;
import graphql.schema.idl.RuntimeWiring;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.graphql.execution.ErrorType;
import org.springframework.graphql.execution.RuntimeWiringConfigurer;
import org.springframework.graphql.execution.SelfDescribingDataFetcher;
import org.springframework.util.function.SingletonSupplier;

/**
 * Stands around the fetching of every field: it reads the IDs among the arguments, and writes those in the result. A converter
 * would not do, because Spring binds an argument without showing its annotations, and a scalar prints whatever it is given.
 */
final class GraphQlIds implements RuntimeWiringConfigurer, Instrumentation {
    /** The controller's method that serves a field: the annotation on its result, and its arguments. */
    private record Handler(@Nullable PublicId onResult, ArgumentIds arguments) {}

    private final IdFormats formats;
    private final List<RuntimeWiring.Builder> wirings = new CopyOnWriteArrayList<>();
    private final Supplier<Map<FieldCoordinates, Handler>> handlers = SingletonSupplier.of(this::findHandlers);

    GraphQlIds(IdFormats formats) {
        this.formats = formats;
    }

    /** It is read at the first request, when the controllers are in it. Unlike the schema, it has them as no directive has wrapped them. */
    @Override
    public void configure(RuntimeWiring.Builder wiring) {
        wirings.add(wiring);
    }

    @SuppressWarnings("rawtypes") // As the wiring gives its fetchers.
    private Map<FieldCoordinates, Handler> findHandlers() {
        Map<FieldCoordinates, Handler> found = new HashMap<>();
        for (RuntimeWiring.Builder wiring : wirings) {
            wiring.build()
                    .getDataFetchers()
                    .forEach((type, fields) -> fields.forEach((field, any) -> {
                        if (any instanceof SelfDescribingDataFetcher<?> fetcher
                                && fetcher.getReturnType().getSource() instanceof MethodParameter result
                                && result.getMethod() != null) {
                            found.put(
                                    FieldCoordinates.coordinates(type, field),
                                    new Handler(
                                            PublicIdAnnotations.on(result.getMethod()),
                                            new ArgumentIds(formats, result.getMethod(), fetcher.getArguments())));
                        }
                    }));
        }
        return found;
    }

    @Override
    public DataFetcher<?> instrumentDataFetcher(
            DataFetcher<?> fetcher,
            InstrumentationFieldFetchParameters parameters,
            @Nullable InstrumentationState state) {
        Handler handler = handlers.get()
                .get(FieldCoordinates.coordinates(
                        parameters.getExecutionStepInfo().getObjectType(), parameters.getField()));
        DataFetcher<?> reading = handler == null ? fetcher : field -> fetch(fetcher, field, handler.arguments());
        if (!GraphQLTypeUtil.isLeaf(parameters.getField().getType())) {
            return reading;
        }
        PublicId onHandler = handler == null ? null : handler.onResult();
        return field -> new ResultIds(formats, field, onHandler, parameters.isTrivialDataFetcher())
                .write(reading.get(field), field.getFieldType());
    }

    private static @Nullable Object fetch(DataFetcher<?> fetcher, DataFetchingEnvironment field, ArgumentIds arguments)
            throws Exception {
        Map<String, @Nullable Object> read;
        try {
            read = arguments.read(field.getArguments());
        } catch (IllegalArgumentException e) {
            return DataFetcherResult.newResult()
                    .error(GraphqlErrorBuilder.newError(field)
                            .errorType(ErrorType.BAD_REQUEST)
                            .message("%s", String.valueOf(e.getMessage()))
                            .build())
                    .build();
        }
        return fetcher.get(
                read.equals(field.getArguments())
                        ? field
                        : DataFetchingEnvironmentImpl.newDataFetchingEnvironment(field)
                                .arguments(read)
                                .build());
    }
}
