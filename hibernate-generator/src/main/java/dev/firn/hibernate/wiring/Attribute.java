package dev.firn.hibernate.wiring;

import dev.firn.IdGenerationException;
import jakarta.persistence.MapsId;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.hibernate.MappingException;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Property;
import org.jspecify.annotations.Nullable;

/**
 * One mapped attribute, and the annotations on its field and getter.
 *
 * @param declarer the entity class, or the embeddable that holds the attribute
 */
record Attribute(PersistentClass entity, String path, Class<?> declarer, Property property, Role role) {
    enum Role {
        KEY,
        KEY_PART,
        COLUMN
    }

    Class<?> type() {
        return property.getValue().getType().getReturnedClass();
    }

    <A extends Annotation> @Nullable A annotation(Class<A> type) {
        return annotations().stream()
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst()
                .orElse(null);
    }

    List<Annotation> annotations() {
        return annotationsOf(property.getName());
    }

    /** Tells whether the entity's whole key is that of an association. */
    boolean isDerived() {
        return entity.getProperties().stream()
                .flatMap(other -> annotationsOf(other.getName()).stream())
                .anyMatch(MapsId.class::isInstance);
    }

    /** Nearest class first, so that a subclass's getter overrides what it inherits. */
    private List<Annotation> annotationsOf(String name) {
        List<Annotation> annotations = new ArrayList<>();
        for (Class<?> type = declarer; type != null && type != Object.class; type = type.getSuperclass()) {
            Stream<AnnotatedElement> members = Stream.concat(
                    Stream.of(type.getDeclaredFields())
                            .filter(field -> field.getName().equals(name)),
                    Stream.of(type.getDeclaredMethods())
                            .filter(method -> method.getParameterCount() == 0
                                    && method.getName().equalsIgnoreCase("get" + name)));
            members.forEach(member -> Collections.addAll(annotations, member.getDeclaredAnnotations()));
        }
        return annotations;
    }

    /** The cause carries the two sentences apart, for Spring Boot's failure analysis. */
    MappingException refused(String problem, String cure) {
        IdGenerationException cause = new IdGenerationException(this + " " + problem, cure, null);
        return new MappingException(cause.getMessage(), cause);
    }

    @Override
    public String toString() {
        return entity.getEntityName() + "." + path;
    }
}
