package dev.firn.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.firn.testdb.ChildProcess;
import dev.firn.testdb.Programs;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.Resource;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A plain {@code long} reaches JavaScript whole, and comes back. */
class LargeNumbersOnTheWireTest {
    private static final long KEY = 396224561800224768L + 1;
    private static final String QUOTED = "\"" + KEY + "\"";
    private static final String ORDER =
            "{\"id\":" + QUOTED + ",\"lines\":[" + QUOTED + ",7],\"more\":{\"of\":" + QUOTED + "}}";

    record Order(Long id, List<Long> lines, Map<String, Long> more) {
        static final Order SAMPLE = new Order(KEY, List.of(KEY, 7L), Map.of("of", KEY));
    }

    @RestController
    static class Routes {
        @GetMapping("/order")
        Order order() {
            return Order.SAMPLE;
        }

        @GetMapping("/later")
        Mono<Long> later() {
            return Mono.just(KEY);
        }

        @GetMapping("/bare")
        long bare() {
            return KEY;
        }

        @GetMapping("/orders")
        Flux<Order> orders() {
            return Flux.just(Order.SAMPLE, Order.SAMPLE);
        }

        @GetMapping("/many")
        List<Order> many() {
            return Collections.nCopies(1000, Order.SAMPLE);
        }

        @GetMapping("/file")
        Resource file() {
            return new ByteArrayResource(("[" + KEY + "]").getBytes(UTF_8));
        }

        @PostMapping("/same")
        boolean same(@RequestBody Order order) {
            return order.equals(Order.SAMPLE);
        }
    }

    private static Site site(String stack, String setting) {
        return Site.of(
                Routes.class, "spring.main.web-application-type=" + stack, "springdoc.api-docs.enabled=false", setting);
    }

    @ParameterizedTest
    @ValueSource(strings = {"servlet", "reactive"})
    void withNoSettingAKeySurvivesNodeAndTheWayBack(String stack) throws Exception {
        Optional<String> node = Programs.find("node");
        assumeTrue(node.isPresent(), "node is not installed");
        try (Site site = site(stack, "debug=false")) {
            String parsed = ChildProcess.run(
                    node.get(),
                    "-p",
                    "JSON.stringify(JSON.parse(process.argv[1]))",
                    site.get("/order").body());

            assertThat(parsed.strip()).isEqualTo(ORDER);
            assertThat(site.send("POST", "/same", "application/json", parsed).body())
                    .isEqualTo("true");
            assertThat(site.get("/bare").body()).isEqualTo(QUOTED);
            assertThat(site.get("/later").body()).isEqualTo(QUOTED);
            assertThat(site.get("/orders").body()).isEqualTo("[" + ORDER + "," + ORDER + "]");
            assertThat(site.get("/many").body()).isEqualTo("[" + (ORDER + ",").repeat(999) + ORDER + "]");
            assertThat(site.send("GET", "/orders", "application/x-ndjson", "").body())
                    .isEqualTo((ORDER + "\n").repeat(2));
            assertThat(site.send("GET", "/orders", "text/event-stream", "").body())
                    .isEqualToIgnoringWhitespace(("data:" + ORDER + "\n\n").repeat(2));
            assertThat(site.get("/file").body()).isEqualTo("[" + KEY + "]");
        }
    }

    @ParameterizedTest
    @Tag("long")
    @ValueSource(strings = {"servlet", "reactive"})
    void theSettingKeepsNumbers(String stack) {
        try (Site site = site(stack, "firn.json.large-numbers= Number ")) {
            assertThat(site.get("/order").body()).isEqualTo(ORDER.replace(QUOTED, "" + KEY));
        }
    }

    @Test
    @Tag("long")
    void anotherValueStopsTheStart() {
        assertThatException()
                .isThrownBy(() -> site("servlet", "firn.json.large-numbers=text"))
                .withStackTraceContaining("firn.json.large-numbers")
                .withStackTraceContaining("string");
    }
}
