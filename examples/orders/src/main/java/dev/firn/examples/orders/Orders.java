package dev.firn.examples.orders;

import java.util.List;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Query;

interface Orders extends JpaRepository<Order, OrderId> {
    /** Keys sort by time, so the primary key's index serves "newest first" at any depth. */
    List<Order> findByIdLessThanOrderByIdDesc(OrderId before, Limit limit);

    @Query("select o.id from Order o where o.customer = :customer order by o.id desc")
    List<OrderId> idsOf(String customer, Limit limit);
}
