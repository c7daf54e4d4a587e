package dev.firn.hibernate.wiring;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import dev.firn.hibernate.SnowflakeId;
import dev.firn.hibernate.wiring.declared.Annotations;
import java.lang.reflect.Member;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.hibernate.boot.registry.classloading.spi.ClassLoaderService;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.PersistentClass;

/** Refuses a {@link SnowflakeId} that no attribute carries, which would otherwise do nothing. */
final class StrayAnnotations {
    private StrayAnnotations() {}

    static void refuse(Collection<PersistentClass> entities, List<Attribute> attributes, List<Attribute> selected) {
        Map<PersistentClass, Set<String>> generated = selected.stream()
                .filter(attribute -> attribute.steps().size() == 1)
                .collect(groupingBy(
                        Attribute::entity, mapping(it -> it.property().getName(), toSet())));
        for (PersistentClass entity : entities) {
            if (entity.getClassName() != null) {
                Set<String> names = Stream.iterate(entity, Objects::nonNull, PersistentClass::getSuperclass)
                        .flatMap(it -> generated.getOrDefault(it, Set.of()).stream())
                        .collect(toSet());
                refuse(entity.getEntityName(), entity.getMappedClass(), names);
            }
        }
        for (Attribute attribute : attributes) {
            for (var value : Attributes.contentsOf(attribute.value())) {
                if (value instanceof Component embedded && embedded.getComponentClassName() != null) {
                    refuseIn(attribute, embedded);
                }
            }
        }
    }

    private static void refuseIn(Attribute attribute, Component embedded) {
        Class<?> type = embedded.getComponentClass();
        refuse(
                attribute.toString(),
                type,
                embedded.getProperties().stream().map(it -> it.getName()).collect(toSet()));
        if (embedded.isPolymorphic()) {
            var loader = embedded.getServiceRegistry().requireService(ClassLoaderService.class);
            for (String subclass : embedded.getDiscriminatorValues().values()) {
                Set<String> inherited = Annotations.hierarchyOf(type)
                        .flatMap(Annotations::membersOf)
                        .map(member -> ((Member) member).getName())
                        .collect(toSet());
                refuse(attribute.toString(), loader.classForName(subclass), inherited);
            }
        }
    }

    private static void refuse(String owner, Class<?> type, Set<String> attributes) {
        Annotations.annotatedIn(type)
                .filter(member -> attributes.stream().noneMatch(name -> Annotations.isFieldOrGetter(member, name)))
                .forEach(member -> {
                    throw Attribute.refused(
                            owner + "." + ((Member) member).getName(),
                            "has @SnowflakeId, but is not the field or getter of an attribute that Firn can fill there.",
                            "Put it on a persistent field or getter, in the entity, @MappedSuperclass or base embeddable that first maps it.");
                });
    }
}
