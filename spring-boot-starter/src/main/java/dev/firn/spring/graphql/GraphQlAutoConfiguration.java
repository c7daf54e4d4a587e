package dev.firn.spring.graphql;

import dev.firn.spring.text.IdFormats;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.graphql.execution.RuntimeWiringConfigurer;

@AutoConfiguration(afterName = "dev.firn.spring.json.PublicIdAutoConfiguration")
@ConditionalOnClass(RuntimeWiringConfigurer.class)
@ConditionalOnBean(IdFormats.class)
final class GraphQlAutoConfiguration {
    @Bean
    GraphQlIds firnGraphQlIds(IdFormats formats) {
        return new GraphQlIds(formats);
    }
}
