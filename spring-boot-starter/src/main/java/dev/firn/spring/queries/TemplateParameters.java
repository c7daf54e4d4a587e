package dev.firn.spring.queries;

import java.util.Arrays;
import java.util.List;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.AbstractAdvisingBeanPostProcessor;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.ParameterizedPreparedStatementSetter;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.util.ReflectionUtils;

/**
 * Lets the beans of Spring's two JDBC templates take typed IDs, which Spring would hand to the driver as they are. It is a proxy,
 * because a subclass would log its SQL under another name. The application's own subclasses are left alone.
 */
final class TemplateParameters extends AbstractAdvisingBeanPostProcessor {
    TemplateParameters() {
        setProxyTargetClass(true);
        advisor = new DefaultPointcutAdvisor((MethodInterceptor) call -> {
            // With that setter, the batch's elements go to the application, and not to the driver.
            if (!List.of(call.getMethod().getParameterTypes()).contains(ParameterizedPreparedStatementSetter.class)) {
                Object[] arguments = call.getArguments();
                Arrays.setAll(arguments, i -> Parameters.plain(arguments[i]));
            }
            return call.proceed();
        });
    }

    /** Spring 7 derives one template from another by reading its fields, which are blank in a proxy. */
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (!isEligible(bean.getClass())) {
            return bean;
        }
        Object proxy = super.postProcessAfterInitialization(bean, name);
        ReflectionUtils.doWithFields(
                bean.getClass(),
                field -> {
                    ReflectionUtils.makeAccessible(field);
                    field.set(proxy, field.get(bean));
                },
                ReflectionUtils.COPYABLE_FIELDS);
        return proxy;
    }

    @Override
    protected boolean isEligible(Class<?> type) {
        return type == JdbcTemplate.class || type == NamedParameterJdbcTemplate.class;
    }
}
