package dev.firn.examples.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.PublicIds;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.client.RestClient;

@Tag("long")
class OrdersTest {
    @AutoClose
    private static final ConfigurableApplicationContext APP = OrdersApplication.start("--server.port=0");

    private static final ParameterizedTypeReference<Map<String, Object>> JSON = new ParameterizedTypeReference<>() {};

    private final RestClient http = RestClient.builder()
            .baseUrl("http://127.0.0.1:" + APP.getEnvironment().getProperty("local.server.port"))
            .defaultStatusHandler(status -> true, (request, response) -> {})
            .build();

    private ResponseEntity<Map<String, Object>> post(String json) {
        return http.post()
                .uri("/orders")
                .contentType(MediaType.APPLICATION_JSON)
                .body(json)
                .retrieve()
                .toEntity(JSON);
    }

    private ResponseEntity<Map<String, Object>> get(String path) {
        return http.get().uri(path).retrieve().toEntity(JSON);
    }

    private Map<String, Object> place() {
        return post("""
                {"customer": "Acme", "items": [{"sku": "rope", "quantity": 2}, {"sku": "axe", "quantity": 1}]}""").getBody();
    }

    @Test
    void anOrderIsStoredUnderALeasedKeyAndShownUnderAPublicOne() {
        Map<String, Object> placed = place();
        String id = (String) placed.get("id");

        assertThat(id).matches("ord_\\w{11}");
        assertThat(get("/orders/" + id).getBody()).isEqualTo(placed);
        assertThat(get("/orders/" + id.replace("ord_", "cus_")).getBody().get("detail"))
                .asString()
                .contains("'ord_'");
        assertThat(get("/actuator/firn/" + id).getBody().get("mintedBy"))
                .asString()
                .contains("/orders/");
        assertThat(APP.getBean(JdbcTemplate.class)
                        .queryForList(
                                "SELECT sku FROM order_items JOIN firn_ids.lease_states ON worker = firn_ids.id_worker(id) AND state = 'held' WHERE order_id = ? ORDER BY id",
                                String.class,
                                APP.getBean(PublicIds.class)
                                        .scoped("order")
                                        .prefixed("ord")
                                        .decode(id)))
                .containsExactly("rope", "axe");
    }

    @Test
    void pagesRunNewestFirstAndAreNotShiftedByNewOrders() {
        APP.getBean(Orders.class).deleteAll();
        List<Map<String, Object>> newestFirst = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            newestFirst.add(0, place());
        }

        Map<String, Object> first = get("/orders?limit=3").getBody();
        place();
        Map<String, Object> second =
                get("/orders?limit=3&before=" + first.get("next")).getBody();

        assertThat(first.get("orders")).isEqualTo(newestFirst.subList(0, 3));
        assertThat(second.get("orders")).isEqualTo(newestFirst.subList(3, 6));
        assertThat(second).containsEntry("next", null);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/orders/17", "/orders?before=17", "/orders?limit=0", "/orders?limit=101"})
    void aBadParameterIsABadRequest(String path) {
        assertThat(get(path).getStatusCode()).isEqualTo(HttpStatus.BAD_REQUEST);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{}",
                "{'customer':'Acme','items':[]}",
                "{'customer':'Acme','items':[null]}",
                "{'customer':'Acme','items':[{'sku':'axe','quantity':0}]}",
                "{'customer':'A\\u0000','items':[{'sku':'axe','quantity':1}]}"
            })
    void aBadOrderIsABadRequest(String json) {
        assertThat(post(json.replace('\'', '"')).getStatusCode()).isEqualTo(HttpStatus.BAD_REQUEST);
    }

    @Test
    void aQueryReturnsTypedIds() {
        Object id = place().get("id");

        assertThat(http.get().uri("/orders/ids?customer=Acme").retrieve().body(String[].class))
                .startsWith((String) id);
    }

    @Test
    void theSwitchesAreThoseOfTheRunAndNotOfTheBuild() {
        assertThat(get("/v1/ids").getStatusCode()).isEqualTo(HttpStatus.NOT_FOUND);
        try (var serving = OrdersApplication.start(
                "--server.port=0", "--firn.http.enabled=true", "--firn.http.token=at-run-time")) {
            String url = "http://127.0.0.1:" + serving.getEnvironment().getProperty("local.server.port") + "/v1/ids";

            assertThat(Stream.of("at-run-time", "another")
                            .map(token -> http.get()
                                    .uri(URI.create(url))
                                    .header("Authorization", "Bearer " + token)
                                    .retrieve()
                                    .toBodilessEntity()
                                    .getStatusCode()
                                    .value()))
                    .containsExactly(200, 401);
        }
        assertThatThrownBy(() -> OrdersApplication.start("--server.port=0", "--firn.enabled=false"))
                .hasStackTraceContaining("firn.enabled is false");
    }

    @Test
    void aRunWithNoKeyIsToldToSetOne() {
        SpringApplication application = new SpringApplication(OrdersApplication.class);
        application.setMainApplicationClass(OrdersApplication.class);

        assertThatThrownBy(() -> application.run("--server.port=0"))
                .hasStackTraceContaining("needs firn.public-id.key");
    }

    @Test
    void anUnknownOrderIsNotFound() {
        assertThat(get("/orders/" + APP.getBean(PublicIds.class).scoped("order").encode(1))
                        .getStatusCode())
                .isEqualTo(HttpStatus.NOT_FOUND);
    }
}
