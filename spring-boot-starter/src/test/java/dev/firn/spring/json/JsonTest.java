package dev.firn.spring.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.firn.apps.shop.Shop;
import dev.firn.spring.Apps;
import dev.firn.spring.PublicId;
import dev.firn.testdb.Programs;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ApplicationContext;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.support.ConfigurableWebBindingInitializer;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class JsonTest {
    private static final String WEB = "spring.main.web-application-type=servlet";
    /** The public ID of 419565568 in the scope "order", from the test vectors. */
    private static final String TEXT = "EEBLMg59oZf";

    record Receipt(
            @JsonFormat(shape = JsonFormat.Shape.STRING) long id,
            @JsonFormat(shape = JsonFormat.Shape.STRING) List<Long> lines,
            Long cents) {}

    record Order(
            @PublicId("order") long id,
            @PublicId("order") List<Long> related,
            @PublicId Long unscoped,
            long cents) {}

    record Wrong(@PublicId String id) {}

    record Counts(@PublicId Map<Long, Long> byId) {}

    @RestController
    static class AnnotatedResult {
        @GetMapping("/result")
        @PublicId
        long result() {
            return 1;
        }
    }

    @RestController
    static class AnnotatedText {
        @GetMapping("/text/{id}")
        String text(@PathVariable @PublicId String id) {
            return id;
        }
    }

    public static class Form {
        @PublicId("order")
        private Long id;

        public Long getId() {
            return id;
        }

        public void setId(Long id) {
            this.id = id;
        }
    }

    @RestController
    static class Routes {
        @PostMapping("/receipt")
        Receipt receipt(@RequestBody Receipt receipt) {
            return receipt;
        }

        @PostMapping("/order")
        Order order(@RequestBody Order order) {
            return new Order(order.id() + 1, order.related(), order.unscoped(), order.id());
        }

        @PostMapping("/bean")
        Form bean(@RequestBody Form form) {
            return form;
        }

        @GetMapping("/path/{id}")
        String path(@PathVariable @PublicId("order") long id) {
            return "" + id;
        }

        @GetMapping("/param")
        String param(@RequestParam @PublicId("order") List<Long> id) {
            return "" + id;
        }

        @GetMapping("/form")
        String form(Form form) {
            return "" + form.getId();
        }

        @GetMapping("/plain")
        String plain(@RequestParam long id) {
            return "" + id;
        }

        @GetMapping("/shown")
        Order shown() {
            return new Order(419565568, List.of(), null, 0);
        }

        @GetMapping("/counts")
        Counts counts() {
            return new Counts(Map.of(419565568L, 2L));
        }

        @GetMapping("/wrong")
        Wrong wrong() {
            return new Wrong("419565568");
        }
    }

    @AutoClose
    private final Apps apps = new Apps();

    private final ApplicationContext context = apps.start(
            List.of(Shop.class, Routes.class),
            WEB,
            "firn.public-id.key=AAECAwQFBgcICQoLDA0ODw==",
            "firn.json.large-numbers=number");

    @Test
    void anIdIsWrittenAsAStringAndReadAsEitherWhileOtherLongsStayNumbers() {
        assertThat(Apps.post(
                                context,
                                "/receipt",
                                "{\"id\":9007199254740993,\"lines\":[\"9223372036854775807\",1],\"cents\":5}")
                        .body())
                .isEqualTo("{\"id\":\"9007199254740993\",\"lines\":[\"9223372036854775807\",\"1\"],\"cents\":5}");
    }

    @Test
    void anIdSurvivesJavaScript() throws IOException {
        Optional<String> node = Programs.find("node");
        assumeTrue(node.isPresent(), "node is not installed");
        String json = Apps.post(
                        context, "/receipt", "{\"id\":9007199254740993,\"lines\":[],\"cents\":9007199254740993}")
                .body();

        Process script =
                new ProcessBuilder(node.get(), "-p", "JSON.stringify(JSON.parse(process.argv[1]))", json).start();

        assertThat(Apps.post(
                                context,
                                "/receipt",
                                new String(script.getInputStream().readAllBytes(), UTF_8))
                        .body())
                .as("the ID is intact, and the same value as a number is not")
                .isEqualTo("{\"id\":\"9007199254740993\",\"lines\":[],\"cents\":9007199254740992}");
    }

    @Test
    void publicIdsConvertInRecordsBeansPathsParametersAndForms() {
        assertThat(Apps.post(
                                context,
                                "/order",
                                "{\"id\":\"" + TEXT
                                        + "\",\"related\":[\"6dATr8d8JEa\"],\"unscoped\":\"DXyjntXqMTj\",\"cents\":0}")
                        .body())
                .isEqualTo(
                        "{\"id\":\"3jTqzWWgmBU\",\"related\":[\"6dATr8d8JEa\"],\"unscoped\":\"DXyjntXqMTj\",\"cents\":419565568}");
        assertThat(Apps.post(context, "/bean", "{\"id\":\"" + TEXT + "\"}").body())
                .isEqualTo("{\"id\":\"" + TEXT + "\"}");
        assertThat(Stream.of("/path/" + TEXT, "/form?id=" + TEXT, "/plain?id=419565568")
                        .map(path -> Apps.get(context, path).body()))
                .containsOnly("419565568");
        assertThat(Apps.get(context, "/param?id=" + TEXT + "&id=6dATr8d8JEa").body())
                .isEqualTo("[419565568, 1]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"419565568", "0x10", "EEBLMg59oZ", "zzzzzzzzzzz", "EEBLMg59oZf0"})
    void badTextAndRawNumbersAreBadRequests(String text) {
        assertThat(Stream.of("/path/", "/param?id=", "/form?id=")
                        .map(path -> Apps.get(context, path + text).statusCode()))
                .containsOnly(400);
        assertThat(Stream.of('"' + text + '"', text)
                        .map(json -> Apps.post(context, "/bean", "{\"id\":" + json + "}")
                                .statusCode()))
                .containsOnly(400);
    }

    @Test
    void askingForAnotherFormatShowsNoRawId() {
        assertThat(Apps.get(context, "/wrong-format", "Accept", "application/yaml")
                        .body())
                .as("YAML is served")
                .contains("status: 404");
        assertThat(Apps.get(context, "/shown", "Accept", "application/yaml").body())
                .doesNotContain("419565568");
    }

    @ParameterizedTest
    @ValueSource(classes = {AnnotatedResult.class, AnnotatedText.class})
    void anAnnotationThatAHandlerWouldIgnoreStopsTheStart(Class<?> controller) {
        assertThat(Apps.analysisOf(catchThrowable(() -> apps.start(List.of(Shop.class, controller), WEB))))
                .contains("@PublicId is on", controller.getSimpleName());
    }

    @RestController
    static class NoPublicIds {
        @GetMapping("/plain")
        Receipt plain(@RequestParam long id) {
            return new Receipt(id, List.of(), 0L);
        }
    }

    @Test
    void otherValuesAreConvertedAsWithoutFirn() {
        ApplicationContext plain = apps.start(List.of(Shop.class, NoPublicIds.class), WEB);

        var binding = (ConfigurableWebBindingInitializer)
                plain.getBean(RequestMappingHandlerAdapter.class).getWebBindingInitializer();

        assertThat(binding.getConversionService()).isSameAs(plain.getBean("mvcConversionService"));
        // Spring's own parser takes hexadecimal, which Firn's does not.
        assertThat(Apps.get(plain, "/plain?id=0x10").body()).contains("16");
        assertThat(Apps.get(plain, "/plain?id=x").statusCode()).isEqualTo(400);
    }

    @Test
    void aWrongTypeFailsRatherThanShowARawId() {
        assertThat(List.of(Apps.get(context, "/wrong"), Apps.get(context, "/counts")))
                .allSatisfy(reply -> assertThat(reply.statusCode()).isEqualTo(500))
                .noneMatch(reply -> reply.body().contains("419565568"));
    }
}
