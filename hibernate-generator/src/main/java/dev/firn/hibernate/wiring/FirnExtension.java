package dev.firn.hibernate.wiring;

import dev.firn.hibernate.wiring.declared.Annotations;
import dev.firn.hibernate.wiring.declared.PendingSources;
import dev.firn.hibernate.wiring.declared.Sources;
import dev.firn.hibernate.wiring.typed.TypedIdTypes;
import dev.firn.hibernate.wiring.version.HibernateVersion;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.SessionFactoryObserver;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.MetadataBuilder;
import org.hibernate.boot.MetadataSources;
import org.hibernate.boot.ResourceStreamLocator;
import org.hibernate.boot.model.TypeContributions;
import org.hibernate.boot.model.TypeContributor;
import org.hibernate.boot.registry.StandardServiceInitiator;
import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.hibernate.boot.spi.AdditionalMappingContributions;
import org.hibernate.boot.spi.AdditionalMappingContributor;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.boot.spi.InFlightMetadataCollector;
import org.hibernate.boot.spi.MetadataBuilderFactory;
import org.hibernate.boot.spi.MetadataBuilderImplementor;
import org.hibernate.boot.spi.MetadataBuildingContext;
import org.hibernate.boot.spi.MetadataSourcesContributor;
import org.hibernate.cfg.QuerySettings;
import org.hibernate.cfg.SchemaToolingSettings;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.integrator.spi.Integrator;
import org.hibernate.service.ServiceRegistry;
import org.hibernate.service.spi.ServiceContributor;
import org.hibernate.service.spi.ServiceRegistryImplementor;
import org.hibernate.service.spi.SessionFactoryServiceRegistry;
import org.hibernate.type.spi.TypeConfiguration;
import org.jspecify.annotations.Nullable;

/** Firn's hooks into Hibernate, which finds them through {@link ServiceLoader}. */
public final class FirnExtension
        implements ServiceContributor,
                MetadataSourcesContributor,
                MetadataBuilderFactory,
                TypeContributor,
                AdditionalMappingContributor,
                Integrator {
    /** Tells whether a factory is Hibernate's, needs IDs, and was given no generator, so that it has made one. */
    public static boolean hasOwnGenerator(EntityManagerFactory factory) {
        IdSource source;
        try {
            source = factory.unwrap(SessionFactoryImplementor.class)
                    .getServiceRegistry()
                    .getService(IdSource.class);
        } catch (PersistenceException anotherProvider) {
            return false;
        }
        return source != null && source.madeItsOwn();
    }

    @Override
    public void contribute(MetadataSources sources) {
        HibernateVersion.current().admitKeys(sources);
    }

    @Override
    public void contribute(StandardServiceRegistryBuilder registry) {
        try {
            Map.of(
                            QuerySettings.SEMANTIC_QUERY_PRODUCER, HqlInsertCheck.class.getName(),
                            QuerySettings.SEMANTIC_QUERY_TRANSLATOR, CriteriaInsertCheck.class.getName())
                    .forEach(registry.getSettings()::putIfAbsent);
        } catch (NoClassDefFoundError e) {
            // Hibernate 8.0.0.CR2 has moved the interfaces that they implement.
            throw HibernateVersion.unsupported(e);
        }
        registry.addService(PendingSources.class, new PendingSources());
        registry.addInitiator(new StandardServiceInitiator<IdSource>() {
            @Override
            public Class<IdSource> getServiceInitiated() {
                return IdSource.class;
            }

            @Override
            public IdSource initiateService(Map<String, Object> settings, ServiceRegistryImplementor services) {
                return new IdSource(new PersistenceSettings(settings), services);
            }
        });
    }

    /** The only hook that sees both the sources and their context. Null keeps Hibernate's builder. */
    @Override
    public @Nullable MetadataBuilderImplementor getMetadataBuilder(
            MetadataSources sources, MetadataBuilderImplementor builder) {
        BootstrapContext context = builder.getBootstrapContext();
        pending(context.getServiceRegistry()).add(sources, context);
        return null;
    }

    @Override
    public void contribute(TypeContributions contributions, ServiceRegistry services) {
        // JPA's bootstrap also calls this on the builder, before it has gathered the classes.
        if (!(contributions instanceof MetadataBuilder)) {
            TypeConfiguration types = contributions.getTypeConfiguration();
            TypedIdTypes.register(pending(services).read(types).classes(), types);
        }
    }

    @Override
    public String getContributorName() {
        return "firn";
    }

    @Override
    public void contribute(
            AdditionalMappingContributions contributions,
            InFlightMetadataCollector metadata,
            ResourceStreamLocator resources,
            MetadataBuildingContext context) {
        BootstrapContext bootstrap = context.getBootstrapContext();
        Sources sources = pending(bootstrap.getServiceRegistry()).read(bootstrap.getTypeConfiguration());
        new Installer(metadata, new Annotations(bootstrap), sources, source(bootstrap)).install();
    }

    @Override
    public void integrate(Metadata metadata, BootstrapContext context, SessionFactoryImplementor factory) {
        IdSource source = source(context);
        source.completeSettings(factory.getProperties());
        List<SnowflakeGenerator> generators = source.generatorsIn(metadata);
        ColumnFiller.register(generators, factory);
        RequiredColumns required = RequiredColumns.of(generators);
        if (factory.getSessionFactoryOptions().getCustomHqlTranslator() instanceof HqlInsertCheck check) {
            check.attach(factory, required);
        }
        if (factory.getSessionFactoryOptions().getCustomSqmTranslatorFactory() instanceof CriteriaInsertCheck check) {
            check.attach(factory, required);
        }
        Runnable columnCheck = () -> StartCheck.run(source, generators, metadata, factory);
        // Hibernate's own validation would stop at the first narrow column. Any other action of the tool may yet widen
        // them.
        boolean validates = Stream.of(
                        SchemaToolingSettings.HBM2DDL_AUTO, SchemaToolingSettings.JAKARTA_HBM2DDL_DATABASE_ACTION)
                .anyMatch(name -> String.valueOf(factory.getProperties().get(name))
                        .strip()
                        .equalsIgnoreCase("validate"));
        // Hibernate tells this observer after its schema tool has run, and closes a factory that fails to start.
        factory.addObserver(new SessionFactoryObserver() {
            private boolean opened = source.precedesSchemaTool(!generators.isEmpty()) && source.open();

            @Override
            public void sessionFactoryCreated(SessionFactory created) {
                generators.forEach(SnowflakeGenerator::checkAdopted);
                opened = opened || (!generators.isEmpty() && source.open());
                source.generator()
                        .ifPresent(ids -> factory.getProperties().put(PersistenceSettings.PUBLISHED_GENERATOR, ids));
                if (!validates) {
                    columnCheck.run();
                }
            }

            @Override
            public void sessionFactoryClosed(SessionFactory closed) {
                if (opened) {
                    opened = false;
                    source.close();
                }
            }
        });
        if (validates) {
            columnCheck.run();
        }
    }

    @Override
    public void disintegrate(SessionFactoryImplementor factory, SessionFactoryServiceRegistry services) {}

    private static PendingSources pending(ServiceRegistry services) {
        return services.requireService(PendingSources.class);
    }

    private static IdSource source(BootstrapContext context) {
        return context.getServiceRegistry().requireService(IdSource.class);
    }
}
