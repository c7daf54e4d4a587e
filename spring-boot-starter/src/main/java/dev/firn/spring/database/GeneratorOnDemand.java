package dev.firn.spring.database;

import dev.firn.internal.settings.Setting;
import dev.firn.internal.settings.Settings;
import dev.firn.spring.settings.AheadOfTime;
import dev.firn.spring.settings.FirnProperties;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Lets a context start that has no database and uses no ID, such as that of a web-only test. The generator's bean becomes lazy,
 * so a bean that does need it still stops the start, with the cure.
 */
public final class GeneratorOnDemand implements BeanFactoryPostProcessor {
    static final String GENERATOR = "firnIdGenerator";

    /**
     * These only report on the generator, and would be the only ones to ask for it. The health indicator stays, because a health
     * group may name it.
     */
    private static final List<String> OBSERVERS = List.of("firnMetrics", "firnEndpoint");

    private static final List<Setting> ASK_FOR_A_GENERATOR = List.of(
            Setting.DATASOURCE_URL,
            Setting.DATASOURCE_USERNAME,
            Setting.DATASOURCE_PASSWORD,
            Setting.UNSAFE_FIXED_WORKER);

    private final ConfigurableApplicationContext context;

    public GeneratorOnDemand(ConfigurableApplicationContext context) {
        this.context = context;
    }

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        // Ahead of time, the settings of the run are not known yet. This runs again then.
        if (AheadOfTime.isBuilding() || !beans.containsBeanDefinition(GENERATOR) || mayHaveADataSource(beans)) {
            return;
        }
        Settings settings = new FirnProperties(context).values();
        if (!settings.isOn(Setting.SQL_MINTING) && ASK_FOR_A_GENERATOR.stream().noneMatch(settings::isGiven)) {
            beans.getBeanDefinition(GENERATOR).setLazyInit(true);
            OBSERVERS.stream()
                    .filter(beans::containsBeanDefinition)
                    .forEach(((BeanDefinitionRegistry) beans)::removeBeanDefinition);
        }
    }

    /** A factory bean, such as a JNDI look-up, may not tell what it makes before it has run. */
    private static boolean mayHaveADataSource(ConfigurableListableBeanFactory beans) {
        return BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, DataSource.class, true, false).length > 0
                || Stream.of(beans.getBeanNamesForType(FactoryBean.class, true, false))
                        .map(name -> beans.getType(BeanFactoryUtils.transformedBeanName(name), false))
                        .anyMatch(type -> type == null || type == Object.class);
    }

    /** Tells whether the context's generator is made only if a bean asks for it. */
    public static boolean appliesIn(ConfigurableListableBeanFactory beans) {
        return beans.containsBeanDefinition(GENERATOR)
                && beans.getBeanDefinition(GENERATOR).isLazyInit();
    }
}
