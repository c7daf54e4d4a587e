package dev.firn.hibernate.wiring.version;

import static dev.firn.hibernate.wiring.version.Reflection.call;
import static dev.firn.hibernate.wiring.version.Reflection.each;
import static dev.firn.hibernate.wiring.version.Reflection.get;

import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.hibernate.annotations.CollectionId;
import org.hibernate.boot.spi.BootstrapContext;
import org.jspecify.annotations.Nullable;

/** The model of classes and annotations from which Hibernate 7 binds, and into which it merges {@code orm.xml}. */
record Hibernate7Model(BootstrapContext context) {
    List<Annotation> annotationsOf(AnnotatedElement element) {
        GeneratedValue inSource = element.getAnnotation(GeneratedValue.class);
        return usages(element)
                .map(it -> it instanceof GeneratedValue merged ? FromXml.within(merged, inSource) : it)
                .toList();
    }

    /** Hibernate 7 fails on a collection's generator that it does not know. This names one that it does, for Firn to replace. */
    void admitCollectionIds(List<Class<?>> classes, String generator) {
        classes.stream()
                .flatMap(type -> Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass))
                .flatMap(type ->
                        Stream.concat(Stream.of(type.getDeclaredFields()), Stream.of(type.getDeclaredMethods())))
                .filter(member -> member.isAnnotationPresent(CollectionId.class))
                .flatMap(this::usages)
                .filter(it -> it instanceof CollectionId id && id.generator().equals(generator))
                .forEach(id -> call(id, "generator", "increment"));
    }

    private Stream<Annotation> usages(AnnotatedElement element) {
        Stream<?> targets = element instanceof Member member
                ? each(details(member.getDeclaringClass()), member instanceof Field ? "getFields" : "getMethods")
                        .filter(candidate -> get(candidate, "getName").equals(member.getName()))
                : Stream.of(details((Class<?>) element));
        return targets.flatMap(target -> each(target, "getDirectAnnotationUsages"))
                .map(Annotation.class::cast);
    }

    private Object details(Class<?> type) {
        return call(
                get(get(context, "getModelsContext"), "getClassDetailsRegistry"),
                "resolveClassDetails",
                type.getName());
    }

    /** What XML says replaces the whole annotation, as JPA has it. Hibernate 7 keeps the elements that XML leaves out. */
    private record FromXml(GenerationType strategy, String generator) implements GeneratedValue {
        static GeneratedValue within(GeneratedValue merged, @Nullable GeneratedValue inSource) {
            if (inSource == null) {
                return merged;
            }
            boolean sameStrategy = merged.strategy() == inSource.strategy();
            boolean sameGenerator = merged.generator().equals(inSource.generator());
            return sameStrategy == sameGenerator
                    ? merged
                    : new FromXml(
                            sameStrategy ? GenerationType.AUTO : merged.strategy(),
                            sameGenerator ? "" : merged.generator());
        }

        @Override
        public Class<GeneratedValue> annotationType() {
            return GeneratedValue.class;
        }
    }
}
