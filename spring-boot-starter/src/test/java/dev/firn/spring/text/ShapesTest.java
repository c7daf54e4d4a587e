package dev.firn.spring.text;

import static dev.firn.spring.WebApps.RAW;
import static dev.firn.spring.WebApps.TEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.spring.Apps;
import dev.firn.spring.PublicId;
import dev.firn.spring.WebApps;
import dev.firn.spring.text.Shapes.OrderId;
import dev.firn.spring.text.Shapes.PlainId;
import jakarta.servlet.http.HttpServletRequest;
import java.math.BigInteger;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.ResolvableType;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.http.server.ServletServerHttpRequest;
import org.springframework.validation.BindException;
import org.springframework.web.bind.ServletRequestDataBinder;
import org.springframework.web.bind.annotation.CookieValue;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.MatrixVariable;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.servlet.mvc.method.annotation.MvcUriComponentsBuilder;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.servlet.mvc.method.annotation.ServletRequestDataBinderFactory;

/** Each shape of class in each place: the result is public text or an error, and never the raw ID. */
@Tag("long")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ShapesTest {
    private static final String ONE = "{'id':#}";
    private static final String MANY = "{'id':[#]}";
    private static final String FORM = "id=#";
    private static final String ELEMENT = "id%5B0%5D=#";

    enum Converts {
        BOTH_WAYS,
        /** Jackson cannot construct it anyway. */
        WRITING,
        NEVER
    }

    /** In the JSON and the forms, # stands for the ID. */
    record Row(Object sample, Converts converts, String json, List<String> forms) {
        String json(String id) {
            return json.replace("'#'", '"' + id.replace("\"", "") + '"')
                    .replace("#", id)
                    .replace('\'', '"');
        }

        @Override
        public String toString() {
            return sample.getClass().getSimpleName();
        }
    }

    private static Row both(Object sample, String json, String... forms) {
        return new Row(sample, Converts.BOTH_WAYS, json, List.of(forms));
    }

    private static Row writing(Object sample, String json) {
        return new Row(sample, Converts.WRITING, json, List.of());
    }

    private static Row never(Object sample, String json, String... forms) {
        return new Row(sample, Converts.NEVER, json, List.of(forms));
    }

    private static <T> T with(T sample, Consumer<T> change) {
        change.accept(sample);
        return sample;
    }

    private static <T extends Shapes.Bean> T bean(T sample) {
        return with(sample, it -> it.setId(RAW));
    }

    private static <T extends Shapes.PublicField> T field(T sample) {
        return with(sample, it -> it.id = RAW);
    }

    private static final List<Row> TABLE = List.of(
            both(new Shapes.Component(RAW), ONE, FORM),
            both(new Shapes.Boxed(RAW), ONE, FORM),
            both(new Shapes.Composed(RAW), ONE, FORM),
            both(new Shapes.Renamed(RAW), "{'ref':#}", FORM),
            both(new Shapes.AlsoFormatted(RAW), ONE, FORM),
            both(new Shapes.InList(List.of(RAW)), MANY, FORM, ELEMENT),
            both(new Shapes.InSet(Set.of(RAW)), MANY, FORM),
            both(new Shapes.InArray(new Long[] {RAW}), MANY, FORM, ELEMENT),
            both(new Shapes.InOptional(Optional.of(RAW)), ONE, FORM),
            both(new Shapes.MapKey(Map.of(RAW, "x")), "{'id':{'#':'x'}}"),
            both(new Shapes.MapValue(Map.of("x", RAW)), "{'id':{'x':#}}"),
            both(new Shapes.Nested(List.of(new Shapes.Component(RAW))), "{'all':[{'id':#}]}", "all%5B0%5D.id=#"),
            both(new OrderId(RAW), "#"),
            both(new Shapes.ByClass(new OrderId(RAW)), ONE, FORM),
            both(new Shapes.ByClassInList(List.of(new OrderId(RAW))), MANY, FORM, ELEMENT),
            both(new Shapes.ByClassInLists(List.of(List.of(new OrderId(RAW)))), "{'id':[[#]]}"),
            both(new Shapes.ByClassAsKey(Map.of(new OrderId(RAW), 2L)), "{'id':{'#':2}}"),
            both(new Shapes.ByValue(new Shapes.MarkedValueId(RAW)), ONE, FORM),
            both(new Shapes.ByInterface(new Shapes.InheritingId(RAW)), ONE, FORM),
            both(new Shapes.TypedMember(new PlainId(RAW)), ONE, FORM),
            both(new Shapes.TypedMembers(List.of(new PlainId(RAW))), MANY, FORM, ELEMENT),
            both(new Shapes.TypedKey(Map.of(new PlainId(RAW), 2L)), "{'id':{'#':2}}"),
            both(new Shapes.OverClass(new Shapes.OtherId(RAW)), ONE, FORM),
            both(new Shapes.Value(RAW), "#", FORM),
            both(new Shapes.HoldsValue(new Shapes.Value(RAW)), ONE, "id.id=#"),
            both(new Shapes.TypedValue(new PlainId(RAW)), "#", FORM),
            both(Shapes.Factory.of(RAW), "#"),
            both(field(new Shapes.PublicField()), ONE),
            both(bean(new Shapes.Getter()), ONE, FORM),
            both(bean(new Shapes.Setter()), ONE, FORM),
            both(with(new Shapes.SetterParameter(), it -> it.setId(RAW)), ONE, FORM),
            both(bean(new Shapes.Implementing()), ONE, FORM),
            both(new Shapes.Child(RAW), ONE, FORM),
            both(with(new Shapes.Derived(), it -> it.setId(RAW)), ONE, FORM),
            both(with(new Shapes.ListBean(), it -> it.getId().add(RAW)), MANY, FORM, ELEMENT),
            both(new Shapes.ListParameter(List.of(RAW)), MANY, FORM, ELEMENT),
            both(new Shapes.TwoConstructors(RAW), ONE, FORM),
            both(with(new Shapes.Unwrapped(), it -> it.inner.id = RAW), ONE),
            both(field(new Shapes.AsArray()), "[#]"),
            both(field(new Shapes.Polymorphic()), "{'@type':'x','id':#}"),
            both(field(new Shapes.Node()), "{'id':#,'self':#}"),
            both(with(new Shapes.TypedNode(), it -> it.id = new OrderId(RAW)), "{'id':#,'self':#}"),
            both(new Shapes.Built.Builder().withId(RAW).build(), ONE),
            writing(new Shapes.AsInterface(new OrderId(RAW)), ONE),
            writing(new Shapes.AlwaysId(field(new Shapes.Node())), ONE),
            never(new Shapes.Generic<>(RAW), ONE, FORM),
            never(new Shapes.AsText("" + RAW), ONE, FORM),
            never(new Shapes.AsInt((int) RAW), ONE, FORM),
            never(new Shapes.AsBig(BigInteger.valueOf(RAW)), ONE, FORM),
            never(new Shapes.InLists(List.of(List.of(RAW))), "{'id':[[#]]}", FORM),
            never(new Shapes.InPrimitives(new long[] {RAW}), MANY, FORM),
            never(new Shapes.Ambiguous(Map.of(RAW, 2L)), "{'id':{'#':2}}", "id%5B#%5D=2"),
            never(new Shapes.NotTyped(RAW), ONE, FORM),
            never(new Shapes.ValueList(List.of(RAW)), "[#]", FORM),
            never(new Shapes.ValueAsKey(Map.of(new Shapes.Value(RAW), "x")), "{'id':{'#':'x'}}"),
            never(new Shapes.PrintedAsKey(Map.of(new Shapes.Component(RAW), "x")), "{'id':{'#':'x'}}"),
            never(new Shapes.OtherValue(RAW), "#", FORM),
            never(new Shapes.AsTypeId(RAW), ONE, FORM),
            never(new Shapes.Referring(field(new Shapes.PublicField())), ONE),
            never(new Shapes.OtherGetter(), ONE, FORM),
            never(new Shapes.OtherParameter(RAW), ONE),
            never(new Shapes.OnlyInSubclass(RAW, true), ONE, FORM));

    /** Reads and binds as Spring does for a parameter, so that a shape needs no route of its own. */
    @RestController
    record Echo(ApplicationContext context) {
        @GetMapping("/{row}")
        Object show(@PathVariable int row) {
            return TABLE.get(row).sample();
        }

        @PostMapping("/{row}")
        @SuppressWarnings("unchecked")
        Object read(@PathVariable int row, HttpServletRequest request) throws Exception {
            Class<?> type = show(row).getClass();
            var json = (HttpMessageConverter<Object>) adapter().getMessageConverters().stream()
                    .filter(converter -> converter.canRead(type, MediaType.APPLICATION_JSON))
                    .findFirst()
                    .orElseThrow();
            return accepted(json.read(type, new ServletServerHttpRequest(request)), request);
        }

        @GetMapping("/{row}/form")
        Object bind(@PathVariable int row, NativeWebRequest web, HttpServletRequest request) throws Exception {
            var binder = (ServletRequestDataBinder)
                    new ServletRequestDataBinderFactory(null, adapter().getWebBindingInitializer())
                            .createBinder(web, null, "form", ResolvableType.forInstance(show(row)));
            binder.construct(request);
            if (!binder.getBindingResult().hasErrors()) {
                binder.bind(request);
            }
            if (binder.getBindingResult().hasErrors()) {
                throw new BindException(binder.getBindingResult());
            }
            return accepted(binder.getTarget(), request);
        }

        /** A failure to write the object back must not hide that it was read. */
        private static Object accepted(Object read, HttpServletRequest request) {
            return request.getParameter("quiet") == null ? read : "accepted";
        }

        @ExceptionHandler
        ResponseEntity<String> refused(BindException e) {
            return ResponseEntity.badRequest().build();
        }

        private RequestMappingHandlerAdapter adapter() {
            return context.getBean(RequestMappingHandlerAdapter.class);
        }
    }

    @RestController
    static class Parameters {
        @GetMapping("/long/{id}")
        String plain(@PathVariable @Shapes.OrderRef long id) {
            return "" + id;
        }

        @GetMapping("/class/{id}")
        String byClass(@PathVariable OrderId id) {
            return "" + id.value();
        }

        @GetMapping("/typed/{id}")
        String typed(@PathVariable @PublicId("order") PlainId id) {
            return "" + id.value();
        }

        @GetMapping("/optional")
        String optional(@RequestParam @PublicId("order") Optional<PlainId> id) {
            return "" + id.orElseThrow().value();
        }

        @GetMapping("/array")
        String array(@RequestParam @PublicId("order") long[] id) {
            return "" + id[0];
        }

        @GetMapping("/list")
        String list(@RequestParam List<OrderId> id) {
            return "" + id.get(0).value();
        }

        @GetMapping("/unannotated")
        String unannotated(@PublicId("order") Long id) {
            return "" + id;
        }

        @GetMapping("/matrix/{any}")
        String matrix(@MatrixVariable @PublicId("order") long id) {
            return "" + id;
        }

        @GetMapping("/header")
        String header(@RequestHeader OrderId id, @CookieValue("id") @PublicId("order") long cookie) {
            return "" + (id.value() + cookie) / 2;
        }

        @GetMapping("/parts")
        String parts(Shapes.TypedMember form) {
            return "" + form.id().value();
        }

        @GetMapping("/links")
        List<String> links() {
            return Stream.of(
                            MvcUriComponentsBuilder.fromMethodName(Parameters.class, "plain", RAW),
                            MvcUriComponentsBuilder.fromMethodName(Parameters.class, "byClass", new OrderId(RAW)),
                            MvcUriComponentsBuilder.fromMethodName(Parameters.class, "typed", new PlainId(RAW)))
                    .map(link -> link.build().getPath())
                    .toList();
        }

        @GetMapping("/others")
        List<Object> others() {
            return List.of(
                    new Shapes.AsObject(new OrderId(RAW)),
                    Map.<Object, Object>of(new OrderId(RAW), 2),
                    new Shapes.AnyGetter(Map.of("x", RAW)),
                    with(new Shapes.Hidden(), it -> it.id = RAW));
        }

        @PostMapping("/bare")
        String bare(@RequestBody Shapes.TwoConstructors body) {
            return "" + body.getId();
        }
    }

    @AutoClose
    private final ConfigurableApplicationContext context =
            WebApps.start(List.of(Echo.class, Parameters.class), WebApps.KEY);

    static List<Row> table() {
        return TABLE;
    }

    static Stream<Row> forms() {
        return TABLE.stream().filter(row -> !row.forms().isEmpty());
    }

    private static String path(Row row) {
        return "/" + TABLE.indexOf(row);
    }

    @ParameterizedTest
    @MethodSource("table")
    void writing(Row row) {
        HttpResponse<String> reply = Apps.get(context, path(row));

        if (row.converts() == Converts.NEVER) {
            assertThat(reply.statusCode()).as("%s: %s", row, reply.body()).isEqualTo(500);
        } else {
            assertThat(reply.body()).as("%s", row).isEqualTo(row.json('"' + TEXT + '"'));
        }
        assertThat(List.of(reply, Apps.get(context, path(row), "Accept", "application/yaml")))
                .as("%s", row)
                .noneMatch(it -> it.body().contains("" + RAW));
    }

    @ParameterizedTest
    @MethodSource("table")
    void reading(Row row) {
        if (row.converts() == Converts.BOTH_WAYS) {
            String json = row.json('"' + TEXT + '"');
            assertThat(Apps.post(context, path(row), json).body()).as("%s", row).isEqualTo(json);
        }
        for (String raw : List.of("" + RAW, "\"" + RAW + '"')) {
            assertThat(Apps.post(context, path(row) + "?quiet", row.json(raw)).statusCode())
                    .as("%s with %s", row, raw)
                    .isIn(row.converts() == Converts.BOTH_WAYS ? List.of(400) : List.of(400, 500));
        }
    }

    @ParameterizedTest
    @MethodSource("forms")
    void binding(Row row) {
        for (String form : row.forms()) {
            if (row.converts() == Converts.BOTH_WAYS) {
                assertThat(Apps.get(context, path(row) + "/form?" + form.replace("#", TEXT))
                                .body())
                        .as("%s with %s", row, form)
                        .isEqualTo(row.json('"' + TEXT + '"'));
            }
            assertThat(Apps.get(context, path(row) + "/form?quiet&" + form.replace("#", "" + RAW))
                            .statusCode())
                    .as("%s with %s", row, form)
                    .isIn(row.converts() == Converts.BOTH_WAYS ? List.of(400) : List.of(400, 500));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/long/",
                "/class/",
                "/typed/",
                "/optional?id=",
                "/array?id=",
                "/list?id=",
                "/unannotated?id=",
                "/matrix/x;id="
            })
    void parameters(String path) {
        assertThat(Apps.get(context, path + TEXT).body()).isEqualTo("" + RAW);
        assertThat(Apps.get(context, path + RAW).statusCode()).isEqualTo(400);
    }

    @Test
    void headersAndCookies() {
        assertThat(Apps.get(context, "/header", "id", TEXT, "Cookie", "id=" + TEXT)
                        .body())
                .isEqualTo("" + RAW);
        assertThat(Apps.get(context, "/header", "id", "" + RAW, "Cookie", "id=" + TEXT)
                        .statusCode())
                .isEqualTo(400);
        assertThat(Apps.get(context, "/header", "id", TEXT, "Cookie", "id=" + RAW)
                        .statusCode())
                .isEqualTo(400);
    }

    @Test
    void theValueInsideAnIdCannotBeSetPastItsText() {
        assertThat(Apps.get(context, "/parts?id.value=" + RAW).statusCode()).isEqualTo(400);
        assertThat(Apps.post(context, "/bare", "" + RAW).statusCode()).isEqualTo(400);
    }

    @Test
    void linksAndUntypedPlacesShowTheText() {
        assertThat(Apps.get(context, "/links").body())
                .isEqualTo("[\"/long/#\",\"/class/#\",\"/typed/#\"]".replace("#", TEXT));
        assertThat(Apps.get(context, "/others").body())
                .isEqualTo("[{'id':'#'},{'#':2},{'x':'#'},{'cents':5}]"
                        .replace("#", TEXT)
                        .replace('\'', '"'));
    }
}
