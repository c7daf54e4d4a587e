package dev.firn.spring.jpa;

import dev.firn.spring.settings.AheadOfTime;
import java.lang.System.Logger.Level;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.data.jpa.repository.support.JpaRepositoryFactoryBean;

/**
 * Keeps Spring Data 4 from generating the code of JPA repositories ahead of time if one of them returns typed IDs. That code would
 * bypass {@link TypedIdResults}, and fail at the first call. The repositories then work as they do with no such processing.
 */
public record GeneratedRepositories(ConfigurableEnvironment environment) implements BeanFactoryPostProcessor {
    private static final String SWITCH = "spring.aot.jpa.repositories.enabled";

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        if (!AheadOfTime.isBuilding()) {
            return;
        }
        Stream.of(beans.getBeanNamesForType(JpaRepositoryFactoryBean.class, true, false))
                .map(name -> beans.getType(BeanFactoryUtils.transformedBeanName(name), false))
                .filter(type -> type != null && TypedIdResults.returnsTypedIds(type))
                .findFirst()
                .ifPresent(type -> {
                    System.getLogger("dev.firn")
                            .log(
                                    Level.INFO,
                                    type.getName() + " returns typed IDs, so " + SWITCH + " is false for this build.");
                    environment.getPropertySources().addFirst(new MapPropertySource("firn", Map.of(SWITCH, "false")));
                });
    }
}
