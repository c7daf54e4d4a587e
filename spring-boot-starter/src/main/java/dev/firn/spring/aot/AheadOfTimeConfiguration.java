package dev.firn.spring.aot;

import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.env.Environment;

/** Every auto-configuration of Firn that has a condition on a setting imports this. */
@Configuration(proxyBeanMethods = false)
@ImportRuntimeHints(LibraryHints.class)
public final class AheadOfTimeConfiguration {
    AheadOfTimeConfiguration() {}

    @Bean
    static LateConditions firnLateConditions(Environment environment) {
        return new LateConditions(environment);
    }

    @Bean
    static ApplicationHints firnApplicationHints() {
        return new ApplicationHints();
    }
}
