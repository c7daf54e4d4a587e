package dev.firn.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonIdentityReference;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.annotation.ObjectIdGenerators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.firn.TypedId;
import dev.firn.hibernate.SnowflakeId;
import dev.firn.spring.PublicId;
import dev.firn.testdb.ChildProcess;
import dev.firn.testdb.Programs;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Holds springdoc's document to real responses. */
class OpenApiTest {
    /** 2^53 + 1, which JavaScript rounds. */
    private static final long ID = 9007199254740993L;

    record LineId(long value) implements TypedId {}

    @PublicId("order")
    record OrderId(long value) implements TypedId {}

    record Receipt(
            @JsonFormat(shape = JsonFormat.Shape.STRING) long id, long cents) {}

    record Shipment(
            @PublicId("shipment") long id,
            @PublicId("order") List<Long> orders,
            List<Long> weights) {}

    record Wrapper(@JsonValue @PublicId("order") long value) {}

    public static class Parent {
        private final long id;

        Parent(@PublicId("order") long id) {
            this.id = id;
        }

        public long getId() {
            return id;
        }
    }

    public static class Child extends Parent {
        public long cents = 5;

        public Child(@JsonProperty("id") long id) {
            super(id);
        }
    }

    @JsonIdentityInfo(generator = ObjectIdGenerators.PropertyGenerator.class, property = "id")
    public static class Node {
        @PublicId("node")
        public long id = ID;
    }

    record Reference(
            @JsonIdentityReference(alwaysAsId = true) Node node) {}

    record Everything(
            @Schema(description = "The order") OrderId id,
            LineId line,
            @PublicId("line") LineId hidden,
            @JsonProperty("other_name") @PublicId("order") Long renamed,
            List<LineId> lines,
            Map<LineId, Long> counts,
            Map<String, OrderId> byName,
            @PublicId("order") Map<String, Long> values,
            @PublicId("order") Map<Long, Integer> keys,
            @PublicId("order") Optional<Long> optional,
            Wrapper wrapper,
            Child child,
            Receipt receipt,
            Shipment shipment,
            Long cents) {}

    public static class Stored {
        @GeneratedValue(generator = "snowflake")
        private final Long id = ID;

        @GeneratedValue
        public long auto = ID;

        @SnowflakeId
        public long old = 7;

        @GeneratedValue(strategy = GenerationType.IDENTITY)
        public long counted = 8;

        public Long getId() {
            return id;
        }
    }

    record Filter(LineId line, @PublicId("order") Long order, Long limit) {}

    @RestController
    static class Routes {
        @GetMapping("/everything")
        Everything everything() {
            return new Everything(
                    new OrderId(ID),
                    new LineId(ID),
                    new LineId(ID),
                    ID,
                    List.of(new LineId(ID)),
                    Map.of(new LineId(ID), 2L),
                    Map.of("a", new OrderId(ID)),
                    Map.of("a", ID),
                    Map.of(ID, 2),
                    Optional.of(ID),
                    new Wrapper(ID),
                    new Child(ID),
                    new Receipt(ID, 5),
                    new Shipment(ID, List.of(ID), List.of(3L)),
                    5L);
        }

        @PostMapping("/everything")
        Everything echo(@RequestBody Everything everything) {
            return everything;
        }

        @GetMapping("/stored")
        Stored stored() {
            return new Stored();
        }

        @GetMapping("/bare")
        LineId bare() {
            return new LineId(ID);
        }

        @GetMapping("/list")
        List<OrderId> list() {
            return List.of(new OrderId(ID));
        }

        @GetMapping("/wrapper")
        Wrapper wrapper() {
            return new Wrapper(ID);
        }

        @GetMapping("/reference")
        Reference reference() {
            return new Reference(new Node());
        }

        @GetMapping("/find/{shipment}/{typed}/{marked}")
        void find(
                @PathVariable @PublicId("shipment") long shipment,
                @PathVariable LineId typed,
                @PathVariable OrderId marked,
                @RequestParam @PublicId("order") List<Long> orders,
                @RequestParam List<LineId> lines,
                @RequestParam long page,
                @ParameterObject Filter filter) {}
    }

    @PublicId(value = "order", prefix = "ord")
    record PrefixedId(long value) implements TypedId {}

    record Prefixed(
            PrefixedId id,
            @PublicId(value = "customer", prefix = "cus") Long customer) {}

    @RestController
    static class Prefixes {
        @GetMapping("/prefixed")
        Prefixed show(
                @RequestParam PrefixedId id,
                @RequestParam @PublicId(value = "customer", prefix = "cus") Long customer) {
            return new Prefixed(id, customer);
        }
    }

