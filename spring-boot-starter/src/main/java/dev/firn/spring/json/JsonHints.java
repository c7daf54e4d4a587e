package dev.firn.spring.json;

import static org.springframework.aot.hint.MemberCategory.INVOKE_DECLARED_CONSTRUCTORS;

import dev.firn.spring.aot.FieldHints;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.TypeReference;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.type.filter.AssignableTypeFilter;
import org.springframework.util.ClassUtils;

/** For a native image: the handlers that Jackson makes, and the fields of the libraries' classes that {@link Holders} searches. */
final class JsonHints implements RuntimeHintsRegistrar {
    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        for (String version : List.of("2", "3")) {
            Stream.of("Writer", "KeyWriter", "Reader", "KeyReader")
                    .map(handler -> "dev.firn.internal.json.Jackson" + version + "Ids$" + handler)
                    .forEach(type ->
                            hints.reflection().registerTypeIfPresent(loader, type, INVOKE_DECLARED_CONSTRUCTORS));
        }
        hints.reflection().registerType(TypeReference.of("dev.firn.internal.json.AsDigits"));
        MapperFitting.MODULITH.forEach(
                type -> hints.reflection().registerTypeIfPresent(loader, type, INVOKE_DECLARED_CONSTRUCTORS));

        List<Class<?>> holders = Stream.of(
                        Holders.ofStorage(), Holders.ofMessages(), Holders.ofTheServer(), Holders.ofClientsAndViews())
                .flatMap(each -> each.types().stream())
                .distinct()
                .toList();
        var implementations = new ClassPathScanningCandidateComponentProvider(false);
        for (Class<?> type : holders) {
            hints.reflection().registerType(type);
            if (type.getClassLoader() != null) {
                implementations.addIncludeFilter(new AssignableTypeFilter(type));
            }
        }
        holders.stream()
                .map(Class::getPackageName)
                .filter(name -> !name.startsWith("java."))
                .distinct()
                .flatMap(name -> implementations.findCandidateComponents(name).stream())
                .map(BeanDefinition::getBeanClassName)
                .filter(name -> name != null && ClassUtils.isPresent(name, loader))
                .forEach(name -> FieldHints.register(hints, ClassUtils.resolveClassName(name, loader)));
    }
}
