package dev.firn.spring.web;

import static dev.firn.spring.WebApps.RAW;
import static dev.firn.spring.WebApps.TEXT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.firn.TypedId;
import dev.firn.spring.Apps;
import dev.firn.spring.PublicId;
import dev.firn.spring.WebApps;
import dev.firn.spring.text.Shapes;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.convert.ConversionService;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.expression.spel.support.StandardTypeConverter;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.View;
import org.springframework.web.servlet.support.RequestContext;

/** A missing key is reported as early as it can be known. */
@Tag("long")
class MissingKeyCheckTest {
    @RestController
    static class OnParameter {
        @ModelAttribute
        void find(@PathVariable @PublicId long id) {}
    }

    @RestController
    static class OnResult {
        @GetMapping("/")
        List<Shapes.Child> all() {
            return List.of();
        }
    }

    @RestController
    static class OnNestedForm {
        @GetMapping("/")
        void search(Shapes.Nested form) {}
    }

    @RestController
    static class OnClass {
        @GetMapping("/{id}")
        void show(@PathVariable Shapes.OrderId id) {}
    }

    @ParameterizedTest
    @ValueSource(classes = {OnParameter.class, OnResult.class, OnNestedForm.class, OnClass.class})
    void whatAControllerNamesStopsTheStart(Class<?> controller) {
        assertThat(Apps.analysisOf(catchThrowable(() -> WebApps.start(List.of(controller)))))
                .contains("@PublicId is", "dev.firn.spring.", "needs firn.public-id.key", "openssl rand");
    }

    public record Ticket(long value) implements TypedId {}

    public record Row(@PublicId("order") long id) {}

    /** No signature names the objects. The views format them as a form's field and as {@code spring:eval} do. */
    @RestController
    static class Views {
        @GetMapping("/field")
        ModelAndView field() {
            View view = (model, request, response) -> response.getWriter()
                    .print(new RequestContext(request, response, null, Map.copyOf(model))
                            .getBindStatus("row.id")
                            .getValue());
            return new ModelAndView(view, "row", new Row(RAW));
        }

        @GetMapping("/listed")
        ModelAndView listed() {
            return evaluating("[rows][0].id", List.of(new Row(RAW)));
        }

        @GetMapping("/typed")
        ModelAndView typed() {
            return evaluating("[rows][0]", List.of(new Ticket(7)));
        }

        @GetMapping("/json")
        Object json() {
            return new Row(RAW);
        }

        private static ModelAndView evaluating(String expression, Object rows) {
            View view = (model, request, response) -> {
                StandardEvaluationContext context = new StandardEvaluationContext(model);
                context.setTypeConverter(new StandardTypeConverter(
                        (ConversionService) request.getAttribute(ConversionService.class.getName())));
                response.getWriter()
                        .print(new SpelExpressionParser()
                                .parseExpression(expression)
                                .getValue(context, String.class));
            };
            return new ModelAndView(view, "rows", rows);
        }
    }

    @Test
    void whatOnlyAViewOrAResponseHoldsFailsAtItsFirstUse() {
        try (ConfigurableApplicationContext keyless = WebApps.start(List.of(Views.class));
                ConfigurableApplicationContext keyed = WebApps.start(List.of(Views.class), WebApps.KEY)) {
            for (String path : List.of("/field", "/listed", "/json")) {
                assertThat(Apps.get(keyless, path).body())
                        .as(path)
                        .contains("\"status\":500")
                        .doesNotContain("" + RAW);
                assertThat(Apps.get(keyed, path).body()).as(path).contains(TEXT);
            }
            assertThat(Apps.get(keyless, "/typed").body()).isEqualTo("7");
        }
    }
}
