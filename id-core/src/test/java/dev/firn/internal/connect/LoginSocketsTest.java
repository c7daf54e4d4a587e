package dev.firn.internal.connect;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Properties;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.Driver;
import org.postgresql.core.SocketFactoryFactory;

class LoginSocketsTest {
    @ParameterizedTest
    @CsvSource({"connectTimeout=30, 30000", "connectTimeout=10, 5000", "ssl=false, 5000"})
    void aConnectTimeoutInTheUrlIsKept(String parameter, int millis) throws Exception {
        Properties properties = Driver.parseURL(
                "jdbc:postgresql://127.0.0.1/db?socketFactory=" + LoginSockets.class.getName() + "&" + parameter, null);

        LoginSockets sockets = (LoginSockets) SocketFactoryFactory.getSocketFactory(properties);

        assertThat(sockets.connectMillis(30_000)).isEqualTo(millis);
    }
}
