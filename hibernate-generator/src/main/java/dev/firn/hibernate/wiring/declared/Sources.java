package dev.firn.hibernate.wiring.declared;

import dev.firn.hibernate.wiring.version.HibernateVersion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hibernate.boot.jaxb.hbm.spi.EntityInfo;
import org.hibernate.boot.jaxb.hbm.spi.JaxbHbmGeneratorSpecificationType;
import org.hibernate.boot.jaxb.hbm.spi.JaxbHbmHibernateMapping;
import org.hibernate.boot.jaxb.hbm.spi.JaxbHbmRootEntityType;
import org.hibernate.boot.jaxb.spi.Binding;
import org.hibernate.boot.model.process.spi.ManagedResources;
import org.hibernate.boot.registry.classloading.spi.ClassLoaderService;
import org.hibernate.boot.registry.classloading.spi.ClassLoadingException;
import org.hibernate.boot.spi.BootstrapContext;
import org.jspecify.annotations.Nullable;

/**
 * What a persistence unit lists, before Hibernate binds it.
 *
 * @param hbmGenerators by entity name, the generator that an {@code hbm.xml} names for its key
 */
public record Sources(List<Class<?>> classes, Map<String, String> hbmGenerators) {
    /** The name by which a mapping asks for Firn's generator. */
    public static final String FIRN = "snowflake";

    static final Sources NONE = new Sources(List.of(), Map.of());

    static Sources of(ManagedResources resources, BootstrapContext context) {
        List<String> names = new ArrayList<>(resources.getAnnotatedClassNames());
        Map<String, String> hbmGenerators = new HashMap<>();
        for (Binding<?> xml : resources.getXmlMappingBindings()) {
            if (xml.getRoot() instanceof JaxbHbmHibernateMapping hbm) {
                readHbm(hbm, names, hbmGenerators);
            } else {
                HibernateVersion.current().classNamesIn(xml.getRoot()).forEach(names::add);
            }
        }
        List<Class<?>> classes = new ArrayList<>(resources.getAnnotatedClassReferences());
        ClassLoaderService loader = context.getServiceRegistry().requireService(ClassLoaderService.class);
        for (String name : names) {
            try {
                classes.add(loader.classForName(name));
            } catch (ClassLoadingException ignored) {
                // It is a package, an entity with no class, or a mistake that Hibernate is about to report.
            }
        }
        HibernateVersion.current().admitCollectionIds(context, classes, FIRN);
        return new Sources(classes, hbmGenerators);
    }

    private static void readHbm(JaxbHbmHibernateMapping hbm, List<String> names, Map<String, String> generators) {
        List.of(hbm.getClazz(), hbm.getSubclass(), hbm.getJoinedSubclass(), hbm.getUnionSubclass())
                .forEach(entities ->
                        entities.forEach(entity -> names.add(qualified(hbm.getPackage(), entity.getName()))));
        for (JaxbHbmRootEntityType entity : hbm.getClazz()) {
            JaxbHbmGeneratorSpecificationType generator =
                    entity.getId() == null ? null : entity.getId().getGenerator();
            if (generator != null) {
                generators.put(entityName(hbm, entity), generator.getClazz());
            }
        }
    }

    private static String entityName(JaxbHbmHibernateMapping hbm, EntityInfo entity) {
        return entity.getEntityName() != null ? entity.getEntityName() : qualified(hbm.getPackage(), entity.getName());
    }

    private static String qualified(@Nullable String defaultPackage, @Nullable String name) {
        return defaultPackage == null || name == null || name.contains(".")
                ? String.valueOf(name)
                : defaultPackage + "." + name;
    }
}
