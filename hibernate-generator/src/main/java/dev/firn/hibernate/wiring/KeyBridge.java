package dev.firn.hibernate.wiring;

import java.lang.reflect.Method;
import java.util.Optional;
import java.util.stream.Stream;
import org.hibernate.MappingException;
import org.hibernate.mapping.GeneratorCreator;
import org.hibernate.mapping.SimpleValue;

/** The two internal calls on a key's mapping that differ between Hibernate 6.6 and 7. */
final class KeyBridge {
    private KeyBridge() {}

    /** Also undoes Hibernate's view that a key with no {@code @GeneratedValue} says nothing of whether an entity is new. */
    static void install(SimpleValue key, SnowflakeGenerator generator) {
        Optional<Method> onlyIn7 = nullValueSetterOf7();
        try {
            if (onlyIn7.isPresent()) {
                GeneratorCreator creator = context -> generator.adopt();
                SimpleValue.class
                        .getMethod("setCustomIdGeneratorCreator", GeneratorCreator.class)
                        .invoke(key, creator);
                onlyIn7.get().invoke(key, new Object[] {null});
            } else {
                Hibernate6.install(key, generator);
            }
        } catch (ReflectiveOperationException | LinkageError e) {
            throw new MappingException(
                    "Firn does not support Hibernate " + org.hibernate.Version.getVersionString()
                            + ". Use Hibernate 6.6 to 7.4, or a newer Firn.",
                    e);
        }
    }

    static boolean isHibernate6() {
        return nullValueSetterOf7().isEmpty();
    }

    private static Optional<Method> nullValueSetterOf7() {
        return Stream.of(SimpleValue.class.getMethods())
                .filter(method -> method.getName().equals("setNullValueSemantic"))
                .findAny();
    }

    /** A class apart, because it links against a type that Hibernate 7 lacks. */
    private static final class Hibernate6 {
        static void install(SimpleValue key, SnowflakeGenerator generator) {
            key.setCustomIdGeneratorCreator(context -> generator.adopt());
            key.setNullValue(null);
        }
    }
}
