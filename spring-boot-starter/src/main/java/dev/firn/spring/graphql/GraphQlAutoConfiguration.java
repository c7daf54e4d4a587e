package dev.firn.spring.graphql;

import dev.firn.IdGenerationException;
import dev.firn.spring.text.IdFormats;
import dev.firn.spring.text.PublicIdAnnotations;
import java.util.stream.Stream;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.graphql.data.method.annotation.BatchMapping;
import org.springframework.graphql.data.pagination.CursorStrategy;
import org.springframework.graphql.data.pagination.EncodingCursorStrategy;
import org.springframework.graphql.execution.RuntimeWiringConfigurer;
import org.springframework.stereotype.Controller;
import org.springframework.util.ReflectionUtils;

@AutoConfiguration(afterName = "dev.firn.spring.json.PublicIdAutoConfiguration")
@ConditionalOnClass(RuntimeWiringConfigurer.class)
@ConditionalOnBean(IdFormats.class)
final class GraphQlAutoConfiguration {
    @Bean
    GraphQlIds firnGraphQlIds(IdFormats formats) {
        return new GraphQlIds(formats);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ScrollPosition.class)
    static class Cursors {
        @Bean
        static BeanPostProcessor firnPublicCursors(ObjectProvider<IdFormats> formats) {
            return new BeanPostProcessor() {
                @Override
                @SuppressWarnings("unchecked") // It says that it supports that type.
                public Object postProcessAfterInitialization(Object bean, String name) {
                    if (bean instanceof EncodingCursorStrategy<?> cursors
                            && cursors.supports(ScrollPosition.class)
                            && formats.getObject().hasKey()) {
                        return CursorStrategy.withEncoder(
                                new PublicCursors(
                                        (CursorStrategy<ScrollPosition>) cursors.getDelegate(),
                                        formats.getObject().scopes().named(PublicCursors.SCOPE)),
                                cursors.getEncoder());
                    }
                    return bean;
                }
            };
        }
    }

    /** Spring does not tell which method serves a batch, so the annotation on one could have no effect. */
    @Bean
    @Lazy(false)
    SmartInitializingSingleton firnBatchMappingCheck(ListableBeanFactory beans) {
        return () -> Stream.of(beans.getBeanNamesForAnnotation(Controller.class))
                .flatMap(name -> PublicIdAnnotations.withSupertypes(beans.getType(name)))
                .flatMap(type -> Stream.of(ReflectionUtils.getDeclaredMethods(type)))
                .filter(method ->
                        method.isAnnotationPresent(BatchMapping.class) && PublicIdAnnotations.on(method) != null)
                .forEach(method -> {
                    throw new IdGenerationException(
                            "@PublicId is on the batch mapping " + method + ", where it has no effect.",
                            "Return typed IDs that have it on their class.",
                            null);
                });
    }
}
