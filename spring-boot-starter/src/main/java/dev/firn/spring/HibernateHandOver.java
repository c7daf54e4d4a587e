package dev.firn.spring;

import static java.util.Objects.requireNonNull;

import dev.firn.IdGenerationException;
import dev.firn.IdGenerator;
import dev.firn.hibernate.wiring.PersistenceSettings;
import dev.firn.spring.settings.FirnProperties;
import dev.firn.spring.settings.Switches;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.Environment;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Puts the generator among the settings of every Hibernate factory, and makes the factory depend on it. Boot's own
 * customizer would miss factories that the application defines, and has moved between Boot 3 and 4.
 */
final class HibernateHandOver implements BeanPostProcessor {
    private final ConfigurableListableBeanFactory beans;
    private final Environment environment;

    HibernateHandOver(ConfigurableListableBeanFactory beans, Environment environment) {
        this.beans = beans;
        this.environment = environment;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof AbstractEntityManagerFactoryBean factory) {
            handOver(factory.getJpaPropertyMap(), name);
        } else if (bean instanceof FactoryBean<?> && bean.getClass().getName().endsWith(".LocalSessionFactoryBean")) {
            // Its package differs between Spring 6 and 7.
            Method properties = ClassUtils.getMethod(bean.getClass(), "getHibernateProperties");
            handOver((Properties) requireNonNull(ReflectionUtils.invokeMethod(properties, bean)), name);
        }
        return bean;
    }

    private void handOver(Map<? super String, Object> settings, String factoryName) {
        for (Object key : settings.keySet()) {
            if (key.toString().startsWith("firn.")) {
                throw new IdGenerationException(
                        key + " is set among the JPA properties, where the starter does not read it.",
                        "Set it as a Spring property instead.",
                        null);
            }
        }
        FirnProperties properties = beans.getBean(FirnProperties.class);
        boolean enabled = Switches.isOn(environment, PersistenceSettings.ENABLED, true);
        settings.put(PersistenceSettings.ENABLED, Boolean.toString(enabled));
        settings.put(PersistenceSettings.REPLACE_AUTO, Boolean.toString(properties.replaceAuto()));
        settings.put(PersistenceSettings.KEEP_PRESET_IDS, Boolean.toString(properties.keepPresetIds()));
        if (enabled) {
            settings.put(PersistenceSettings.ID_GENERATOR, beans.getBean(IdGenerator.class));
            Stream.of(beans.getBeanNamesForType(IdGenerator.class))
                    .forEach(generator -> beans.registerDependentBean(generator, factoryName));
        }
    }
}
