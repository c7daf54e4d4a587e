package dev.firn.spring.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.TypedId;
import dev.firn.spring.Apps;
import dev.firn.spring.WebApps;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.samples.PetId;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** With no key, and nothing declared but the type. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TypedIdTextTest {
    /** 2^53 + 1, which no double holds. */
    private static final String ID = "9007199254740993";

    record OrderId(long value) implements TypedId {
        OrderId {
            if (value <= 0) {
                throw new ArithmeticException("An order's ID is positive.");
            }
        }
    }

    record Order(OrderId id, OrderId replaces, List<OrderId> related, Map<OrderId, Long> counts, Long cents) {}

    record Form(OrderId id, OrderId replaces) {}

    abstract static class Lookup<K> {
        @GetMapping("/path/{id}")
        K path(@PathVariable K id) {
            return id;
        }
    }

    @RestController
    static class Routes extends Lookup<OrderId> {
        @PostMapping("/order")
        Order order(@RequestBody Order order) {
            return order;
        }

        @GetMapping("/param")
        List<Object> param(@RequestParam List<OrderId> id, @RequestParam Optional<OrderId> other) {
            return List.of(id, other.isPresent());
        }

        @GetMapping("/form")
        Form form(Form form) {
            return form;
        }
    }

    @AutoClose
    private final ConfigurableApplicationContext context = WebApps.start(List.of(Routes.class));

    @Test
    void isAStringInJsonAndReadFromAStringOrAWholeNumberWhileOtherLongsStayNumbers() {
        String json = "{\"id\":%s,\"replaces\":null,\"related\":[%1$s],\"counts\":{\"" + ID + "\":2},\"cents\":5}";

        assertThat(Stream.of(ID, '"' + ID + '"')
                        .map(id ->
                                Apps.post(context, "/order", json.formatted(id)).body()))
                .containsOnly(json.formatted('"' + ID + '"'));
    }

    @Test
    void bindsInPathsParametersAndForms() {
        assertThat(Apps.get(context, "/path/" + ID).body()).isEqualTo('"' + ID + '"');
        assertThat(Apps.get(context, "/param?id=" + ID + ",2").body()).isEqualTo("[[\"" + ID + "\",\"2\"],false]");
        assertThat(Apps.get(context, "/form?id=7&replaces=").body()).isEqualTo("{\"id\":\"7\",\"replaces\":null}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"x", "0", "1.0", "9e15", "0x10", "07", "9223372036854775808", "true"})
    void badTextAndValuesThatTheConstructorRejectsAreBadRequests(String text) {
        assertThat(Stream.of(
                        Apps.get(context, "/path/" + text),
                        Apps.get(context, "/param?id=" + text),
                        Apps.get(context, "/form?id=" + text),
                        Apps.post(context, "/order", "{\"id\":" + text + "}"),
                        Apps.post(context, "/order", "{\"id\":\"" + text + "\"}"),
                        Apps.post(context, "/order", "{\"id\":{\"value\":" + text + "}}"),
                        Apps.post(context, "/order", "{\"counts\":{\"" + text + "\":1}}")))
                .map(HttpResponse::statusCode)
                .containsOnly(400);
    }

    @RestController
    static class Pets extends Lookup<PetId> {}

    @Test
    void aClassIsTheApplicationsWhateverItsPackageIsCalled() {
        try (ConfigurableApplicationContext pets = WebApps.start(List.of(Pets.class), WebApps.KEY)) {
            assertThat(Apps.get(pets, "/path/" + WebApps.TEXT).body()).isEqualTo('"' + WebApps.TEXT + '"');
            assertThat(Apps.get(pets, "/path/" + WebApps.RAW).statusCode()).isEqualTo(400);
        }
    }
}
