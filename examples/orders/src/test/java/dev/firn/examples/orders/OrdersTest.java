package dev.firn.examples.orders;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.PublicIds;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.client.RestClient;
import tools.jackson.databind.JsonNode;

@Tag("long")
class OrdersTest {
    @AutoClose
    private static final ConfigurableApplicationContext APP = OrdersApplication.start("--server.port=0");

    private final RestClient http = RestClient.builder()
            .baseUrl("http://127.0.0.1:" + APP.getEnvironment().getProperty("local.server.port"))
            .defaultStatusHandler(status -> true, (request, response) -> {})
            .build();

    private ResponseEntity<JsonNode> post(String json) {
        return http.post()
                .uri("/orders")
                .contentType(MediaType.APPLICATION_JSON)
                .body(json)
                .retrieve()
                .toEntity(JsonNode.class);
    }

    private ResponseEntity<JsonNode> get(String path) {
        return http.get().uri(path).retrieve().toEntity(JsonNode.class);
    }

    private JsonNode place() {
        return post("""
                {"customer": "Acme", "items": [{"sku": "rope", "quantity": 2}, {"sku": "axe", "quantity": 1}]}""").getBody();
    }

    @Test
    void anOrderIsStoredUnderALeasedKeyAndShownUnderAPublicOne() {
        JsonNode placed = place();
        String id = placed.get("id").asString();

        assertThat(id).matches("ord_\\w{11}");
        assertThat(get("/orders/" + id).getBody()).isEqualTo(placed);
        assertThat(get("/orders/" + id.replace("ord_", "cus_"))
                        .getBody()
                        .get("detail")
                        .asString())
                .contains("'ord_'");
        assertThat(get("/actuator/firn/" + id).getBody().get("mintedBy").asString())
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
        List<JsonNode> newestFirst = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            newestFirst.add(0, place());
        }

        JsonNode first = get("/orders?limit=3").getBody();
        place();
        JsonNode second =
                get("/orders?limit=3&before=" + first.get("next").asString()).getBody();

        assertThat(first.get("orders").values()).containsExactlyElementsOf(newestFirst.subList(0, 3));
        assertThat(second.get("orders").values()).containsExactlyElementsOf(newestFirst.subList(3, 6));
        assertThat(second.get("next").isNull()).isTrue();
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
    void anUnknownOrderIsNotFound() {
        assertThat(get("/orders/" + APP.getBean(PublicIds.class).scoped("order").encode(1))
                        .getStatusCode())
                .isEqualTo(HttpStatus.NOT_FOUND);
    }
}
