package dev.firn.spring.web;

import dev.firn.spring.text.IdFormats;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** Connects {@link Binding} to whichever of Spring's web stacks is there. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "org.springframework.web.method.HandlerMethod")
public final class WebIdsConfiguration {
    WebIdsConfiguration() {}

    @Bean
    OtherPrefixReply firnOtherPrefixReply() {
        return new OtherPrefixReply();
    }

    @Bean
    static ExchangeArguments firnExchangeArguments(ObjectProvider<IdFormats> formats) {
        return new ExchangeArguments(formats);
    }

    /** Lazy, because only a web stack that is in use asks for it. */
    @Bean
    @Lazy
    Binding firnBinding(ListableBeanFactory beans, IdFormats formats) {
        if (!formats.hasKey()) {
            new MissingKeyCheck(formats).check(beans);
        }
        return new Binding(formats);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.web.servlet.DispatcherServlet")
    static class Mvc {
        @Bean
        static BeanPostProcessor firnMvcBinding(ObjectProvider<Binding> binding) {
            return new BeanPostProcessor() {
                @Override
                public Object postProcessAfterInitialization(Object bean, String name) {
                    if (bean
                            instanceof
                            org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter
                                    adapter) {
                        binding.getObject().configure(adapter.getWebBindingInitializer());
                    } else if (bean
                            instanceof
                            org.springframework.web.servlet.handler.AbstractHandlerMethodMapping<?> mapping) {
                        binding.getObject().check(mapping.getHandlerMethods().values());
                    }
                    return bean;
                }
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.web.reactive.DispatcherHandler")
    static class Flux {
        @Bean
        static BeanPostProcessor firnFluxBinding(ObjectProvider<Binding> binding) {
            return new BeanPostProcessor() {
                @Override
                public Object postProcessAfterInitialization(Object bean, String name) {
                    if (bean
                            instanceof
                            org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter
                                    adapter) {
                        binding.getObject().configure(adapter.getWebBindingInitializer());
                    } else if (bean
                            instanceof
                            org.springframework.web.reactive.result.method.AbstractHandlerMethodMapping<?> mapping) {
                        binding.getObject().check(mapping.getHandlerMethods().values());
                    }
                    return bean;
                }
            };
        }
    }
}
