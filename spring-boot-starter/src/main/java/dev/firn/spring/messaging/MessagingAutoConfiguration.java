package dev.firn.spring.messaging;

import dev.firn.spring.settings.Switches;
import dev.firn.spring.text.IdConverter;
import dev.firn.spring.text.IdFormats;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.converter.ConverterRegistry;
import org.springframework.core.env.Environment;
import org.springframework.messaging.handler.annotation.MessageMapping;
import org.springframework.messaging.handler.annotation.reactive.MessageMappingMessageHandler;
import org.springframework.messaging.simp.annotation.support.SimpAnnotationMethodMessageHandler;
import org.springframework.messaging.support.InterceptableChannel;
import org.springframework.util.ClassUtils;

@AutoConfiguration(afterName = "dev.firn.spring.json.PublicIdAutoConfiguration")
@ConditionalOnClass(MessageMapping.class)
@ConditionalOnBean(IdFormats.class)
final class MessagingAutoConfiguration {
    @Bean
    static BeanPostProcessor firnMessageMappingIds(ObjectProvider<IdFormats> formats) {
        boolean reactive = ClassUtils.isPresent("reactor.core.publisher.Mono", MessageMapping.class.getClassLoader());
        return new BeanPostProcessor() {
            @Override
            public Object postProcessAfterInitialization(Object bean, String name) {
                if (bean instanceof SimpAnnotationMethodMessageHandler stomp) {
                    addTo(stomp.getConversionService());
                } else if (reactive && bean instanceof MessageMappingMessageHandler rsocket) {
                    addTo(rsocket.getConversionService());
                }
                return bean;
            }

            private void addTo(ConversionService service) {
                if (service instanceof ConverterRegistry registry) {
                    registry.addConverter(new IdConverter(formats.getObject()));
                }
            }
        };
    }

    @Bean
    static BeanPostProcessor firnLargeNumbersInFrames(Environment environment) {
        boolean quotes = Switches.quotesLargeNumbers(environment);
        return new BeanPostProcessor() {
            @Override
            public Object postProcessAfterInitialization(Object bean, String name) {
                if (quotes && name.equals("clientOutboundChannel") && bean instanceof InterceptableChannel channel) {
                    channel.addInterceptor(new QuotingInterceptor());
                }
                return bean;
            }
        };
    }
}
