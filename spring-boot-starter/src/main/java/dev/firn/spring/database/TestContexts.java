package dev.firn.spring.database;

import java.util.List;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;

/** Tells {@link InMemoryShortcut} that a context belongs to a test. Only Spring's test framework loads this. */
final class TestContexts implements ContextCustomizerFactory {
    @Override
    public ContextCustomizer createContextCustomizer(Class<?> test, List<ContextConfigurationAttributes> attributes) {
        return new Customizer();
    }

    /** All instances of this record are equal, so tests still share their cached contexts. */
    private record Customizer() implements ContextCustomizer {
        @Override
        public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
            if (context.getBeanFactory() instanceof BeanDefinitionRegistry beans) {
                RootBeanDefinition flag = new RootBeanDefinition(InMemoryShortcut.StartedByATest.class);
                flag.setAutowireCandidate(false);
                beans.registerBeanDefinition(InMemoryShortcut.StartedByATest.class.getName(), flag);
            }
        }
    }
}
