package dev.firn.spring.numbers;

import dev.firn.spring.settings.Switches;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.http.codec.ServerCodecConfigurer;

/**
 * It applies even if Firn is off, since the keys are in the database all the same. The setting is not a condition, which a build
 * ahead of time would fix.
 */
@AutoConfiguration
final class LargeNumbersAutoConfiguration {
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static class Mvc {
        /** A filter without an order comes last, so those that sign, hash or log a body see it as it is sent. */
        @Bean
        Filter firnLargeNumbersFilter(Environment environment) {
            boolean quotes = Switches.quotesLargeNumbers(environment);
            return (request, response, chain) -> chain.doFilter(
                    request,
                    quotes && response instanceof HttpServletResponse http ? new QuotingResponse(http) : response);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    static class Flux {
        @Bean
        static BeanPostProcessor firnLargeNumbersCodecs(Environment environment) {
            boolean quotes = Switches.quotesLargeNumbers(environment);
            return new BeanPostProcessor() {
                @Override
                public Object postProcessAfterInitialization(Object bean, String name) {
                    return quotes && bean instanceof ServerCodecConfigurer codecs ? new QuotingCodecs(codecs) : bean;
                }
            };
        }
    }
}
