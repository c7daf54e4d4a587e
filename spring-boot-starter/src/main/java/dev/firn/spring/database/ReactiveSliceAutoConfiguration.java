package dev.firn.spring.database;

import static dev.firn.spring.database.GeneratorOnDemand.GENERATOR;

import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;

/**
 * In the R2DBC slice, a test that asks for no IDs takes no lease, even where the application's properties name a database for
 * the leases.
 */
@AutoConfiguration
final class ReactiveSliceAutoConfiguration {
    @Bean
    static BeanFactoryPostProcessor firnLazyGenerator() {
        return beans -> {
            if (beans.containsBeanDefinition(GENERATOR)) {
                beans.getBeanDefinition(GENERATOR).setLazyInit(true);
            }
        };
    }
}
