package dev.firn.hibernate.wiring.version;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.hibernate.MappingException;
import org.hibernate.Version;
import org.hibernate.boot.MetadataSources;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.boot.spi.InFlightMetadataCollector;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.generator.Generator;
import org.hibernate.id.CompositeNestedGeneratedValueGenerator.GenerationContextLocator;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.SimpleValue;
import org.hibernate.query.sqm.spi.SqmCreationContext;

/** What differs between Hibernate 6.6 and 7. Firn is compiled against 6.6, and reaches what only 7 has by reflection. */
public interface HibernateVersion {
    /** Returns the version on the class path. It is told by a method, because a shaded jar may have no version number. */
    static HibernateVersion current() {
        return Reflection.IS_HIBERNATE_6 ? new Hibernate6() : new Hibernate7();
    }

    static MappingException unsupported(Throwable cause) {
        return new MappingException(
                "Firn does not support Hibernate " + Version.getVersionString()
                        + ". Use Hibernate 6.6 to 7.4, or a newer Firn.",
                cause);
    }

    /** Keeps Hibernate from rejecting Firn's generator name on a key, before Firn has seen the mapping. */
    void admitKeys(MetadataSources sources);

    /** The same for a {@code @CollectionId} in one of the classes. */
    void admitCollectionIds(BootstrapContext context, List<Class<?>> classes, String generator);

    /** Returns the annotations of a class or member, with {@code orm.xml} laid over those in the source. */
    List<Annotation> annotationsOf(BootstrapContext context, AnnotatedElement element);

    /** Tells whether the application has declared a generator of that name for the whole persistence unit. */
    boolean hasGlobalGenerator(InFlightMetadataCollector metadata, String name);

    /**
     * Gives a key its generator. Hibernate then takes an unset key for that of a new entity, even if the key has no
     * {@code @GeneratedValue}.
     */
    void installGenerator(SimpleValue key, Supplier<Generator> generator);

    /**
     * Has a key that is a record of one part built whole. Where that key is null, Hibernate 7.4 would first build one around 0
     * or null, which the record may reject.
     *
     * @return false if this version needs no such help, and nothing was installed
     */
    boolean installRecordGenerator(Component key, GenerationContextLocator wholeKey, Supplier<Generator> part);

    /** Returns what Hibernate's translator of HQL is constructed with. */
    SqmCreationContext queryContextOf(SessionFactoryImplementor factory);

    /** Returns the mapped classes that an {@code orm.xml} lists. Its Java types have the same methods in both versions. */
    default Stream<String> classNamesIn(Object ormXml) {
        String defaultPackage = (String) Reflection.get(ormXml, "getPackage");
        return Stream.of("getEntities", "getMappedSuperclasses", "getEmbeddables")
                .flatMap(kind -> Reflection.each(ormXml, kind))
                .map(type -> String.valueOf(Reflection.get(type, "getClazz")))
                .map(name -> defaultPackage == null || name.contains(".") ? name : defaultPackage + "." + name);
    }
}
