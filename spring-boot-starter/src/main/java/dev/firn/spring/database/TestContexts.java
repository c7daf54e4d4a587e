package dev.firn.spring.database;

import java.util.List;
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
            // An object and not a definition, which ahead-of-time processing would record, and then meet a second time.
            context.getBeanFactory()
                    .registerSingleton(
                            InMemoryShortcut.StartedByATest.class.getName(), new InMemoryShortcut.StartedByATest());
        }
    }
}
