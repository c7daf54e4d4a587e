package dev.firn.spring;

import dev.firn.Firn;
import dev.firn.IdGenerator;
import dev.firn.integration.GeneratorSettings;
import dev.firn.spring.settings.FirnProperties;
import dev.firn.spring.settings.PropertyCheck;
import dev.firn.spring.settings.Settings;
import dev.firn.spring.settings.Switches;
import dev.firn.spring.settings.TolerantBinding;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindHandlerAdvisor;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.SpringProperties;
import org.springframework.core.env.Environment;

/** Defines the {@link IdGenerator} bean unless the application has its own, and hands it to Hibernate. */
@AutoConfiguration
@EnableConfigurationProperties(FirnProperties.class)
@ImportRuntimeHints(FirnRuntimeHints.class)
public final class FirnAutoConfiguration {
    FirnAutoConfiguration() {}

    @Bean
    @Lazy(false)
    static PropertyCheck firnPropertyCheck(Environment environment) {
        return new PropertyCheck(environment);
    }

    @Bean
    static ConfigurationPropertiesBindHandlerAdvisor firnBinding() {
        return TolerantBinding::new;
    }

    @Bean
    @ConditionalOnClass(
            name = {"org.hibernate.SessionFactory", "org.springframework.orm.jpa.AbstractEntityManagerFactoryBean"})
    static HibernateHandOver firnHibernateHandOver(ConfigurableListableBeanFactory beans, Environment environment) {
        return new HibernateHandOver(beans, environment);
    }

    /** Never lazy: an application that cannot have a lease should not start. */
    @Bean
    @Lazy(false)
    @Conditional(Switches.FirnIsOn.class)
    @ConditionalOnMissingBean
    IdGenerator firnIdGenerator(
            FirnProperties properties,
            ConfigurableApplicationContext context,
            @FirnDataSource ObjectProvider<DataSource> qualified) {
        return Settings.checked(() -> {
            GeneratorSettings settings = properties.generatorSettings();
            return settings.fixedWorker()
                    .orElseGet(() -> generator(
                            settings,
                            new LeaseDatabase(properties.datasource(), qualified, context),
                            properties,
                            context));
        });
    }

    private static IdGenerator generator(
            GeneratorSettings settings,
            LeaseDatabase database,
            FirnProperties properties,
            ConfigurableApplicationContext context) {
        if (context.getBeanNamesForType(TestSliceAutoConfiguration.class).length > 0 && database.isInMemory()) {
            return settings.withFixedWorker(0);
        }
        if (!properties.migrate()) {
            ApplicationMigrations.awaitIn(context);
        }
        DataSource direct = database.direct();
        LeasePool pool = new LeasePool(direct);
        Firn.Builder builder = settings.leasing(pool);
        if (ApplicationMigrations.useFlyway(context)) {
            builder.migrateWith(scripts -> PrivateFlyway.migrate(direct, settings.schema(), scripts));
        }
        ContextGenerator generator = new ContextGenerator(builder, settings.layout(), pool, context);
        // That checkpoint is taken before any bean is stopped, and every process restored from it would share the
        // lease.
        if (!"onRefresh".equalsIgnoreCase(SpringProperties.getProperty("spring.context.checkpoint"))) {
            generator.start();
        }
        return generator;
    }
}
