package dev.firn.web.places;

import dev.firn.spring.PublicId;
import dev.firn.web.places.Kind.CrateId;
import dev.firn.web.places.Kind.Hidden;
import dev.firn.web.places.Kind.Marked;
import dev.firn.web.places.Kind.OrderId;
import dev.firn.web.places.Kind.Plain;
import dev.firn.web.places.Kind.Typed;
import graphql.schema.DataFetcher;
import graphql.schema.GraphQLFieldDefinition;
import graphql.schema.idl.SchemaDirectiveWiring;
import graphql.schema.idl.SchemaDirectiveWiringEnvironment;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.springframework.context.annotation.Bean;
import org.springframework.data.domain.KeysetScrollPosition;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Window;
import org.springframework.graphql.data.method.annotation.Argument;
import org.springframework.graphql.data.method.annotation.Arguments;
import org.springframework.graphql.data.method.annotation.QueryMapping;
import org.springframework.graphql.data.method.annotation.SubscriptionMapping;
import org.springframework.graphql.data.query.ScrollSubrange;
import org.springframework.graphql.execution.RuntimeWiringConfigurer;
import org.springframework.stereotype.Controller;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

@Controller
class Graph {
    @QueryMapping
    List<Plain> plain(@Argument Long id, @Argument List<Long> all, @Argument Plain input) {
        return List.of(new Plain(id), new Plain(all.get(0)), input);
    }

    @QueryMapping
    List<Typed> typed(@Argument CrateId id, @Argument List<CrateId> all, @Argument Typed input) {
        return List.of(new Typed(id), new Typed(all.get(0)), input);
    }

    @QueryMapping
    List<Marked> marked(
            @Argument @PublicId(value = "order", prefix = "ord") Long id,
            @Argument @PublicId(value = "order", prefix = "ord") List<Long> all,
            @Argument Marked input) {
        return List.of(new Marked(id), new Marked(all.get(0)), input);
    }

    @QueryMapping
    List<Hidden> hidden(@Argument OrderId id, @Argument List<OrderId> all, @Argument Hidden input) {
        return List.of(new Hidden(id), new Hidden(all.get(0)), input);
    }

    @QueryMapping
    Mono<List<Object>> bare() {
        return Mono.just(List.of(Kind.TYPED.id(), Kind.HIDDEN.id()));
    }

    @SuppressWarnings("ArrayRecordComponent")
    public record Batch(
            @PublicId(value = "order", prefix = "ord") Optional<Long> reference,
            @PublicId(value = "order", prefix = "ord") long[] orders,
            @PublicId(value = "order", prefix = "ord") CompletableFuture<Long> late,
            long count) {}

    @QueryMapping
    Batch batch() {
        return new Batch(Optional.of(Kind.RAW), new long[] {Kind.RAW}, CompletableFuture.completedFuture(Kind.RAW), 3);
    }

    @QueryMapping
    Marked whole(@Arguments Marked arguments) {
        return arguments;
    }

    @QueryMapping
    @PublicId(value = "order", prefix = "ord")
    long latest() {
        return Kind.RAW;
    }

    @QueryMapping
    Object apart() {
        return Kind.HIDDEN.id();
    }

    public static class Renamed {
        @PublicId(value = "order", prefix = "ord")
        private final Long key = Kind.RAW;

        public Long getId() {
            return key;
        }
    }

    @QueryMapping
    Renamed renamed() {
        return new Renamed();
    }

    @QueryMapping
    @PublicId(value = "order", prefix = "ord")
    Long guarded(@Argument @PublicId(value = "order", prefix = "ord") Long id) {
        return id;
    }

    @Bean
    static RuntimeWiringConfigurer guard() {
        return wiring -> wiring.directive("guarded", new SchemaDirectiveWiring() {
            @Override
            public GraphQLFieldDefinition onField(SchemaDirectiveWiringEnvironment<GraphQLFieldDefinition> field) {
                DataFetcher<?> inner = field.getFieldDataFetcher();
                return field.setFieldDataFetcher(
                        call -> call.getGraphQlContext().hasKey("stranger") ? null : inner.get(call));
            }
        });
    }

    /** A path is iterable, and its elements are paths. */
    @QueryMapping
    List<List<Path>> paths() {
        return List.of(List.of(Path.of("a")));
    }

    /** Each page has the one row after its cursor. */
    @QueryMapping
    Window<Marked> scroll(ScrollSubrange page) {
        long id = page.position()
                .map(after -> (Long) ((KeysetScrollPosition) after).getKeys().get("id") + 1)
                .orElse(Kind.RAW);
        return Window.from(List.of(new Marked(id)), index -> ScrollPosition.forward(Map.of("name", "Ada", "id", id)));
    }

    @SubscriptionMapping
    Flux<Marked> arrivals(@Argument @PublicId(value = "order", prefix = "ord") Optional<Long> id) {
        return Flux.just(new Marked(id.orElseThrow()));
    }
}
