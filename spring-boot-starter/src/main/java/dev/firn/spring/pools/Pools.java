package dev.firn.spring.pools;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.zaxxer.hikari.HikariDataSource;
import dev.firn.internal.connect.ConnectorDataSource;
import dev.firn.internal.connect.Destination;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.PropertyAccessor;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.util.ClassUtils;

/**
 * Reads from the application's {@code DataSource} how it connects now, so that the lease can do the same beside the pool,
 * where a busy application cannot starve it. A source of an unknown kind is asked for its connections instead.
 */
public final class Pools {
    private static final String SPRING = "org.springframework.jdbc.datasource.";

    private Pools() {}

    static Destination destinationOf(DataSource source) {
        if (Destination.isDriversOwn(source) || isA(source, SPRING + "SimpleDriverDataSource")) {
            return Destination.borrowed(source);
        }
        if (source.getClass().getName().equals(SPRING + "DriverManagerDataSource")) {
            return unpooled((DriverManagerDataSource) source);
        }
        // This wrapper has credentials that the pool behind it does not know.
        Destination beside = find(source, SPRING + "UserCredentialsDataSourceAdapter") == null ? beside(source) : null;
        return requireNonNullElse(beside, Destination.withFallback(source));
    }

    public static boolean routes(DataSource source) {
        return find(source, SPRING + "lookup.AbstractRoutingDataSource") != null;
    }

    private static @Nullable Destination beside(DataSource source) {
        Object pool = find(source, "com.zaxxer.hikari.HikariDataSource");
        if (pool != null) {
            return HikariPools.beside((HikariDataSource) pool);
        }
        pool = find(source, "org.apache.tomcat.jdbc.pool.DataSourceProxy");
        if (pool != null) {
            return besideTomcat(pool);
        }
        pool = find(source, "org.apache.commons.dbcp2.BasicDataSource");
        return pool == null ? null : besideDbcp(pool);
    }

    private static Destination unpooled(DriverManagerDataSource source) {
        ConnectorDataSource login = ConnectorDataSource.direct(
                String.valueOf(source.getUrl()),
                source.getUsername(),
                source.getPassword(),
                requireNonNullElse(source.getConnectionProperties(), new Properties()));
        return new Destination(Arrays.asList(source, source.getUrl(), source.getUsername()), login, 0, false);
    }

    private static @Nullable Destination besideTomcat(Object pool) {
        Object properties = requireNonNull(new BeanWrapperImpl(pool).getPropertyValue("poolProperties"));
        PropertyAccessor settings = new BeanWrapperImpl(properties);
        if (settings.getPropertyValue("dataSource") != null || settings.getPropertyValue("dataSourceJNDI") != null) {
            return null;
        }
        return besideDriver(
                properties,
                settings.getPropertyValue("dbProperties"),
                Stream.ofNullable(settings.getPropertyValue("initSQL")).toList(),
                settings.getPropertyValue("maxAge"));
    }

    private static Destination besideDbcp(Object pool) {
        PropertyAccessor settings = new BeanWrapperImpl(pool);
        return besideDriver(
                pool,
                // It has no public getter.
                new DirectFieldAccessor(pool).getPropertyValue("connectionProperties"),
                (List<?>) requireNonNull(settings.getPropertyValue("connectionInitSqls")),
                settings.getPropertyValue("maxConnLifetimeMillis"));
    }

    /** Both pools have the same names for the driver, the URL and the credentials. */
    private static Destination besideDriver(
            Object pool, @Nullable Object driverProperties, List<?> initSql, @Nullable Object lifetimeMillis) {
        PropertyAccessor settings = new BeanWrapperImpl(pool);
        String driver = (String) settings.getPropertyValue("driverClassName");
        String url = String.valueOf(settings.getPropertyValue("url"));
        String user = (String) settings.getPropertyValue("username");
        ConnectorDataSource login = () -> ConnectorDataSource.direct(
                        driverNamed(driver),
                        url,
                        user,
                        (String) new BeanWrapperImpl(pool).getPropertyValue("password"),
                        driverProperties instanceof Properties given ? given : new Properties())
                .getConnection();
        return Destination.beside(
                Arrays.asList(pool, url, user, initSql),
                login,
                initSql.stream().map(String::valueOf).toList(),
                (Long) requireNonNull(lifetimeMillis));
    }

    /** A pool's driver may do more than the one that is registered for its URL, such as fetch a token. */
    static @Nullable Driver driverNamed(@Nullable String className) {
        return className == null
                ? null
                : BeanUtils.instantiateClass(ClassUtils.resolveClassName(className, null), Driver.class);
    }

    /** Returns what the source is or wraps. Tomcat's pool denies being a wrapper even for itself. */
    private static @Nullable Object find(DataSource source, String typeName) {
        if (!ClassUtils.isPresent(typeName, Pools.class.getClassLoader())) {
            return null;
        }
        Class<?> type = ClassUtils.resolveClassName(typeName, Pools.class.getClassLoader());
        try {
            if (source.isWrapperFor(type)) {
                return source.unwrap(type);
            }
        } catch (SQLException | UnsupportedOperationException cannotUnwrap) {
            // It may still be one.
        }
        if (type.isInstance(source)) {
            return source;
        }
        DataSource target = isA(source, SPRING + "DelegatingDataSource")
                ? ((DelegatingDataSource) source).getTargetDataSource()
                : null;
        return target == null ? null : find(target, typeName);
    }

    /** Spring JDBC, like the pools, need not be on the class path. */
    private static boolean isA(Object source, String typeName) {
        return Stream.<Class<?>>iterate(source.getClass(), type -> type != null, Class::getSuperclass)
                .anyMatch(type -> type.getName().equals(typeName));
    }
}
