package dev.firn.internal.connect;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import javax.net.SocketFactory;

/** The PostgreSQL driver's {@code socketFactory}. It lets a {@link Login} close the socket on which it is stuck. */
public final class LoginSockets extends SocketFactory {
    private static final int CONNECT_MILLIS = 5_000;

    /** The driver's default, which its own {@code DataSource} spells out in every URL. */
    private static final String DEFAULT_CONNECT_TIMEOUT = "10";

    private final boolean timeoutIsSet;

    /** The driver makes it by its name, with the properties of the connection and its URL. */
    public LoginSockets(Properties connection) {
        timeoutIsSet =
                !DEFAULT_CONNECT_TIMEOUT.equals(connection.getProperty("connectTimeout", DEFAULT_CONNECT_TIMEOUT));
    }

    /** The driver may lie in a class loader above Firn's, as in an application server. */
    static boolean areVisibleToTheDriver() {
        try {
            ClassLoader drivers =
                    DriverManager.getDriver("jdbc:postgresql:any").getClass().getClassLoader();
            return Class.forName(LoginSockets.class.getName(), false, drivers)
                    .getConstructor(Properties.class)
                    .getDeclaringClass()
                    .equals(LoginSockets.class);
        } catch (SQLException | ReflectiveOperationException e) {
            return false;
        }
    }

    @Override
    public Socket createSocket() {
        Socket socket = new Socket() {
            @Override
            public void connect(SocketAddress address, int timeoutMillis) throws IOException {
                super.connect(address, connectMillis(timeoutMillis));
            }
        };
        if (Thread.currentThread() instanceof Login login) {
            login.watch(socket);
        }
        return socket;
    }

    /** The driver's default limit is for all hosts together, so a silent first one would use it up. */
    int connectMillis(int driversMillis) {
        return timeoutIsSet ? driversMillis : CONNECT_MILLIS;
    }

    // The driver calls none of the rest.

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return new Socket(host, port);
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) throws IOException {
        return new Socket(host, port, local, localPort);
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        return new Socket(host, port);
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) throws IOException {
        return new Socket(host, port, local, localPort);
    }
}
