package dev.firn.spring.publicid;

import dev.firn.IdGenerationException;
import dev.firn.PublicIds;
import dev.firn.integration.SettingText;
import java.util.Base64;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Active with or without a key, and with Firn off: the annotation must fail rather than show a raw ID. */
@AutoConfiguration
final class PublicIdAutoConfiguration {
    private static final String KEY = "firn.public-id.key";

    @Bean
    @Lazy(false)
    @ConditionalOnProperty(KEY)
    @ConditionalOnMissingBean
    PublicIds firnPublicIds(Environment environment) {
        try {
            return PublicIds.of(
                    Base64.getDecoder().decode(new SettingText(KEY, environment.getRequiredProperty(KEY)).text()));
        } catch (IllegalArgumentException e) {
            // No cause: the decoder's message quotes a character of the key.
            throw new IdGenerationException(
                    KEY + " is not 16, 24 or 32 bytes in Base64.", "Make one with: openssl rand -base64 32", null);
        }
    }

    @Bean
    Scopes firnPublicIdScopes(ObjectProvider<PublicIds> publicIds) {
        return Scopes.from(publicIds);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "com.fasterxml.jackson.databind.ObjectMapper")
    static class Jackson2 {
        @Bean
        @ConditionalOnMissingBean(name = "firnJackson2Module")
        com.fasterxml.jackson.databind.Module firnJackson2Module(Scopes scopes) {
            return new Jackson2Module(scopes);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "tools.jackson.databind.ObjectMapper")
    static class Jackson3 {
        @Bean
        @ConditionalOnMissingBean(name = "firnJackson3Module")
        tools.jackson.databind.JacksonModule firnJackson3Module(Scopes scopes) {
            return new Jackson3Module(scopes);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(WebMvcConfigurer.class)
    static class Mvc {
        @Bean
        @ConditionalOnMissingBean(name = "firnPublicIdConverter")
        WebMvcConfigurer firnPublicIdConverter(Scopes scopes) {
            return new ParameterConverter(scopes).asConfigurer();
        }

        @Bean
        static StrictParameters firnStrictParameters() {
            return new StrictParameters();
        }

        @Bean
        static HandlerCheck firnHandlerCheck() {
            return new HandlerCheck();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(
            name = {"com.fasterxml.jackson.databind.ObjectMapper", "org.springframework.web.servlet.DispatcherServlet"})
    static class Jackson2InMvc {
        @Bean
        static OtherJackson2Formats firnOtherJackson2Formats(ObjectProvider<Scopes> scopes) {
            return new OtherJackson2Formats(scopes);
        }
    }
}
