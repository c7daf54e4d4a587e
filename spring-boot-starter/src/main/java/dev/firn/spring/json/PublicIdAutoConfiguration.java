package dev.firn.spring.json;

import dev.firn.PublicIds;
import dev.firn.spring.aot.AheadOfTimeConfiguration;
import dev.firn.spring.oldkeys.RawKeyLimit;
import dev.firn.spring.text.IdFormats;
import dev.firn.spring.text.KeyRing;
import dev.firn.spring.text.PrefixCheck;
import dev.firn.spring.web.WebIdsConfiguration;
import java.lang.System.Logger.Level;
import java.util.List;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;

/** Typed and public IDs as text. Active with or without a key, and with Firn off: the annotation must fail rather than show a raw ID. */
@AutoConfiguration
@Import({WebIdsConfiguration.class, AheadOfTimeConfiguration.class})
@ImportRuntimeHints(JsonHints.class)
final class PublicIdAutoConfiguration {
    @Bean
    @Lazy(false)
    @Conditional(KeyRing.IsSet.class)
    @ConditionalOnMissingBean
    PublicIds firnPublicIds(Environment environment) {
        return new KeyRing(environment).publicIds();
    }

    @Bean
    @Lazy(false)
    IdFormats firnIdFormats(
            ObjectProvider<PublicIds> publicIds,
            ListableBeanFactory beans,
            Environment environment,
            RawKeyLimit rawKeys) {
        List<String> names = List.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, PublicIds.class));
        if (!names.isEmpty() && !names.contains("firnPublicIds") && new KeyRing(environment).isSet()) {
            System.getLogger("dev.firn")
                    .log(
                            Level.WARNING,
                            "The firn.public-id.* properties are ignored, because the application has its own PublicIds bean "
                                    + names
                                    + ". New links use that bean's key. To keep old links under a new key, remove the bean"
                                    + " and use the key ring: firn.public-id.keys.<label> and firn.public-id.current.");
        }
        return IdFormats.from(publicIds, !names.isEmpty(), rawKeys);
    }

    @Bean
    RawKeyLimit firnRawKeyLimit(ConfigurableApplicationContext context) {
        return new RawKeyLimit(context);
    }

    @Bean
    @Lazy(false)
    PrefixCheck firnPrefixCheck(IdFormats formats, ListableBeanFactory beans) {
        return new PrefixCheck(formats, beans);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "com.fasterxml.jackson.databind.ObjectMapper")
    static class Jackson2 {
        @Bean
        @ConditionalOnMissingBean(name = "firnJackson2Module")
        com.fasterxml.jackson.databind.Module firnJackson2Module(IdFormats formats) {
            return new Jackson2Module(formats);
        }

        @Bean
        static MapperFitting firnJackson2Fitting(ObjectProvider<IdFormats> formats) {
            return new MapperFitting(new Jackson2Mappers(formats::getObject), formats::getObject);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "tools.jackson.databind.ObjectMapper")
    static class Jackson3 {
        @Bean
        @ConditionalOnMissingBean(name = "firnJackson3Module")
        tools.jackson.databind.JacksonModule firnJackson3Module(
                IdFormats formats, ObjectProvider<StoredKeys> storedKeys) {
            return new Jackson3Module(formats, () -> storedKeys.stream().anyMatch(StoredKeys::areBeingRead));
        }

        @Bean
        static MapperFitting firnJackson3Fitting(ObjectProvider<IdFormats> formats) {
            return new MapperFitting(new Jackson3Mappers(formats::getObject), formats::getObject);
        }
    }
}
