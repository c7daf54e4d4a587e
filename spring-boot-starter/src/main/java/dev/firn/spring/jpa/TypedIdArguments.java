package dev.firn.spring.jpa;

import dev.firn.TypedId;
import dev.firn.hibernate.wiring.typed.TypedIdTypes;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.data.domain.KeysetScrollPosition;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Window;
import org.springframework.data.jpa.repository.support.JpaRepositoryFactoryBean;

/**
 * Lets a JPA repository take two kinds of typed ID that would otherwise fail where a {@code Long} does not.
 *
 * <ul>
 *   <li>One that no entity has is unknown to Hibernate, which would send it serialized. It is registered at its first use.
 *   <li>Keyset scrolling casts each key to {@code Comparable}. One that is not stands in a position as its value.
 * </ul>
 */
public final class TypedIdArguments implements BeanPostProcessor, MethodInterceptor {
    private final BeanFactory beans;
    private final Set<Class<?>> registered = ConcurrentHashMap.newKeySet();

    public TypedIdArguments(BeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof JpaRepositoryFactoryBean<?, ?, ?> repository) {
            repository.addRepositoryFactoryCustomizer(
                    factory -> factory.addRepositoryProxyPostProcessor((proxy, information) -> proxy.addAdvice(this)));
        }
        return bean;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        Object[] arguments = call.getArguments();
        for (int i = 0; i < arguments.length; i++) {
            if (arguments[i] instanceof ScrollPosition position) {
                arguments[i] = comparable(position);
            } else {
                register(
                        arguments[i] instanceof Collection<?> all && !all.isEmpty()
                                ? all.iterator().next()
                                : arguments[i]);
            }
        }
        Object result = call.proceed();
        return result instanceof Window<?> window ? withComparablePositions(window) : result;
    }

    private void register(@Nullable Object argument) {
        if (!(argument instanceof TypedId) || registered.contains(argument.getClass())) {
            return;
        }
        PersistenceUnits.typesIn(beans).forEach(types -> TypedIdTypes.register(List.of(argument.getClass()), types));
        registered.add(argument.getClass());
    }

    private static <T> Window<T> withComparablePositions(Window<T> window) {
        return window.isEmpty()
                ? window
                : Window.from(window.getContent(), index -> comparable(window.positionAt(index)), window.hasNext());
    }

    private static ScrollPosition comparable(ScrollPosition position) {
        if (!(position instanceof KeysetScrollPosition keyset) || keyset.isInitial()) {
            return position;
        }
        Map<String, Object> keys = new LinkedHashMap<>(keyset.getKeys());
        keys.replaceAll((name, key) -> key instanceof TypedId id && !(key instanceof Comparable<?>) ? id.value() : key);
        return ScrollPosition.of(keys, keyset.getDirection());
    }
}
