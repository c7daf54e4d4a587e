package dev.firn.spring.http;

import dev.firn.IdGenerator;
import dev.firn.spring.FirnAutoConfiguration;
import dev.firn.spring.aot.AheadOfTimeConfiguration;
import dev.firn.spring.settings.FirnProperties;
import dev.firn.spring.settings.Switches;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;

@AutoConfiguration(after = FirnAutoConfiguration.class)
@Conditional({Switches.FirnIsOn.class, Switches.HttpIsOn.class})
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@Import({FirnProperties.class, AheadOfTimeConfiguration.class})
final class HttpAutoConfiguration {
    @Bean
    @Lazy(false)
    @ConditionalOnMissingBean(name = "firnIdRoutes")
    IdRoutes firnIdRoutes(IdGenerator generator, FirnProperties properties) {
        return new IdRoutes(generator, new BearerToken(properties.values()));
    }
}
