package dev.firn.spring.text;

import static dev.firn.spring.WebApps.KEY;
import static dev.firn.spring.WebApps.RAW;
import static dev.firn.spring.WebApps.TEXT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.firn.TypedId;
import dev.firn.spring.Apps;
import dev.firn.spring.PublicId;
import dev.firn.spring.WebApps;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.ResponseEntity;
import org.springframework.validation.BindingResult;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PrefixesTest {
    @PublicId(value = "order", prefix = "ord")
    record OrderId(long value) implements TypedId {}

    record Typed(OrderId id) {}

    record Plain(@PublicId(value = "order", prefix = "ord") Long id) {}

    @RestController
    static class Routes {
        @GetMapping("/typed/{id}")
        Typed path(@PathVariable OrderId id) {
            return new Typed(id);
        }

        @GetMapping("/plain")
        Plain parameter(@RequestParam @PublicId(value = "order", prefix = "ord") List<Long> id) {
            return new Plain(id.get(0));
        }

        /** As any mistake in a form, it is an error of the field, which the application shows. */
        @GetMapping("/form")
        ResponseEntity<Object> form(Typed form, BindingResult result) {
            return result.hasErrors()
                    ? ResponseEntity.badRequest().body(result.getFieldError().getDefaultMessage())
                    : ResponseEntity.ok(form);
        }

        @PostMapping("/typed")
        Typed typed(@RequestBody Typed body) {
            return body;
        }

        @PostMapping("/plain")
        Plain plain(@RequestBody Plain body) {
            return body;
        }
    }

    @AutoClose
    private final ConfigurableApplicationContext context = WebApps.start(List.of(Routes.class), KEY);

    private static Stream<HttpResponse<String>> sendEverywhere(ConfigurableApplicationContext context, Object id) {
        return Stream.of(
                Apps.get(context, "/typed/" + id),
                Apps.get(context, "/plain?id=" + id),
                Apps.get(context, "/form?id=" + id),
                Apps.post(context, "/typed", "{\"id\":\"" + id + "\"}"),
                Apps.post(context, "/plain", "{\"id\":\"" + id + "\"}"));
    }

    @Test
    void thePrefixIsWrittenAndALinkFromBeforeItStillWorks() {
        assertThat(Stream.of("ord_" + TEXT, TEXT).flatMap(id -> sendEverywhere(context, id)))
                .map(HttpResponse::body)
                .containsOnly("{\"id\":\"ord_" + TEXT + "\"}");
    }

    @Test
    void anotherPrefixIsABadRequestThatNamesTheRightOne() {
        assertThat(sendEverywhere(context, "cus_" + TEXT)).allSatisfy(reply -> {
            assertThat(reply.statusCode()).isEqualTo(400);
            assertThat(reply.body()).as("%s", reply.request()).contains("'ord_'");
        });
    }

    @Test
    void aRawKeyIsABadRequestWithOrWithoutThePrefix() {
        assertThat(Stream.of(7, RAW, "ord_7").flatMap(id -> sendEverywhere(context, id)))
                .map(HttpResponse::statusCode)
                .containsOnly(400);
    }

    @Test
    void aNewKeyKeepsOldLinksAndProblemDetailsKeepTheMessage() {
        try (ConfigurableApplicationContext rotated = WebApps.start(
                List.of(Routes.class),
                KEY,
                "firn.public-id.keys.a=AAAAAAAAAAAAAAAAAAAAAA==",
                "firn.public-id.current=a",
                "spring.mvc.problemdetails.enabled=true")) {
            String body = Apps.get(rotated, "/typed/ord_" + TEXT).body();
            String text = body.split("\"")[3];

            assertThat(text).matches("ord_a\\w{11}");
            assertThat(sendEverywhere(rotated, text)).map(HttpResponse::body).containsOnly(body);
            assertThat(sendEverywhere(rotated, "cus_" + TEXT))
                    .allMatch(reply -> reply.body().contains("'ord_'"));
        }
    }

    @Test
    void anOldLinkWorksUpToTheLimitAndNoFurther() {
        try (ConfigurableApplicationContext lenient =
                WebApps.start(List.of(Routes.class), KEY, "firn.public-id.accept-raw-up-to=" + RAW)) {
            assertThat(Stream.concat(
                            Stream.of(RAW, TEXT).flatMap(id -> sendEverywhere(lenient, id)),
                            Stream.of(Apps.post(lenient, "/plain", "{\"id\":" + RAW + "}"))))
                    .map(HttpResponse::body)
                    .containsOnly("{\"id\":\"ord_" + TEXT + "\"}");
            assertThat(Stream.concat(
                            Stream.of(RAW + 1, -1, "07", "0x7", "ord_7").flatMap(id -> sendEverywhere(lenient, id)),
                            Stream.of(Apps.post(lenient, "/plain", "{\"id\":" + (RAW + 1) + "}"))))
                    .map(HttpResponse::statusCode)
                    .containsOnly(400);
        }
    }

    record Malformed(
            @PublicId(value = "order", prefix = "ord_") long id) {}

    @RestController
    static class BadPrefix {
        @GetMapping("/bad")
        List<Malformed> all() {
            return List.of();
        }
    }

    @RestController
    static class SharedPrefix {
        @GetMapping("/shared/{id}")
        void show(@PathVariable @PublicId(value = "ordinance", prefix = "ord") long id) {}
    }

    @Test
    void aBadOrSharedPrefixStopsTheStart() {
        assertThat(Apps.analysisOf(catchThrowable(() -> WebApps.start(List.of(BadPrefix.class), KEY))))
                .contains("'ord_'", "Malformed", "1 to 12");
        assertThat(Apps.analysisOf(catchThrowable(() -> WebApps.start(List.of(Routes.class, SharedPrefix.class), KEY))))
                .contains("'order'", "'ordinance'", "share the prefix 'ord'", "SharedPrefix.show");
    }
}
