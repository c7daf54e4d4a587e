package dev.firn.manual.adopting;

import java.util.List;
import org.hibernate.Session;

/** One version of the order system in {@code adopting.md}. */
public interface Release {
    List<Class<?>> entities();

    /** Saves a customer and an order, and returns the order's key. */
    long create(Session session);

    void pay(Session session, long order);

    default void list(Session session) {
        for (Class<?> entity : entities()) {
            session.createSelectionQuery("from " + entity.getName() + " order by id desc", entity)
                    .setMaxResults(3)
                    .list();
        }
        session.createNativeQuery("SELECT id, name FROM open_orders LIMIT 3", Object[].class)
                .list();
    }
}
