package dev.firn.spring.jdbc;

import dev.firn.IdGenerator;
import dev.firn.internal.columns.ColumnCheck;
import dev.firn.internal.columns.ColumnName;
import dev.firn.internal.settings.Setting;
import dev.firn.spring.relational.AggregateFiller;
import dev.firn.spring.relational.NewKeys;
import dev.firn.spring.relational.TypedIdColumns;
import dev.firn.spring.settings.FirnProperties;
import dev.firn.spring.settings.Switches;
import dev.firn.spring.settings.TrainingRun;
import java.util.List;
import org.springframework.beans.factory.ListableBeanFactory;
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
import org.springframework.data.relational.core.mapping.event.BeforeConvertCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcOperations;
import org.springframework.transaction.ReactiveTransactionManager;

/** It applies even if Firn is off, so that a {@code @SnowflakeId} is then refused and not ignored. */
@AutoConfiguration
@ConditionalOnClass(JdbcMappingContext.class)
final class DataJdbcAutoConfiguration {
    @Bean
    static BeanPostProcessor firnTypedIdConversions(ConfigurableListableBeanFactory beans) {
        return TypedIdColumns.replacing(JdbcCustomConversions.class, TypedIdConversions::new, beans);
    }

    @Bean
    @Lazy(false)
    Filling firnAggregateFiller(
            ObjectProvider<JdbcMappingContext> mappings,
            ObjectProvider<JdbcCustomConversions> conversions,
            ObjectProvider<IdGenerator> generator,
            ListableBeanFactory beans) {
        return new Filling(
                new AggregateFiller(mappings, JdbcMappingContext::new, conversions, generator),
                NewKeys.shareTheirTransaction(
                        beans, NamedParameterJdbcOperations.class, ReactiveTransactionManager.class));
    }

    record Filling(AggregateFiller filler, boolean followsRollbacks)
            implements BeforeConvertCallback<Object>, SmartInitializingSingleton {
        @Override
        public void afterSingletonsInstantiated() {
            filler.checkKnownEntities();
        }

        @Override
        public Object onBeforeConvert(Object aggregate) {
            return filler.fill(aggregate, followsRollbacks ? Rollbacks::register : key -> {});
        }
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
