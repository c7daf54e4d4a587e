package dev.firn.spring.queries;

import dev.firn.TypedId;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.jdbc.core.SingleColumnRowMapper;
import org.springframework.jdbc.core.namedparam.SimplePropertySqlParameterSource;
import org.springframework.jdbc.core.namedparam.SqlParameterSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.core.simple.JdbcClient.StatementSpec;

/** Lets a {@link JdbcClient} bean take typed IDs, and read one from a single column. */
final class ClientParameters implements BeanPostProcessor {
    /** The application's own implementation may be asked for by its class. */
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        return bean instanceof JdbcClient && bean.getClass().getPackageName().equals(JdbcClient.class.getPackageName())
                ? around(JdbcClient.class, bean)
                : bean;
    }

    private static Object around(Class<?> type, Object target) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, new Calls(target));
    }

    private record Calls(Object target) implements InvocationHandler {
        @Override
        public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] given)
                throws Throwable {
            if (method.getName().equals("equals")) {
                return given != null && proxy == given[0];
            }
            Object[] arguments = given == null
                    ? new Object[0]
                    : Stream.of(given).map(Parameters::plain).toArray();
            if (method.getName().equals("paramSource")
                    && !(arguments[0] instanceof SqlParameterSource || arguments[0] instanceof Map<?, ?>)) {
                return ((StatementSpec) proxy).paramSource(new SimplePropertySqlParameterSource(arguments[0]));
            }
            // Spring would take it for a record with the column "value".
            if (method.getName().equals("query")
                    && arguments.length == 1
                    && arguments[0] instanceof Class<?> type
                    && TypedId.class.isAssignableFrom(type)) {
                return ((StatementSpec) target).query(new SingleColumnRowMapper<>(type));
            }
            Object result = AopUtils.invokeJoinpointUsingReflection(target, method, arguments);
            return result == target
                    ? proxy
                    : result instanceof StatementSpec ? around(StatementSpec.class, result) : result;
        }
    }
}
