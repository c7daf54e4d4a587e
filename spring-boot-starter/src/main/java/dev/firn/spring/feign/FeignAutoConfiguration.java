package dev.firn.spring.feign;

import dev.firn.spring.text.IdConverter;
import dev.firn.spring.text.IdFormats;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.cloud.openfeign.FeignFormatterRegistrar;
import org.springframework.context.annotation.Bean;

@AutoConfiguration(afterName = "dev.firn.spring.json.PublicIdAutoConfiguration")
@ConditionalOnClass(FeignFormatterRegistrar.class)
@ConditionalOnBean(IdFormats.class)
final class FeignAutoConfiguration {
    @Bean
    FeignFormatterRegistrar firnFeignIds(IdFormats formats) {
        return registry -> registry.addConverter(new IdConverter(formats));
    }
}
