package dev.firn.spring.operations;

import static java.util.stream.Collectors.toSet;

import dev.firn.IdGenerator;
import dev.firn.PublicIds;
import dev.firn.internal.settings.Setting;
import dev.firn.internal.settings.Spelling;
import dev.firn.spring.FirnAutoConfiguration;
import dev.firn.spring.text.IdFormats;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@AutoConfiguration(after = FirnAutoConfiguration.class)
final class OperationsAutoConfiguration {
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.actuate.health.HealthIndicator")
    @ConditionalOnSingleCandidate(IdGenerator.class)
    static class Boot3Health {
        @Bean
        @ConditionalOnMissingBean(name = {"firnHealthIndicator", "firnHealthContributor"})
        @org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator("firn")
        org.springframework.boot.actuate.health.HealthIndicator firnHealthIndicator(
                ConfigurableListableBeanFactory beans) {
            Supplier<NodeReport> reports = NodeReport.in(beans);
            return () -> {
                NodeReport report = reports.get();
                return org.springframework.boot.actuate.health.Health.status(report.healthStatus())
                        .withDetails(report.details())
                        .build();
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
    @ConditionalOnSingleCandidate(IdGenerator.class)
    static class Boot4Health {
        @Bean
        @ConditionalOnMissingBean(name = {"firnHealthIndicator", "firnHealthContributor"})
        @org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator("firn")
        org.springframework.boot.health.contributor.HealthIndicator firnHealthIndicator(
                ConfigurableListableBeanFactory beans) {
            Supplier<NodeReport> reports = NodeReport.in(beans);
            return () -> {
                NodeReport report = reports.get();
                return org.springframework.boot.health.contributor.Health.status(report.healthStatus())
                        .withDetails(report.details())
                        .build();
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterBinder.class)
    static class Meters {
        @Bean
        @ConditionalOnMissingBean(name = "firnPublicIdMetrics")
        MeterBinder firnPublicIdMetrics(ObjectProvider<PublicIds> publicIds) {
            return new PublicIdMetrics(publicIds);
        }

        @Bean
        @ConditionalOnSingleCandidate(IdGenerator.class)
        @ConditionalOnMissingBean(name = "firnMetrics")
        MeterBinder firnMetrics(IdGenerator generator) {
            return new FirnMetrics(generator);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
    static class Endpoints {
        @Bean
        @ConditionalOnSingleCandidate(IdGenerator.class)
        @ConditionalOnMissingBean(name = "firnEndpoint")
        @ConditionalOnAvailableEndpoint
        FirnEndpoint firnEndpoint(IdGenerator generator, ObjectProvider<IdFormats> formats) {
            return new FirnEndpoint(generator, formats);
        }

        /** Hides the secrets even from an {@code env} or {@code configprops} endpoint that is set to show values. */
        @Bean
        @ConditionalOnMissingBean(name = "firnSanitizer")
        SanitizingFunction firnSanitizer() {
            Set<String> secrets = Stream.of(Setting.values())
                    .filter(setting -> setting.type().isSecret())
                    .map(Setting::key)
                    .map(Spelling::uniform)
                    .collect(toSet());
            return data -> secrets.stream().anyMatch(Spelling.uniform(data.getKey())::startsWith)
                    ? data.withSanitizedValue()
                    : data;
        }
    }
}
