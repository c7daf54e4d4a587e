package dev.firn.web.places;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.web.Site;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.cloud.openfeign.EnableFeignClients;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.env.Environment;
import org.springframework.http.MediaType;
import org.springframework.messaging.converter.SimpleMessageConverter;
import org.springframework.messaging.simp.stomp.StompHeaders;
import org.springframework.messaging.simp.stomp.StompSession;
import org.springframework.messaging.simp.stomp.StompSessionHandlerAdapter;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.client.support.RestClientAdapter;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;
import org.springframework.web.socket.client.standard.StandardWebSocketClient;
import org.springframework.web.socket.messaging.WebSocketStompClient;
import org.springframework.web.util.UriComponentsBuilder;

/** The places where an ID meets a client. */
@SuppressWarnings("removal") // RestTemplate, on Boot 4.
record WebPlaces(Site site, Site ownMapper) {
    @Import({Routes.class, Graph.class, Chat.class})
    @EnableFeignClients(clients = Client.Feign.class)
    static class Beans {
        @Bean
        Client.Exchange exchange(RestClient.Builder builder, Environment environment) {
            // The port is not known yet.
            RestClient client = builder.requestFactory(
                            (uri, method) -> new org.springframework.http.client.SimpleClientHttpRequestFactory()
                                    .createRequest(
                                            URI.create("http://127.0.0.1:"
                                                    + environment.getProperty("local.server.port") + uri),
                                            method))
                    .defaultHeader("Content-Type", "application/json")
                    .build();
            return HttpServiceProxyFactory.builderFor(RestClientAdapter.create(client))
                    .build()
                    .createClient(Client.Exchange.class);
        }

        @Bean
        RestClient restClient() {
            return RestClient.create();
        }

        @Bean
        RestTemplate restTemplate() {
            return new RestTemplate();
        }

        @Bean
        WebClient webClient() {
            return WebClient.create();
        }
    }

    Map<String, Place> all() {
        Map<String, Place> places = new LinkedHashMap<>();
        places.put("Paths and JSON bodies", kind -> served(site, kind));
        places.put("The same, with a mapper bean of your own", kind -> served(ownMapper, kind));
        places.put("Smile, YAML and other formats", kind -> Kind.formIn(smile(kind)));
        places.put("Server-sent events", kind -> Kind.formIn(get("/events/" + kind, "text/event-stream")));
        places.put("Properties of a `ProblemDetail`", kind -> Kind.formIn(get("/problem/" + kind, "application/json")));
        places.put("GraphQL arguments, input objects and fields", this::graphQl);
        places.put("STOMP destinations and payloads", this::stomp);
        places.put("Feign clients", kind -> called(site.bean(Client.Feign.class), kind, URI.create(site.url(""))));
        places.put("`@HttpExchange` clients that are beans", kind -> called(site.bean(Client.Exchange.class), kind));
        places.put(
                "Bodies of a client from Boot's builder",
                kind -> sent(site.bean(RestClient.Builder.class).build(), kind));
        places.put(
                "Bodies of a `RestClient`, `RestTemplate` or `WebClient` bean",
                kind -> sent(
                        site.bean(RestClient.class), site.bean(RestTemplate.class), site.bean(WebClient.class), kind));
        places.put(
                "Bodies of any other client",
                kind -> sameForAll(
                        kind,
                        it -> sent(RestClient.create(), it),
                        it -> sent(RestClient.create(new RestTemplate()), it),
                        it -> sent(WebClient.create(), it)));
        places.put("Thymeleaf, with `${{...}}`", kind -> Kind.formIn(get("/page/converted/" + kind, "text/html")));
        places.put("Thymeleaf, with `${...}`", kind -> Kind.formIn(get("/page/direct/" + kind, "text/html")));
        places.put(
                "URI templates, with `convert`", kind -> expanded(conversions().convert(kind.id(), String.class)));
        places.put("URI templates, without", kind -> expanded(kind.id()));
        return places;
    }

    private ConversionService conversions() {
        return site.context().getBean("mvcConversionService", ConversionService.class);
    }

    private String get(String path, String type) {
        return site.send("GET", path, type, "").body();
    }

    /** Smile keeps a short string as it is, and packs a number. */
    private String smile(Kind kind) {
        HttpResponse<String> reply =
                site.send("GET", "/path/" + kind.label() + "/" + kind.onTheWeb(), "application/x-jackson-smile", "");
        assertThat(reply.statusCode()).isEqualTo(200);
        return kind == Kind.PLAIN && reply.body().startsWith(":)") ? "" + Kind.RAW : reply.body();
    }

    private static String served(Site site, Kind kind) {
        String reply = site.get("/path/" + kind.label() + "/" + kind.onTheWeb()).body();
        assertThat(site.send("POST", "/body/" + kind.label(), "application/json", reply)
                        .body())
                .isEqualTo(reply);
        for (String raw : kind.digitForms()) {
            assertThat(site.send("POST", "/body/" + kind.label(), "application/json", "{\"id\":" + raw + "}")
                            .statusCode())
                    .as(raw)
                    .isEqualTo(kind.isPublic() ? 400 : 200);
        }
        return Kind.formIn(reply);
    }

