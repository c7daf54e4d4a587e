package dev.firn.web.places;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.spring.PublicId;
import dev.firn.web.Site;
import graphql.ExecutionResult;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.reactivestreams.Publisher;
import org.springframework.graphql.ExecutionGraphQlResponse;
import org.springframework.graphql.ExecutionGraphQlService;
import org.springframework.graphql.data.method.annotation.BatchMapping;
import org.springframework.graphql.support.DefaultExecutionGraphQlRequest;
import org.springframework.stereotype.Controller;
import reactor.core.publisher.Flux;

/** The shapes of arguments and results beyond those of {@link PlacesTest}. */
@Tag("long")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class GraphQlTest {
    @AutoClose
    private final Site site = Site.of(Graph.class, Site.KEY, "spring.graphql.schema.locations=classpath:places/");

    private ExecutionGraphQlResponse run(String query, Object id) {
        return site.bean(ExecutionGraphQlService.class)
                .execute(new DefaultExecutionGraphQlRequest(query, null, Map.of("id", id), null, "1", null))
                .block(Duration.ofSeconds(30));
    }

    private Object data(String query, Object id) {
        ExecutionGraphQlResponse response = run(query, id);
        assertThat(response.getErrors()).isEmpty();
        return response.getData();
    }

    @Test
    void idsAreWrittenInsideListsArraysOptionalsAndFutures() {
        assertThat(data("{ bare batch { reference orders late count } }", ""))
                .hasToString("{bare=[%s, %s], batch={reference=%2$s, orders=[%2$s], late=%2$s, count=3}}"
                        .formatted(Kind.RAW, Kind.TEXT));
    }

    @Test
    void theAnnotationAppliesOnAHandlerAndToATypedIdThatIsTakenApart() {
        assertThat(data("{ latest apart { value } }", ""))
                .hasToString("{latest=%s, apart={value=%1$s}}".formatted(Kind.TEXT));
    }

    @Test
    void anIdUnderAnotherNameFailsRatherThanShowRaw() {
        ExecutionGraphQlResponse response = run("{ renamed { id } }", "");

        assertThat(response.getErrors()).isNotEmpty();
        assertThat(response.toMap().toString()).doesNotContain("" + Kind.RAW);
    }

    @Test
    void allArgumentsTogetherAreReadAsAnObjectsProperties() {
        String query = "query($id: ID!) { whole(id: $id) { id } }";

        assertThat(data(query, Kind.TEXT)).hasToString("{whole={id=" + Kind.TEXT + "}}");
        assertThat(run(query, Kind.RAW).getErrors())
                .singleElement()
                .matches(it -> it.getMessage().contains("no public ID"));
        assertThat(run(query, "cus_" + Kind.UNPREFIXED).getErrors())
                .singleElement()
                .matches(it -> it.getMessage().contains("'ord_'"));
    }

    @Test
    void aDirectiveAroundAHandlerChangesNothing() {
        String query = "query($id: ID!) { guarded(id: $id) }";

        assertThat(data(query, Kind.TEXT)).hasToString("{guarded=" + Kind.TEXT + "}");
        assertThat(run(query, Kind.RAW).getErrors()).isNotEmpty();
    }

    @Test
    void aScalarThatIsIterableIsLeftWhole() {
        assertThat(data("{ paths }", "")).hasToString("{paths=[[a]]}");
    }

    @Test
    void aKeysetCursorHidesItsKeysAndLeadsToTheNextPage() {
        String first = data("{ scroll { pageInfo { endCursor } } }", "").toString();
        String cursor = first.replaceAll(".*endCursor=|}", "");

        assertThat(new String(Base64.getDecoder().decode(cursor), UTF_8))
                .contains("Ada")
                .doesNotContain("" + Kind.RAW);
        assertThat(data("query($id: String) { scroll(after: $id) { edges { node { id } } } }", cursor))
                .hasToString("{scroll={edges=[{node={id=ord_" + Site.text("order", Kind.RAW + 1) + "}}]}}");
    }

    @Controller
    static class Batches {
        @BatchMapping
        @PublicId
        List<Long> owner(List<Kind.Plain> all) {
            return List.of();
        }
    }

    @Test
    void theAnnotationOnABatchMappingStopsTheStart() {
        assertThatThrownBy(() -> Site.of(Batches.class, Site.KEY)).hasStackTraceContaining("on the batch mapping");
    }

    @Test
    void aSubscriptionTakesAndGivesPublicText() {
        String query = "subscription($id: ID!) { arrivals(id: $id) { id } }";
        Publisher<ExecutionResult> events = run(query, Kind.TEXT).getData();

        assertThat(Flux.from(events)
                        .map(event -> event.getData().toString())
                        .collectList()
                        .block(Duration.ofSeconds(30)))
                .isEqualTo(List.of("{arrivals={id=" + Kind.TEXT + "}}"));
        assertThat(run(query, Kind.RAW).getErrors()).isNotEmpty();
    }
}
