package dev.firn.web.places;

import dev.firn.spring.PublicId;
import dev.firn.web.places.Kind.CrateId;
import dev.firn.web.places.Kind.Hidden;
import dev.firn.web.places.Kind.Marked;
import dev.firn.web.places.Kind.OrderId;
import dev.firn.web.places.Kind.Plain;
import dev.firn.web.places.Kind.Typed;
import java.net.URI;
import java.util.List;
import org.springframework.cloud.openfeign.FeignClient;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.service.annotation.PostExchange;

/** Sends an ID in the path, the query, a header and the body. */
final class Client {
    private Client() {}

    interface Exchange {
        @PostExchange("/echo/{id}")
        String plain(
                @PathVariable Long id,
                @RequestParam List<Long> all,
                @RequestHeader("Thing") Long thing,
                @RequestBody Plain body);

        @PostExchange("/echo/{id}")
        String typed(
                @PathVariable CrateId id,
                @RequestParam List<CrateId> all,
                @RequestHeader("Thing") CrateId thing,
                @RequestBody Typed body);

        @PostExchange("/echo/{id}")
        String marked(
                @PathVariable @PublicId(value = "order", prefix = "ord") Long id,
                @RequestParam @PublicId(value = "order", prefix = "ord") List<Long> all,
                @RequestHeader("Thing") @PublicId(value = "order", prefix = "ord") Long thing,
                @RequestBody Marked body);

        @PostExchange("/echo/{id}")
        String hidden(
                @PathVariable OrderId id,
                @RequestParam List<OrderId> all,
                @RequestHeader("Thing") OrderId thing,
                @RequestBody Hidden body);
    }

    @FeignClient(name = "echo", url = "http://127.0.0.1:1")
    interface Feign {
        @org.springframework.web.bind.annotation.PostMapping("/echo/{id}")
        String plain(
                URI base,
                @PathVariable Long id,
                @RequestParam List<Long> all,
                @RequestHeader("Thing") Long thing,
                @RequestBody Plain body);

        @org.springframework.web.bind.annotation.PostMapping("/echo/{id}")
        String typed(
                URI base,
                @PathVariable CrateId id,
                @RequestParam List<CrateId> all,
                @RequestHeader("Thing") CrateId thing,
                @RequestBody Typed body);

        @org.springframework.web.bind.annotation.PostMapping("/echo/{id}")
        String marked(
                URI base,
                @PathVariable @PublicId(value = "order", prefix = "ord") Long id,
                @RequestParam @PublicId(value = "order", prefix = "ord") List<Long> all,
                @RequestHeader("Thing") @PublicId(value = "order", prefix = "ord") Long thing,
                @RequestBody Marked body);

        @org.springframework.web.bind.annotation.PostMapping("/echo/{id}")
        String hidden(
                URI base,
                @PathVariable OrderId id,
                @RequestParam List<OrderId> all,
                @RequestHeader("Thing") OrderId thing,
                @RequestBody Hidden body);
    }
}
