package dev.firn.spring.rest;

import dev.firn.spring.json.StoredKeys;
import dev.firn.spring.text.IdFormats;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.data.rest.webmvc.spi.BackendIdConverter;
import org.springframework.web.servlet.handler.MappedInterceptor;

@AutoConfiguration(afterName = "dev.firn.spring.json.PublicIdAutoConfiguration")
@ConditionalOnClass(BackendIdConverter.class)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@ConditionalOnBean(IdFormats.class)
final class DataRestAutoConfiguration {
    @Bean
    static RestKeys firnRestKeys(ConfigurableListableBeanFactory beans) {
        return new RestKeys(beans);
    }

    @Bean
    RestSearches firnRestSearches(IdFormats formats) {
        return new RestSearches(formats);
    }

    @Bean
    MappedInterceptor firnRestRequests(ListableBeanFactory beans, RestKeys keys) {
        return new MappedInterceptor(null, new RestRequests(beans, keys));
    }

    @Bean
    StoredKeys firnStoredKeys() {
        return RestRequests::isPutThatIgnoresTheBodysKey;
    }
}
