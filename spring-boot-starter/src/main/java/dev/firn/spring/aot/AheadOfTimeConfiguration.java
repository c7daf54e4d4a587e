package dev.firn.spring.aot;

import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.env.Environment;

/** It goes wherever one of Firn's conditions on a setting does, also into the test slices. */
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
