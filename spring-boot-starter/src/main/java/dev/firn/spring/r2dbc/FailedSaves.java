package dev.firn.spring.r2dbc;

import dev.firn.spring.relational.AggregateFiller;
import dev.firn.spring.relational.NewKey;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.StreamSupport;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.data.r2dbc.repository.support.R2dbcRepositoryFactoryBean;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Takes a {@link NewKey} back from a mutable entity whose save has failed, as {@link Rollbacks} does where there is a transaction.
 */
record FailedSaves(Supplier<AggregateFiller> filler) implements BeanPostProcessor {
    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof R2dbcRepositoryFactoryBean<?, ?, ?> repository) {
            repository.addRepositoryFactoryCustomizer(factory ->
                    factory.addRepositoryProxyPostProcessor((proxy, information) ->
                            proxy.addAdvice((MethodInterceptor) call -> invoke(call, information.getDomainType()))));
        }
        return bean;
    }

    /** A repository may have methods of its own by these names, which take something else. */
    private @Nullable Object invoke(MethodInvocation call, Class<?> entityType) throws Throwable {
        Object[] arguments = call.getArguments();
        String method = call.getMethod().getName();
        if (!List.of("save", "saveAll").contains(method) || arguments.length != 1 || arguments[0] == null) {
            return call.proceed();
        }
        Map<Object, NewKey> unsaved = Collections.synchronizedMap(new IdentityHashMap<>());
        Consumer<Object> expect = entity -> {
            if (entityType.isInstance(entity)) {
                filler.get().newKeyOf(entity).ifPresent(key -> unsaved.putIfAbsent(entity, key));
            }
        };
        Class<?> declared = call.getMethod().getParameterTypes()[0];
        if (method.equals("save")) {
            expect.accept(arguments[0]);
        } else if (declared == Publisher.class && arguments[0] instanceof Publisher<?> entities) {
            arguments[0] = Flux.from(entities).doOnNext(expect);
        } else if (declared == Iterable.class && arguments[0] instanceof Iterable<?> entities) {
            List<?> all = StreamSupport.stream(entities.spliterator(), false).toList();
            all.forEach(expect);
            arguments[0] = all;
        }
        Runnable undo = () -> List.of(unsaved.values().toArray(NewKey[]::new)).forEach(NewKey::takeBack);
        Object result = call.proceed();
        if (result instanceof Mono<?> one) {
            return one.doOnNext(unsaved::remove)
                    .doOnError(failure -> undo.run())
                    .doOnCancel(undo);
        }
        return result instanceof Flux<?> many
                ? many.doOnNext(unsaved::remove)
                        .doOnError(failure -> undo.run())
                        .doOnCancel(undo)
                : result;
    }
}
