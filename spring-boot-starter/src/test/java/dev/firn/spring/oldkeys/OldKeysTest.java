package dev.firn.spring.oldkeys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.jayway.jsonpath.JsonPath;
import dev.firn.IdGenerator;
import dev.firn.IdLayout;
import dev.firn.LeasedIdGenerator;
import dev.firn.PublicIds;
import dev.firn.TypedId;
import dev.firn.apps.shop.Shop;
import dev.firn.spring.Apps;
import dev.firn.spring.PublicId;
import dev.firn.spring.WebApps;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** The border between the keys from before Firn and its own, as the limit on raw keys and the actuator see it. */
class OldKeysTest {
    private static final String LIMIT = "firn.public-id.accept-raw-up-to=";

    @PublicId(value = "order", prefix = "ord")
    record OrderId(long value) implements TypedId {}

    @RestController
    static class Routes {
        @GetMapping("/orders/{id}")
        String show(@PathVariable OrderId id) {
            return "" + id.value();
        }
    }

    @AutoClose
    private final Apps apps = new Apps();

    private ConfigurableApplicationContext start(String... more) {
        return apps.start(
                List.of(Shop.class, Routes.class),
                Stream.concat(
                                Stream.of(
                                        "spring.main.web-application-type=servlet",
                                        "management.endpoints.web.exposure.include=firn",
                                        WebApps.KEY),
                                Stream.of(more))
                        .toArray(String[]::new));
    }

    private static Map<String, Object> lookUp(ConfigurableApplicationContext context, Object id) {
        return JsonPath.read(Apps.get(context, "/actuator/firn/" + id).body(), "$");
    }

    @Test
    void theLimitMayReachUpToTheFirstLeaseButNeverAMintedKey() {
        long ofAnotherSnowflake = IdLayout.DEFAULT.minIdAt(Instant.now().minusSeconds(60));
        ConfigurableApplicationContext context = start(LIMIT + ofAnotherSnowflake);
        long minted = context.getBean(IdGenerator.class).next();

        assertThat(Apps.get(context, "/orders/" + ofAnotherSnowflake).body()).isEqualTo("" + ofAnotherSnowflake);
        assertThat(Apps.get(context, "/orders/" + minted).statusCode()).isEqualTo(400);
        assertThat(Apps.analysisOf(catchThrowable(() -> start(LIMIT + minted))))
                .contains("accept-raw-up-to is " + minted, "may have minted");
        assertThat(Apps.analysisOf(catchThrowable(() -> WebApps.start(List.of(), LIMIT + ofAnotherSnowflake))))
                .as("with no record of the first lease")
                .contains("record_first_lease");
    }

    @Test
    void theActuatorLeadsFromATicketToTheRawIdItsTimeAndItsHolder() {
        ConfigurableApplicationContext context = start();
        LeasedIdGenerator generator = (LeasedIdGenerator) context.getBean(IdGenerator.class);
        long id = generator.next();
        PublicIds keys = context.getBean(PublicIds.class);
        String order = keys.scoped("order").encode(id);
        String invoice = keys.scoped("invoice").encode(id);

        for (Object pasted : List.of(
                id,
                "ord_" + order,
                "%20ord_" + order + "%20",
                order + "?scope=order",
                "ord_" + order + "?scope=order",
                "inv_" + invoice + "?scope=invoice",
                keys.encode(id) + "?scope=")) {
            assertThat(lookUp(context, pasted))
                    .as("%s", pasted)
                    .containsEntry("id", "" + id)
                    .containsEntry(
                            "timestamp",
                            generator.layout().decode(id).timestamp().toString())
                    .containsEntry("mintedBy", generator.mintedBy(id).orElseThrow());
        }
        assertThat(lookUp(context, "ord_" + keys.scoped("order").encode(200_000)))
                .isEqualTo(Map.of("scope", "order", "id", "200000", "origin", "from before Firn"));
        assertThat(Stream.of(order, "inv_" + invoice, "ord_" + order + "?scope=invoice", "ord_7", "0"))
                .map(pasted -> Apps.get(context, "/actuator/firn/" + pasted).statusCode())
                .containsOnly(400);
    }
}
