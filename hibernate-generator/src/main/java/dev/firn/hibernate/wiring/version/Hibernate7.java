package dev.firn.hibernate.wiring.version;

import static dev.firn.hibernate.wiring.version.Reflection.get;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.hibernate.boot.MetadataSources;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.boot.spi.InFlightMetadataCollector;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.generator.Generator;
import org.hibernate.id.CompositeNestedGeneratedValueGenerator;
import org.hibernate.id.CompositeNestedGeneratedValueGenerator.GenerationContextLocator;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.GeneratorCreator;
import org.hibernate.mapping.SimpleValue;
import org.hibernate.query.sqm.spi.SqmCreationContext;

/** Hibernate 7.0 to 7.4. */
final class Hibernate7 implements HibernateVersion {
    @Override
    public void admitKeys(MetadataSources sources) {
        // This version accepts a name that it does not know.
    }

    @Override
    public void admitCollectionIds(BootstrapContext context, List<Class<?>> classes, String generator) {
        new Hibernate7Model(context).admitCollectionIds(classes, generator);
    }

    @Override
    public List<Annotation> annotationsOf(BootstrapContext context, AnnotatedElement element) {
        return new Hibernate7Model(context).annotationsOf(element);
    }

    @Override
    public boolean hasGlobalGenerator(InFlightMetadataCollector metadata, String name) {
        return metadata.getIdentifierGenerator(name) != null
                || Stream.of("Sequence", "Table", "Generic")
                        .map(kind ->
                                get(get(metadata, "getGlobalRegistrations"), "get" + kind + "GeneratorRegistrations"))
                        .anyMatch(generators -> ((Map<?, ?>) generators).containsKey(name));
    }

    @Override
    public void installGenerator(SimpleValue key, Supplier<Generator> generator) {
        GeneratorCreator creator = context -> generator.get();
        try {
            SimpleValue.class
                    .getMethod("setCustomIdGeneratorCreator", GeneratorCreator.class)
                    .invoke(key, creator);
            if (!(key instanceof Component)) {
                Stream.of(SimpleValue.class.getMethods())
                        .filter(method -> method.getName().equals("setNullValueSemantic"))
                        .findAny()
                        .orElseThrow(NoSuchMethodException::new)
                        .invoke(key, new Object[] {null});
            }
        } catch (ReflectiveOperationException e) {
            throw HibernateVersion.unsupported(e);
        }
    }

    @Override
    public boolean installRecordGenerator(Component key, GenerationContextLocator wholeKey, Supplier<Generator> part) {
        Optional<Constructor<?>> since74 = Stream.of(CompositeNestedGeneratedValueGenerator.class.getConstructors())
                .filter(constructor -> constructor.getParameterCount() == 6)
                .findAny();
        since74.ifPresent(constructor -> installGenerator(key, () -> {
            try {
                return (Generator)
                        constructor.newInstance(wholeKey, key.getType(), List.of(part.get()), null, null, null);
            } catch (ReflectiveOperationException | IllegalArgumentException e) {
                throw HibernateVersion.unsupported(e);
            }
        }));
        return since74.isPresent();
    }

    @Override
    public SqmCreationContext queryContextOf(SessionFactoryImplementor factory) {
        return (SqmCreationContext) factory.getCriteriaBuilder();
    }
}
