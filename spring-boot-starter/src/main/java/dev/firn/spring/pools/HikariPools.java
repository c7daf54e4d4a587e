package dev.firn.spring.pools;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.Credentials;
import com.zaxxer.hikari.util.PropertyElf;
import com.zaxxer.hikari.util.UtilityElf;
import dev.firn.internal.connect.ConnectorDataSource;
import dev.firn.internal.connect.Destination;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Logs in as a HikariCP pool of version 5.1 to 7 does, going by its settings in its own order. */
final class HikariPools {
    private HikariPools() {}

    /** Returns null for a pool that has only a JNDI name. */
    static @Nullable Destination beside(HikariDataSource pool) {
        if (pool.getDataSource() == null && pool.getDataSourceClassName() == null && pool.getJdbcUrl() == null) {
            return null;
        }
        return Destination.beside(
                Arrays.asList(pool, pool.getJdbcUrl(), pool.getUsername()),
                () -> logIn(pool),
                Stream.ofNullable(pool.getConnectionInitSql()).toList(),
                pool.getMaxLifetime());
    }

    /** The credentials are asked for only now, because a provider may fetch a token for each login. */
    private static Connection logIn(HikariDataSource pool) throws SQLException {
        boolean legacy = !ClassUtils.hasMethod(HikariConfig.class, "getCredentials")
                || Boolean.getBoolean("com.zaxxer.hikari.legacy.supportUserPassDataSourceOverride");
        Credentials credentials = provided(pool);
        if (credentials == null && !legacy) {
            credentials = pool.getCredentials();
        }
        String user = credentials == null ? pool.getUsername() : credentials.getUsername();
        String password = credentials == null ? pool.getPassword() : credentials.getPassword();

        DataSource inner = pool.getDataSource();
        if (inner == null && pool.getDataSourceClassName() != null) {
            inner = UtilityElf.createInstance(pool.getDataSourceClassName(), DataSource.class);
            PropertyElf.setTargetFromProperties(inner, pool.getDataSourceProperties());
        }
        ConnectorDataSource login = inner == null
                ? ConnectorDataSource.direct(
                        Pools.driverNamed(pool.getDriverClassName()),
                        pool.getJdbcUrl(),
                        user,
                        password,
                        pool.getDataSourceProperties())
                : Destination.loginOf(inner, user, password);
        return login.getConnection();
    }

    /** Only version 7 has a provider. */
    private static @Nullable Credentials provided(HikariDataSource pool) {
        Method getter = ClassUtils.getMethodIfAvailable(HikariConfig.class, "getCredentialsProvider");
        Object provider = getter == null ? null : ReflectionUtils.invokeMethod(getter, pool);
        return getter == null || provider == null
                ? null
                : (Credentials) requireNonNull(ReflectionUtils.invokeMethod(
                        ClassUtils.getMethod(getter.getReturnType(), "getCredentials"), provider));
    }
}
