package dev.firn.spring.springdoc;

import dev.firn.spring.text.IdFormats;
import org.springdoc.core.customizers.ParameterCustomizer;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

@AutoConfiguration(afterName = "dev.firn.spring.json.PublicIdAutoConfiguration")
@ConditionalOnClass(ParameterCustomizer.class)
@ConditionalOnBean(IdFormats.class)
final class SpringdocAutoConfiguration {
    @Bean
    @ConditionalOnMissingBean(name = "firnOpenApiIds")
    OpenApiIds firnOpenApiIds(IdFormats formats, Environment environment) {
        return new OpenApiIds(formats, new GeneratedNumbers(environment));
    }
}
