package dev.firn.spring.aot;

import static org.springframework.aot.hint.MemberCategory.INVOKE_DECLARED_CONSTRUCTORS;
import static org.springframework.aot.hint.MemberCategory.INVOKE_DECLARED_METHODS;

import dev.firn.hibernate.SnowflakeId;
import dev.firn.spring.text.IdFormats;
import dev.firn.spring.text.PublicIdAnnotations;
import dev.firn.spring.text.ReachableClasses;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotContribution;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotProcessor;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.ResolvableType;
import org.springframework.core.type.classreading.MetadataReader;
import org.springframework.util.ClassUtils;

/**
 * The application's classes that Firn reflects on: typed IDs, and those that have {@code @PublicId} or {@code @SnowflakeId}. They are
 * looked for in the application's packages, and in whatever the classes there refer to. Spring registers the entities of JPA.
 */
final class ApplicationHints implements BeanFactoryInitializationAotProcessor {
    @Override
    public BeanFactoryInitializationAotContribution processAheadOfTime(ConfigurableListableBeanFactory beans) {
        List<String> packages = AutoConfigurationPackages.has(beans) ? AutoConfigurationPackages.get(beans) : List.of();
        IdFormats formats = IdFormats.withoutKey();
        ReachableClasses reachable = new ReachableClasses(formats);
        packages.stream()
                .flatMap(name -> new EveryClass().findCandidateComponents(name).stream())
                .map(BeanDefinition::getBeanClassName)
                .filter(Objects::nonNull)
                .filter(name -> ClassUtils.isPresent(name, beans.getBeanClassLoader()))
                .forEach(name -> reachable.add(
                        ResolvableType.forClass(ClassUtils.resolveClassName(name, beans.getBeanClassLoader()))));
        List<Class<?>> found = reachable.all().stream()
                .filter(type -> IdFormats.isTyped(type)
                        || !formats.annotationsOf(type).byName().isEmpty()
                        || isFilled(type))
                .toList();
        return (generation, code) -> found.stream()
                .flatMap(PublicIdAnnotations::withSupertypes)
                .forEach(type -> register(generation.getRuntimeHints(), type));
    }

    private static boolean isFilled(Class<?> type) {
        try {
            return Stream.concat(Stream.of(type.getDeclaredFields()), Stream.of(type.getDeclaredMethods()))
                    .anyMatch(member -> member.isAnnotationPresent(SnowflakeId.class));
        } catch (LinkageError e) {
            // It names a class that is absent, so it cannot be saved either.
            return false;
        }
    }

    private static void register(RuntimeHints hints, Class<?> type) {
        hints.reflection().registerType(type, INVOKE_DECLARED_CONSTRUCTORS, INVOKE_DECLARED_METHODS);
        FieldHints.register(hints, type);
    }

    private static final class EveryClass extends ClassPathScanningCandidateComponentProvider {
        EveryClass() {
            super(false);
        }

        @Override
        protected boolean isCandidateComponent(MetadataReader reader) {
            return true;
        }

        @Override
        protected boolean isCandidateComponent(AnnotatedBeanDefinition definition) {
            return true;
        }
    }
}
