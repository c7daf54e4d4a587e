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
import graphql.schema.GraphQLFieldDefinition;
import graphql.schema.GraphQLObjectType;
import graphql.schema.GraphQLTypeUtil;
import graphql.schema.idl.RuntimeWiring;
import graphql.schema.idl.SchemaDirectiveWiring;
import graphql.schema.idl.SchemaDirectiveWiringEnvironment;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.graphql.execution.ErrorType;
import org.springframework.graphql.execution.RuntimeWiringConfigurer;
import org.springframework.graphql.execution.SelfDescribingDataFetcher;

/**
 * Stands around the fetching of every field: it reads the IDs among the arguments, and writes those in the result. A converter
 * would not do, because Spring binds an argument without showing its annotations, and a scalar prints whatever it is given.
 */
final class GraphQlIds implements RuntimeWiringConfigurer, SchemaDirectiveWiring, Instrumentation {
    /** The controller's method that serves a field. */
    private record Handler(Method method, ArgumentIds arguments) {}

    private final IdFormats formats;
    private final Map<FieldCoordinates, Handler> handlers = new ConcurrentHashMap<>();

    GraphQlIds(IdFormats formats) {
        this.formats = formats;
    }

    @Override
    public void configure(RuntimeWiring.Builder wiring) {
        wiring.directiveWiring(this);
    }

    @Override
    public GraphQLFieldDefinition onField(SchemaDirectiveWiringEnvironment<GraphQLFieldDefinition> field) {
        if (field.getFieldsContainer() instanceof GraphQLObjectType type
                && field.getFieldDataFetcher() instanceof SelfDescribingDataFetcher<?> fetcher
                && fetcher.getReturnType().getSource() instanceof MethodParameter result
                && result.getMethod() != null) {
            handlers.put(
                    FieldCoordinates.coordinates(type, field.getElement()),
                    new Handler(
                            result.getMethod(), new ArgumentIds(formats, result.getMethod(), fetcher.getArguments())));
        }
        return field.getElement();
    }

    @Override
    public DataFetcher<?> instrumentDataFetcher(
            DataFetcher<?> fetcher,
            InstrumentationFieldFetchParameters parameters,
            @Nullable InstrumentationState state) {
        Handler handler = parameters.isTrivialDataFetcher()
                ? null
                : handlers.get(FieldCoordinates.coordinates(
                        parameters.getExecutionStepInfo().getObjectType(), parameters.getField()));
        DataFetcher<?> reading = handler == null ? fetcher : field -> fetch(fetcher, field, handler.arguments());
        if (!GraphQLTypeUtil.isLeaf(parameters.getField().getType())) {
            return reading;
        }
        PublicId onHandler = handler == null ? null : PublicIdAnnotations.on(handler.method());
        return field ->
                new ResultIds(formats, field, onHandler, parameters.isTrivialDataFetcher()).write(reading.get(field));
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
