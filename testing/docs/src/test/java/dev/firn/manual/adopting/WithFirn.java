package dev.firn.manual.adopting;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.util.List;
import org.hibernate.Session;
import org.hibernate.envers.Audited;

/** The release of step 4. */
public final class WithFirn implements Release {
    @Entity(name = "customers")
    @Audited
    static class Customer {
        @Id
        @GeneratedValue(generator = "snowflake")
        Long id;

        String name = "New";
    }

    @Entity(name = "orders")
    static class Order {
        @Id
        @GeneratedValue(generator = "snowflake")
        Long id;

        @ManyToOne
        Customer customer;

        boolean paid;
    }

    @Entity(name = "invoices")
    static class Invoice {
        @Id
        @GeneratedValue(generator = "snowflake")
        Long id;

        @ManyToOne
        Order order;
    }

    @Entity(name = "outbox")
    static class Event {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        Long customer;
        String event;
    }

    @Override
    public List<Class<?>> entities() {
        return List.of(Customer.class, Order.class, Invoice.class, Event.class);
    }

    @Override
    public long create(Session session) {
        Order order = new Order();
        order.customer = new Customer();
        session.persist(order.customer);
        session.persist(order);
        publish(session, order, "created");
        return order.id;
    }

    @Override
    public void pay(Session session, long id) {
        Invoice invoice = new Invoice();
        // Unlike find, this does not turn an error of the database into null.
        invoice.order = session.createSelectionQuery("from orders where id = " + id, Order.class)
                .getSingleResult();
        invoice.order.paid = true;
        invoice.order.customer.name = "Regular";
        session.persist(invoice);
        publish(session, invoice.order, "paid");
    }

    private static void publish(Session session, Order order, String what) {
        Event event = new Event();
        event.customer = order.customer.id;
        event.event = what;
        session.persist(event);
    }
}
