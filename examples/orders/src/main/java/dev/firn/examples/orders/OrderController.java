package dev.firn.examples.orders;

import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.Pattern;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.http.HttpStatus;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
@RequestMapping("/orders")
@Transactional(readOnly = true)
class OrderController {
    /** Pass {@code next} as {@code before} to get the following page. It is null on the last one. */
    record Page(List<OrderView> orders, @Nullable OrderId next) {}

    private final Orders orders;

    OrderController(Orders orders) {
        this.orders = orders;
    }

    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    @Transactional
    OrderView place(@RequestBody @Valid NewOrder request) {
        return orders.save(new Order(request)).view();
    }

    @GetMapping("/{id}")
    OrderView show(@PathVariable OrderId id) {
        return orders.findById(id)
                .map(Order::view)
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no such order."));
    }

    /** The IDs of a customer's newest orders. */
    @GetMapping("/ids")
    List<OrderId> ids(@RequestParam @Pattern(regexp = "\\P{Cntrl}+") String customer) {
        return orders.idsOf(customer, Limit.of(100));
    }

    @GetMapping
    Page list(
            @RequestParam(required = false) @Nullable OrderId before,
            @RequestParam(defaultValue = "20") @Min(1) @Max(100) int limit) {
        List<Order> found = orders.findByIdLessThanOrderByIdDesc(
                before == null ? new OrderId(Long.MAX_VALUE) : before, Limit.of(limit + 1));
        List<OrderView> page = found.stream().limit(limit).map(Order::view).toList();
        return new Page(page, found.size() > limit ? page.get(limit - 1).id() : null);
    }
}
