package dev.firn.hibernate.wiring;

import dev.firn.hibernate.wiring.declared.Annotations;
import dev.firn.hibernate.wiring.version.HibernateVersion;
import java.lang.annotation.Annotation;
import java.util.stream.Stream;
import org.hibernate.boot.spi.InFlightMetadataCollector;

/** Looks for the generators that the application has declared by name. */
record DeclaredGenerators(InFlightMetadataCollector metadata, Annotations annotations) {
    boolean anywhere(Attribute attribute, String name) {
        return near(attribute, name) || HibernateVersion.current().hasGlobalGenerator(metadata, name);
    }

    /** Looks on the member, the class hierarchy and the packages. */
    boolean near(Attribute attribute, String name) {
        return around(attribute).anyMatch(it -> declares(it, name));
    }

    /** Tells whether the name is that of a generator class of the application's, and not of a sequence or table. */
    boolean isCustom(Attribute attribute, String name) {
        return around(attribute)
                .anyMatch(it -> it.annotationType().getSimpleName().startsWith("Generic") && declares(it, name));
    }

    private Stream<Annotation> around(Attribute attribute) {
        return Stream.concat(attribute.annotations().stream(), annotations.around(attribute.declarer()).stream());
    }

    /** By reflection, because {@code GenericGenerator} is deprecated for removal. */
    private static boolean declares(Annotation annotation, String name) {
        Class<?> type = annotation.annotationType();
        if (!type.getName().matches("(jakarta|org.hibernate).*\\.(Sequence|Table|Generic)Generators?")) {
            return false;
        }
        try {
            return type.getName().endsWith("s")
                    ? Stream.of((Annotation[]) type.getMethod("value").invoke(annotation))
                            .anyMatch(it -> declares(it, name))
                    : name.equals(type.getMethod("name").invoke(annotation));
        } catch (ReflectiveOperationException e) {
            throw HibernateVersion.unsupported(e);
        }
    }
}
