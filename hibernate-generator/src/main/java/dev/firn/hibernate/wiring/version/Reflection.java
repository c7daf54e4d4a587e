package dev.firn.hibernate.wiring.version;

import java.util.Collection;
import java.util.stream.Stream;
import org.hibernate.boot.spi.BootstrapContext;

/** Calls what Hibernate 6.6 and 7 have under different types. */
final class Reflection {
    static final boolean IS_HIBERNATE_6 = Stream.of(BootstrapContext.class.getMethods())
            .anyMatch(method -> method.getName().equals("getReflectionManager"));

    private Reflection() {}

    static Object get(Object target, String getter) {
        try {
            return target.getClass().getMethod(getter).invoke(target);
        } catch (ReflectiveOperationException e) {
            throw HibernateVersion.unsupported(e);
        }
    }

    static Stream<?> each(Object target, String getter) {
        return ((Collection<?>) get(target, getter)).stream();
    }

    static Object call(Object target, String method, String argument) {
        try {
            return target.getClass().getMethod(method, String.class).invoke(target, argument);
        } catch (ReflectiveOperationException e) {
            throw HibernateVersion.unsupported(e);
        }
    }
}
