package dev.firn.spring.r2dbc;

import dev.firn.IdGenerator;
import dev.firn.spring.relational.AggregateFiller;
import dev.firn.spring.relational.NewKeys;
import dev.firn.spring.relational.TypedIdColumns;
import org.reactivestreams.Publisher;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.data.r2dbc.convert.R2dbcCustomConversions;
import org.springframework.data.r2dbc.core.R2dbcEntityOperations;
import org.springframework.data.r2dbc.mapping.R2dbcMappingContext;
import org.springframework.data.r2dbc.mapping.event.BeforeConvertCallback;
import org.springframework.data.relational.core.sql.SqlIdentifier;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.util.function.SingletonSupplier;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** It applies even if Firn is off, so that a {@code @SnowflakeId} is then refused and not ignored. */
@AutoConfiguration
@ConditionalOnClass(R2dbcMappingContext.class)
final class DataR2dbcAutoConfiguration {
    @Bean
    static BeanPostProcessor firnR2dbcConversions(ConfigurableListableBeanFactory beans) {
        return TypedIdColumns.replacing(R2dbcCustomConversions.class, TypedIdConversions::new, beans);
    }

    @Bean
    static FailedSaves firnFailedSaves(ObjectProvider<Filling> filling) {
        return new FailedSaves(SingletonSupplier.of(() -> filling.getObject().filler()));
    }

    @Bean
    @Lazy(false)
    Filling firnR2dbcFiller(
            ObjectProvider<R2dbcMappingContext> mappings,
            ObjectProvider<R2dbcCustomConversions> conversions,
            ObjectProvider<IdGenerator> generator,
            ListableBeanFactory beans) {
        return new Filling(
                new AggregateFiller(mappings, R2dbcMappingContext::new, conversions, generator),
                NewKeys.shareTheirTransaction(beans, R2dbcEntityOperations.class, PlatformTransactionManager.class));
    }

    record Filling(AggregateFiller filler, boolean followsRollbacks)
            implements BeforeConvertCallback<Object>, SmartInitializingSingleton {
        @Override
        public void afterSingletonsInstantiated() {
            filler.checkKnownEntities();
        }

        /** The generator may wait for a renewal or for the clock, so it is never asked on the caller's thread, which may be an event loop. */
        @Override
        public Publisher<Object> onBeforeConvert(Object entity, SqlIdentifier table) {
            return filler.skips(entity)
                    ? Mono.just(entity)
                    : Rollbacks.ofTheSubscriber()
                            .filter(rollbacks -> followsRollbacks)
                            .defaultIfEmpty(key -> {})
                            .flatMap(newKeys -> Mono.fromCallable(() -> filler.fill(entity, newKeys))
                                    .subscribeOn(Schedulers.boundedElastic()));
        }
    }
}
