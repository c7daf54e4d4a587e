package dev.firn.internal.connect;

import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;

/** What is to happen in place of a connection's own {@code close()}. */
@FunctionalInterface
public interface CloseAction {
    void close() throws SQLException;

    /** Returns the connection in a form that ends this way. */
    static Connection by(CloseAction action, Connection connection) {
        return (Connection) Proxy.newProxyInstance(
                CloseAction.class.getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("close")) {
                        action.close();
                        return null;
                    }
                    try {
                        return method.invoke(connection, arguments);
                    } catch (InvocationTargetException e) {
                        throw requireNonNullElse(e.getCause(), e);
                    }
                });
    }
}
