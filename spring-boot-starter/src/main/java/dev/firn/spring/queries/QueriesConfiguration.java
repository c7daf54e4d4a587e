package dev.firn.spring.queries;

import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.simple.JdbcClient;

@Configuration(proxyBeanMethods = false)
public final class QueriesConfiguration {
    QueriesConfiguration() {}

    @Bean
    static BeanFactoryPostProcessor firnNumberConverter() {
        return beans -> NumberConverter.share();
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(JdbcClient.class)
    static class Jdbc {
        @Bean
        static TemplateParameters firnTemplateParameters() {
            return new TemplateParameters();
        }

        @Bean
        static ClientParameters firnClientParameters() {
            return new ClientParameters();
        }
    }
}
