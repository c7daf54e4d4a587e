package dev.firn.spring.aot;

import dev.firn.IdGenerator;
import dev.firn.internal.settings.Setting;
import dev.firn.spring.settings.AheadOfTime;
import dev.firn.spring.settings.Switches;
import dev.firn.spring.text.KeyRing;
import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.springframework.aot.AotDetector;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.env.Environment;

/** Applies the conditions that {@link AheadOfTime} has put off, before any bean is made. */
record LateConditions(Environment environment) implements BeanDefinitionRegistryPostProcessor {
    @Override
    public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry beans) {
        if (AheadOfTime.isBuilding() || !AotDetector.useGeneratedArtifacts()) {
            return;
        }
        if (!new KeyRing(environment).isSet()) {
            remove(beans, "firnPublicIds");
        }
        if (!Switches.isOn(environment, Setting.HTTP_ENABLED)) {
            remove(beans, "firnIdRoutes");
        }
        if (!Switches.isOn(environment, Setting.ENABLED)) {
            remove(beans, "firnIdGenerator", "firnIdRoutes", "firnAggregateColumnCheck");
            if (BeanFactoryUtils.beanNamesForTypeIncludingAncestors(
                                    (ListableBeanFactory) beans, IdGenerator.class, true, false)
                            .length
                    == 0) {
                remove(beans, "firnHealthIndicator", "firnMetrics", "firnEndpoint");
            }
        }
    }

    private static void remove(BeanDefinitionRegistry beans, String... names) {
        Stream.of(names)
                .filter(name -> beans.containsBeanDefinition(name) && isFirns(beans.getBeanDefinition(name)))
                .forEach(beans::removeBeanDefinition);
    }

    /** A bean of the application's own may have taken the name. */
    private static boolean isFirns(BeanDefinition definition) {
        Method factory = definition instanceof RootBeanDefinition root ? root.getResolvedFactoryMethod() : null;
        return factory != null && factory.getDeclaringClass().getName().startsWith("dev.firn.spring.");
    }
}