    @Test
    void thePatternOfAPublicIdHasItsPrefix() throws Exception {
        try (Site site = Site.of(Prefixes.class, Site.KEY)) {
            JsonNode document =
                    new ObjectMapper().readTree(site.get("/v3/api-docs").body());
            String sent = site.get("/prefixed?id=" + Site.text("order", ID) + "&customer=" + Site.text("customer", ID))
                    .body();

            assertThat(document.findValuesAsText("pattern"))
                    .map(pattern -> pattern.substring(0, 5))
                    .containsExactly("^ord_", "^cus_", "^ord_", "^cus_");
            assertThat(violations(document, "/prefixed", sent)).isEmpty();
            assertThat(violations(document, "/prefixed", sent.replace("cus_", "ord_")))
                    .hasSize(1);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"openapi_3_1", "openapi_3_0"})
    void theDocumentMatchesTheWireAndIdsSurviveJavaScript(String version) throws Exception {
        Optional<String> node = Programs.find("node");
        assumeTrue(node.isPresent(), "node is not installed");
        try (Site site =
                Site.of(Routes.class, Site.KEY, "firn.replace-auto=true", "springdoc.api-docs.version=" + version)) {
            JsonNode document =
                    new ObjectMapper().readTree(site.get("/v3/api-docs").body());

            for (String path : List.of("/everything", "/stored", "/bare", "/list", "/wrapper", "/reference")) {
                String sent = site.get(path).body();
                String parsed = ChildProcess.run(node.get(), "-p", "JSON.stringify(JSON.parse(process.argv[1]))", sent)
                        .strip();
                assertThat(parsed).isEqualTo(sent);
                assertThat(violations(document, path, parsed))
                        .as("%s in %s", parsed, document)
                        .isEmpty();
            }
            String everything = site.get("/everything").body();
            assertThat(site.send("POST", "/everything", "application/json", everything)
                            .body())
                    .isEqualTo(everything);
            assertThat(violations(
                            document,
                            "/everything",
                            "{\"id\":1,\"line\":\"x\",\"shipment\":{\"orders\":[1]},\"cents\":\"5\"}"))
                    .hasSize(4);
            assertThat(violations(document, "/stored", "{\"counted\":\"8\"}")).hasSize(1);
            assertThat(violations(document, "/stored", "{\"id\":\"x\"}")).isNotEmpty();
            assertThat(document.at("/components/schemas/Everything/properties/id/description")
                            .asText())
                    .isEqualTo("The order");
            assertThat(document.at("/components/schemas").fieldNames())
                    .toIterable()
                    .doesNotContain("OrderId", "LineId");
            assertThat(parameters(document))
                    .isEqualTo(Map.of(
                            "shipment",
                            "public",
                            "typed",
                            "digits",
                            "marked",
                            "public",
                            "orders",
                            "public",
                            "lines",
                            "digits",
                            "page",
                            "integer",
                            "line",
                            "digits",
                            "order",
                            "public",
                            "limit",
                            "integer"));
        }
    }

    @Test
    void aGeneratedLongIsAnIntegerWhereLargeNumbersStayNumbers() throws Exception {
        try (Site site = Site.of(Routes.class, Site.KEY, "firn.json.large-numbers=number")) {
            JsonNode document =
                    new ObjectMapper().readTree(site.get("/v3/api-docs").body());

            assertThat(document.at("/components/schemas/Stored/properties/id/type")
                            .asText())
                    .isEqualTo("integer");
        }
    }

    private static List<?> violations(JsonNode document, String path, String json) {
        ObjectNode schema = document.get("paths")
                .get(path)
                .at("/get/responses/200/content")
                .elements()
                .next()
                .get("schema")
                .deepCopy();
        schema.set("components", document.get("components"));
        return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(schema.toString(), InputFormat.JSON)
                .validate(json, InputFormat.JSON);
    }

    /** Tells for each parameter which kind of value its schema takes. */
    private static Map<String, String> parameters(JsonNode document) {
        Map<String, String> kinds = new TreeMap<>();
        for (JsonNode parameter :
                document.get("paths").get("/find/{shipment}/{typed}/{marked}").at("/get/parameters")) {
            JsonNode schema =
                    parameter.get("schema").has("items") ? parameter.at("/schema/items") : parameter.get("schema");
            String pattern = schema.path("pattern").asText();
            String type = schema.path("type").asText();
            kinds.put(
                    parameter.get("name").asText(),
                    !type.equals("string") || schema.has("format")
                            ? type
                            : Site.text("order", ID).matches(pattern)
                                    ? "public"
                                    : ("" + ID).matches(pattern) ? "digits" : pattern);
        }
        return kinds;
    }
}
