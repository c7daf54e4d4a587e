package dev.firn.spring;

import dev.firn.IdGenerator;
import dev.firn.spring.database.ContextGenerators;
import dev.firn.spring.database.GeneratorFirst;
import dev.firn.spring.database.GeneratorOnDemand;
import dev.firn.spring.jpa.GeneratedRepositories;
import dev.firn.spring.jpa.HibernateHandOver;
import dev.firn.spring.jpa.TypedIdArguments;
import dev.firn.spring.jpa.TypedIdResults;
import dev.firn.spring.queries.QueriesConfiguration;
import dev.firn.spring.settings.FirnProperties;
import dev.firn.spring.settings.PropertyCheck;
import dev.firn.spring.settings.Switches;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;

/** Defines the {@link IdGenerator} bean unless the application has its own, and hands it to Hibernate. */
@AutoConfiguration
@Import({FirnProperties.class, QueriesConfiguration.class})
public final class FirnAutoConfiguration {
    FirnAutoConfiguration() {}

    @Bean
    @Lazy(false)
    static PropertyCheck firnPropertyCheck(Environment environment) {
        return new PropertyCheck(environment);
    }

    @Bean
    @ConditionalOnClass(
            name = {"org.hibernate.SessionFactory", "org.springframework.orm.jpa.AbstractEntityManagerFactoryBean"})
    static HibernateHandOver firnHibernateHandOver(ConfigurableListableBeanFactory beans) {
        return new HibernateHandOver(beans);
    }

    @Bean
    @ConditionalOnClass(
            name = {"org.hibernate.SessionFactory", "org.springframework.data.jpa.repository.QueryRewriter"})
    static TypedIdResults firnTypedIdResults(ConfigurableListableBeanFactory beans) {
        return new TypedIdResults(beans);
    }

    @Bean
    @ConditionalOnClass(
            name = {"org.hibernate.SessionFactory", "org.springframework.data.jpa.repository.QueryRewriter"})
    static TypedIdArguments firnTypedIdArguments(ConfigurableListableBeanFactory beans) {
        return new TypedIdArguments(beans);
    }

    @Bean
    @ConditionalOnClass(
            name = {"org.hibernate.SessionFactory", "org.springframework.data.jpa.repository.QueryRewriter"})
    static GeneratedRepositories firnGeneratedRepositories(ConfigurableEnvironment environment) {
        return new GeneratedRepositories(environment);
    }

    @Bean
    static GeneratorFirst firnGeneratorFirst(ConfigurableApplicationContext context) {
        return new GeneratorFirst(
                context, () -> context.getBean(FirnProperties.class).values());
    }

    @Bean
    static GeneratorOnDemand firnGeneratorOnDemand(ConfigurableApplicationContext context) {
        return new GeneratorOnDemand(context);
    }

    /** Not lazy where there is a database: an application that cannot have its lease should not start. */
    @Bean
    @Lazy(false)
    @Conditional(Switches.FirnIsOn.class)
    @ConditionalOnMissingBean
    IdGenerator firnIdGenerator(
            FirnProperties properties,
            ConfigurableApplicationContext context,
            @FirnDataSource ObjectProvider<DataSource> qualified) {
        return ContextGenerators.create(properties.values(), qualified, context);
    }
}
