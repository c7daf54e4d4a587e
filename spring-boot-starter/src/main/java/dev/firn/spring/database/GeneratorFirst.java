package dev.firn.spring.database;

import dev.firn.IdGenerator;
import dev.firn.LeaseDatabaseException;
import dev.firn.internal.settings.Settings;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanCreationException;
import org.springframework.beans.factory.BeanCurrentlyInCreationException;
import org.springframework.beans.factory.config.InstantiationAwareBeanPostProcessor;
import org.springframework.context.ConfigurableApplicationContext;

/** Starts the generator before whatever builds the application's tables, which may call Firn's SQL functions. */
public final class GeneratorFirst implements InstantiationAwareBeanPostProcessor {
    private final ConfigurableApplicationContext context;
    private final Supplier<Settings> settings;

    public GeneratorFirst(ConfigurableApplicationContext context, Supplier<Settings> settings) {
        this.context = context;
        this.settings = settings;
    }

    @Override
    public @Nullable Object postProcessBeforeInstantiation(Class<?> type, String name) {
        SchemaTool.of(type).ifPresent(tool -> {
            for (String generator : context.getBeanNamesForType(IdGenerator.class, false, false)) {
                if (!context.getBeanFactory().containsSingleton(generator)
                        && !context.getBeanFactory().isCurrentlyInCreation(generator)
                        && !GeneratorOnDemand.appliesIn(context.getBeanFactory())
                        && !tool.makesFirnsSchema(settings.get(), context.getEnvironment())) {
                    start(generator);
                }
            }
        });
        return null;
    }

    /** The tool may be what grants Firn its rights. If it is not, the same failure stops the start a little later. */
    private void start(String generator) {
        try {
            context.getBean(generator);
        } catch (BeanCreationException e) {
            if (!e.contains(LeaseDatabaseException.class) && !e.contains(BeanCurrentlyInCreationException.class)) {
                throw e;
            }
        }
    }
}