    private String graphQl(Kind kind) {
        String text = kind.onTheWeb();
        String raw = "" + Kind.RAW;
        if (kind.isPublic()) {
            assertThat(List.of(
                            query(kind, raw, text, text), query(kind, text, raw, text), query(kind, text, text, raw)))
                    .allSatisfy(reply -> assertThat(reply).contains("BAD_REQUEST", "no public ID"));
        }
        String reply = query(kind, text, text, text);
        assertThat(reply).doesNotContain("errors");
        return Kind.formIn(reply);
    }

    private String query(Kind kind, String id, String element, String field) {
        String query =
                "{ %s(id: '%s', all: ['%s'], input: {id: '%s'}) { id } }".formatted(kind.label(), id, element, field);
        return site.send("POST", "/graphql", "application/json", "{\"query\":\"" + query.replace("'", "\\\"") + "\"}")
                .body();
    }

    private String stomp(Kind kind) throws Exception {
        if (kind.isPublic()) {
            assertThat(chat(site, kind, "" + Kind.RAW)).startsWith("failed");
        }
        return Kind.formIn(chat(site, kind, kind.onTheWeb()) + chat(ownMapper, kind, kind.onTheWeb()));
    }

    private static String chat(Site site, Kind kind, String inDestination) throws Exception {
        return chat(site, "/app/" + kind.label() + "/" + inDestination, "{\"id\":\"" + kind.onTheWeb() + "\"}");
    }

    static String chat(Site site, String destination, String json) throws Exception {
        CompletableFuture<String> reply = new CompletableFuture<>();
        StompSessionHandlerAdapter replies = new StompSessionHandlerAdapter() {
            @Override
            public Class<?> getPayloadType(StompHeaders headers) {
                return byte[].class;
            }

            @Override
            public void handleFrame(StompHeaders headers, Object payload) {
                reply.complete(new String((byte[]) payload, UTF_8));
            }
        };
        WebSocketStompClient client = new WebSocketStompClient(new StandardWebSocketClient());
        client.setMessageConverter(new SimpleMessageConverter());
        StompSession session = client.connectAsync(site.url("/chat").replace("http", "ws"), replies)
                .get(30, SECONDS);
        try {
            session.subscribe("/user/replies", replies);
            StompHeaders headers = new StompHeaders();
            headers.setDestination(destination);
            headers.setContentType(MediaType.APPLICATION_JSON);
            session.send(headers, json.getBytes(UTF_8));
            return reply.get(30, SECONDS);
        } finally {
            session.disconnect();
        }
    }

    /** The path, the query, the header and the body must agree. */
    private static String called(Object client, Kind kind, Object... first) {
        Object[] arguments = Stream.concat(
                        Stream.of(first), Stream.of(kind.id(), List.of(kind.id()), kind.id(), kind.carrier))
                .toArray();
        String echo = ReflectionTestUtils.invokeMethod(client, kind.label(), arguments);
        return Stream.of(echo.split(" ")).map(Kind::formIn).distinct().collect(Collectors.joining(" and "));
    }

    private String sent(RestClient rest, RestTemplate template, WebClient web, Kind kind) {
        assertThat(List.of(
                        rest.get()
                                .uri(pathOf(kind))
                                .accept(MediaType.APPLICATION_JSON)
                                .retrieve()
                                .body(kind.type()),
                        template.getForObject(pathOf(kind), kind.type()),
                        web.get()
                                .uri(pathOf(kind))
                                .retrieve()
                                .bodyToMono(kind.type())
                                .block()))
                .containsOnly(kind.carrier);
        return sameForAll(kind, it -> sent(rest, it), it -> sent(RestClient.create(template), it), it -> sent(web, it));
    }

    private String pathOf(Kind kind) {
        return site.url("/path/" + kind.label() + "/" + kind.onTheWeb());
    }

    private String sent(RestClient client, Kind kind) {
        return Kind.formIn(client.post()
                .uri(site.url("/echo/"))
                .contentType(MediaType.APPLICATION_JSON)
                .body(kind.carrier)
                .retrieve()
                .body(String.class));
    }

    private String sent(WebClient client, Kind kind) {
        return Kind.formIn(client.post()
                .uri(site.url("/echo/"))
                .bodyValue(kind.carrier)
                .retrieve()
                .bodyToMono(String.class)
                .block());
    }

    @SafeVarargs
    private static String sameForAll(Kind kind, Function<Kind, String>... clients) {
        java.util.Set<String> forms = new java.util.LinkedHashSet<>();
        for (Function<Kind, String> client : clients) {
            try {
                forms.add(client.apply(kind));
            } catch (RuntimeException e) {
                assertThat(e).hasStackTraceContaining("does not have the key of @PublicId");
                forms.add("refused");
            }
        }
        return String.join(" and ", forms);
    }

    private String expanded(Object variable) {
        String path = UriComponentsBuilder.fromPath("/{id}")
                .buildAndExpand(variable)
                .encode()
                .toUriString();
        assertThat(RestClient.create()
                        .get()
                        .uri(site.url("/echo/{id}"), variable)
                        .retrieve()
                        .body(String.class))
                .satisfies(echo -> assertThat(Kind.formIn(echo)).isEqualTo(Kind.formIn(path)));
        return Kind.formIn(path);
    }
}
