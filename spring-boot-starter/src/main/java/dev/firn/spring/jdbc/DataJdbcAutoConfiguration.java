package dev.firn.spring.jdbc;

import dev.firn.IdGenerator;
import dev.firn.internal.columns.ColumnCheck;
import dev.firn.internal.columns.ColumnName;
import dev.firn.internal.settings.Setting;
import dev.firn.spring.settings.FirnProperties;
import dev.firn.spring.settings.Switches;
import dev.firn.spring.settings.TrainingRun;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Lazy;
import org.springframework.data.jdbc.core.convert.JdbcCustomConversions;
import org.springframework.data.jdbc.core.mapping.JdbcMappingContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcOperations;

/** It applies even if Firn is off, so that a {@code @SnowflakeId} is then refused and not ignored. */
@AutoConfiguration
@ConditionalOnClass(JdbcMappingContext.class)
final class DataJdbcAutoConfiguration {
    /** A second bean of conversions would displace the application's. */
    @Bean
    static BeanPostProcessor firnTypedIdConversions(ConfigurableListableBeanFactory beans) {
        return new BeanPostProcessor() {
            @Override
            public Object postProcessAfterInitialization(Object bean, String name) {
                if (!(bean instanceof JdbcCustomConversions conversions)) {
                    return bean;
                }
                // Every repository depends on this bean, so the generator outlasts whatever saves while it is
                // destroyed.
                Stream.of(beans.getBeanNamesForType(IdGenerator.class, false, false))
                        .forEach(generator -> beans.registerDependentBean(generator, name));
                // Others may ask for a subclass by its type.
                return bean.getClass() == JdbcCustomConversions.class ? new TypedIdConversions(conversions) : bean;
            }
        };
    }

    @Bean
    @Lazy(false)
    AggregateFiller firnAggregateFiller(
            ObjectProvider<JdbcMappingContext> mappings,
            ObjectProvider<JdbcCustomConversions> conversions,
            ObjectProvider<IdGenerator> generator) {
        return new AggregateFiller(mappings, conversions, generator);
    }

    /** With several databases there is no check, because Spring Data does not tell which has an entity's table. */
    @Bean
    @Lazy(false)
    @Conditional(Switches.FirnIsOn.class)
    SmartInitializingSingleton firnAggregateColumnCheck(
            ObjectProvider<JdbcMappingContext> mappings,
            ObjectProvider<NamedParameterJdbcOperations> operations,
            ObjectProvider<IdGenerator> generator,
            ObjectProvider<FirnProperties> properties) {
        return () -> {
            List<ColumnName> columns = mappings.stream()
                    .flatMap(mapping -> AggregateColumns.of(mapping).stream())
                    .toList();
            if (columns.isEmpty()
                    || TrainingRun.isUnderWay()
                    || operations.stream().count() != 1) {
                return;
            }
            if (operations.getObject().getJdbcOperations() instanceof JdbcTemplate template
                    && template.getDataSource() != null) {
                ColumnCheck.run(
                        columns,
                        template.getDataSource(),
                        () -> generator.getObject().layout(),
                        properties.getObject().values().get(Setting.SCHEMA, String.class));
            }
        };
    }
}
