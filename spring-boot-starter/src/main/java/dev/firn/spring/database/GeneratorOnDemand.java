package dev.firn.spring.database;

import dev.firn.internal.settings.Setting;
import dev.firn.internal.settings.Settings;
import dev.firn.spring.settings.FirnProperties;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.aot.AbstractAotProcessor;
import org.springframework.core.SpringProperties;

/**
 * Lets a context start that has no database and uses no ID, such as that of a web-only test. The generator's bean becomes lazy,
 * so a bean that does need it still stops the start, with the cure.
 */
public final class GeneratorOnDemand implements BeanFactoryPostProcessor {
    static final String GENERATOR = "firnIdGenerator";

    /** These only report on the generator, and would be the only ones to ask for it. */
    private static final List<String> OBSERVERS = List.of("firnHealthIndicator", "firnMetrics", "firnEndpoint");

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
        if (SpringProperties.getFlag(AbstractAotProcessor.AOT_PROCESSING)
                || !beans.containsBeanDefinition(GENERATOR)
                || BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, DataSource.class, true, false).length
                        > 0) {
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

    /** Tells whether a bean is Firn's own generator, and is made only if another asks for it. */
    static boolean appliesTo(String name, ConfigurableListableBeanFactory beans) {
        return name.equals(GENERATOR) && beans.getBeanDefinition(name).isLazyInit();
    }
}
