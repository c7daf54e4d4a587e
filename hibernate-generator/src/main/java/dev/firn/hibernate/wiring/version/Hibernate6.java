package dev.firn.hibernate.wiring.version;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.List;
import java.util.function.Supplier;
import org.hibernate.annotations.common.reflection.MetadataProviderInjector;
import org.hibernate.boot.MetadataSources;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.boot.spi.InFlightMetadataCollector;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.generator.Generator;
import org.hibernate.id.CompositeNestedGeneratedValueGenerator.GenerationContextLocator;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.SimpleValue;
import org.hibernate.query.sqm.spi.SqmCreationContext;

/** Hibernate 6.6. */
final class Hibernate6 implements HibernateVersion {
    @Override
    public void admitKeys(MetadataSources sources) {
        sources.addPackage("dev.firn.hibernate.wiring.version.placeholder");
    }

    @Override
    public void admitCollectionIds(BootstrapContext context, List<Class<?>> classes, String generator) {
        // The declaration that admits keys serves here too.
    }

    @Override
    public List<Annotation> annotationsOf(BootstrapContext context, AnnotatedElement element) {
        return List.of(((MetadataProviderInjector) context.getReflectionManager())
                .getMetadataProvider()
                .getAnnotationReader(element)
                .getAnnotations());
    }

    @Override
    public boolean hasGlobalGenerator(InFlightMetadataCollector metadata, String name) {
        var global = metadata.getIdentifierGenerator(name);
        return global != null && !global.getParameters().containsKey("firn-placeholder");
    }

    @Override
    public void installGenerator(SimpleValue key, Supplier<Generator> generator) {
        key.setCustomIdGeneratorCreator(context -> generator.get());
        key.setNullValue(null);
    }

    @Override
    public boolean installRecordGenerator(Component key, GenerationContextLocator wholeKey, Supplier<Generator> part) {
        return false;
    }

    @Override
    public SqmCreationContext queryContextOf(SessionFactoryImplementor factory) {
        return factory;
    }
}
