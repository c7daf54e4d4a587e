package dev.firn.hibernate.wiring.declared;

import dev.firn.hibernate.SnowflakeId;
import dev.firn.hibernate.wiring.version.HibernateVersion;
import jakarta.persistence.Id;
import java.lang.annotation.Annotation;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.hibernate.annotations.CollectionId;
import org.hibernate.boot.spi.BootstrapContext;

/** Annotations as Hibernate sees them: with {@code orm.xml} laid over those in the source. */
public final class Annotations {
    private final BootstrapContext context;
    private final HibernateVersion version = HibernateVersion.current();

    public Annotations(BootstrapContext context) {
        this.context = context;
    }

    /** Returns a class and its superclasses, nearest first. */
    public static Stream<Class<?>> hierarchyOf(Class<?> type) {
        return Stream.iterate(type, it -> it != null && it != Object.class && it != Record.class, Class::getSuperclass);
    }

    /** Returns the fields and methods that a class itself declares. */
    public static Stream<AccessibleObject> membersOf(Class<?> type) {
        return Stream.concat(Stream.of(type.getDeclaredFields()), Stream.of(type.getDeclaredMethods()));
    }

    /** Returns the members that carry {@link SnowflakeId} in a class and its supertypes, interfaces included. */
    public static Stream<AccessibleObject> annotatedIn(Class<?> type) {
        return Stream.concat(
                hierarchyOf(type).flatMap(Annotations::membersOf).filter(Annotations::isAnnotated),
                annotatedInInterfacesOf(type));
    }

    private static Stream<AccessibleObject> annotatedInInterfacesOf(Class<?> type) {
        return hierarchyOf(type).flatMap(it -> Stream.of(it.getInterfaces())).flatMap(Annotations::annotatedIn);
    }

    private static boolean isAnnotated(AccessibleObject member) {
        return member.isAnnotationPresent(SnowflakeId.class);
    }

    /** Kotlin adds a dash and a hash to the getter of a value class. */
    public static boolean isFieldOrGetter(AccessibleObject member, String attribute) {
        if (member instanceof Method method) {
            return method.getParameterCount() == 0
                    && (method.getDeclaringClass().isRecord()
                            ? method.getName().equals(attribute)
                            : method.getName().split("-")[0].equalsIgnoreCase("get" + attribute));
        }
        return ((Field) member).getName().equals(attribute);
    }

    /** Nearest class first, so that a subclass's getter overrides what it inherits; within a class, the member with {@code @Id}. */
    public List<Annotation> ofAttribute(Class<?> declarer, String name) {
        Stream<Annotation> inClasses = hierarchyOf(declarer)
                .flatMap(type -> membersOf(type)
                        .filter(member -> isFieldOrGetter(member, name))
                        .map(member -> withThoseXmlLacks(member, resolved(member)))
                        .sorted(Comparator.comparing(found -> found.stream().noneMatch(Id.class::isInstance))))
                .flatMap(List::stream);
        Stream<Annotation> inInterfaces = annotatedInInterfacesOf(declarer)
                .filter(member -> isFieldOrGetter(member, name))
                .map(member -> member.getAnnotation(SnowflakeId.class));
        return Stream.concat(inClasses, inInterfaces).toList();
    }

    /** Returns those on the class, its superclasses and their packages. */
    public List<Annotation> around(Class<?> declarer) {
        return hierarchyOf(declarer)
                .flatMap(type -> Stream.concat(
                        resolved(type).stream(), Stream.of(type.getPackage().getDeclaredAnnotations())))
                .toList();
    }

    /** {@code orm.xml} has no word for these two, so they stand as written even where it replaces all annotations. */
    private static List<Annotation> withThoseXmlLacks(AccessibleObject member, List<Annotation> resolved) {
        Predicate<Annotation> notInXml = it -> it instanceof SnowflakeId || it instanceof CollectionId;
        return Stream.concat(
                        Stream.of(member.getAnnotations()).filter(notInXml),
                        resolved.stream().filter(notInXml.negate()))
                .toList();
    }

    private List<Annotation> resolved(AnnotatedElement element) {
        return version.annotationsOf(context, element);
    }
}
