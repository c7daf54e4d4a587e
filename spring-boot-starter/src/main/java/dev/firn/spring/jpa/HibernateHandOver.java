package dev.firn.spring.jpa;

import static java.util.Objects.requireNonNull;

import dev.firn.IdGenerationException;
import dev.firn.IdGenerator;
import dev.firn.IdLayout;
import dev.firn.hibernate.wiring.FirnExtension;
import dev.firn.hibernate.wiring.PersistenceSettings;
import dev.firn.internal.settings.Setting;
import dev.firn.internal.settings.Settings;
import dev.firn.spring.settings.FirnProperties;
import dev.firn.spring.settings.TrainingRun;
import jakarta.persistence.EntityManagerFactory;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.InstantiationAwareBeanPostProcessor;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;
import org.springframework.util.function.SingletonSupplier;

/**
 * Puts the generator among the settings of every Hibernate factory of a context, and makes the factory depend on it.
 * Boot's own customizer would miss factories that the application defines, and has moved between Boot 3 and 4.
 *
 * <p>A factory bean is reached before it is initialised. A unit that is built by hand asks through {@link HandBuiltUnits}.
 * One that has escaped both, and made a generator of its own, stops the start.
 */
public final class HibernateHandOver
        implements InstantiationAwareBeanPostProcessor, SmartInitializingSingleton, DisposableBean {
    static final String PASS_IT =
            "Put the IdGenerator bean among that unit's properties as " + PersistenceSettings.ID_GENERATOR;

    /** The class has moved between Spring 6 and 7. */
    private static final Set<String> SESSION_FACTORY_BEANS = Set.of(
            "org.springframework.orm.hibernate5.LocalSessionFactoryBean",
            "org.springframework.orm.jpa.hibernate.LocalSessionFactoryBean");

    private final ConfigurableListableBeanFactory beans;
    /** The beans whose creation has begun, by thread. Spring does not report one that fails, so some may be over. */
    private final Map<String, Thread> begun = new ConcurrentHashMap<>();

    private final Set<String> served = ConcurrentHashMap.newKeySet();

    public HibernateHandOver(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
        HandBuiltUnits.add(this);
    }

    @Override
    public void destroy() {
        HandBuiltUnits.remove(this);
    }

    @Override
    public @Nullable Object postProcessBeforeInstantiation(Class<?> type, String name) {
        begun.put(name, Thread.currentThread());
        return null;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        begun.remove(name);
        return bean;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof AbstractEntityManagerFactoryBean factory) {
            factory.getJpaPropertyMap().putAll(additionsFor(factory.getJpaPropertyMap(), List.of(name)));
            served.add(name);
        } else if (bean instanceof FactoryBean<?> && isLocalSessionFactoryBean(bean.getClass())) {
            BeanWrapper factory = PropertyAccessorFactory.forBeanPropertyAccess(bean);
            // A copy, because the application may give the same object to other factories.
            Properties settings = new Properties();
            settings.putAll((Properties) requireNonNull(factory.getPropertyValue("hibernateProperties")));
            settings.putAll(additionsFor(settings, List.of(name)));
            factory.setPropertyValue("hibernateProperties", settings);
            served.add(name);
        }
        return bean;
    }

    private static boolean isLocalSessionFactoryBean(@Nullable Class<?> type) {
        return type != null
                && (SESSION_FACTORY_BEANS.contains(type.getName()) || isLocalSessionFactoryBean(type.getSuperclass()));
    }

    /** Those that were served are left alone, because they may still be starting in the background. */
    @Override
    public void afterSingletonsInstantiated() {
        for (String name : beans.getBeanNamesForType(EntityManagerFactory.class, false, false)) {
            if (!served.contains(name)
                    && beans.containsSingleton(name)
                    && isOn()
                    && FirnExtension.hasOwnGenerator(beans.getBean(name, EntityManagerFactory.class))) {
                throw new IdGenerationException(
                        "The persistence unit of the bean '" + name
                                + "' was built out of Firn's reach, and has made a second generator that ignores the application's firn.* properties.",
                        PASS_IT + ", or let Spring build the unit from a LocalContainerEntityManagerFactoryBean.",
                        null);
            }
        }
    }

    /** Returns the beans that this thread is creating. */
    List<String> beansUnderWay() {
        return begun.keySet().stream()
                .filter(name -> Thread.currentThread().equals(begun.get(name)) && beans.isCurrentlyInCreation(name))
                .toList();
    }

    boolean hasDataSourceAmong(Collection<?> values) {
        return Stream.of(beans.getBeanNamesForType(DataSource.class, false, false))
                .filter(beans::containsSingleton)
                .map(beans::getBean)
                .anyMatch(source -> values.stream().anyMatch(source::equals));
    }

    /** One that is inherited from a parent context does not count. */
    boolean definesGenerator() {
        return beans.getBeanNamesForType(IdGenerator.class, true, false).length > 0;
    }

    boolean isOn() {
        return values().isOn(Setting.ENABLED);
    }

    private Settings values() {
        return beans.getBean(FirnProperties.class).values();
    }

    /**
     * Returns what a unit needs beside its own settings.
     *
     * @param dependants the beans that must be destroyed before the generator
     */
    Map<String, Object> additionsFor(Map<?, ?> settings, List<String> dependants) {
        for (Object key : settings.keySet()) {
            // Hibernate mixes the system properties in, and those are Spring's too.
            if (key instanceof String name
                    && name.startsWith("firn.")
                    && !name.equals(PersistenceSettings.ID_GENERATOR)
                    && System.getProperty(name) == null) {
                throw new IdGenerationException(
                        key + " is set among the JPA properties, where the starter does not read it.",
                        "Set it as a Spring property instead.",
                        null);
            }
        }
        Settings values = values();
        Map<String, Object> additions = new HashMap<>();
        for (Setting flag :
                List.of(Setting.ENABLED, Setting.REPLACE_AUTO, Setting.KEEP_PRESET_IDS, Setting.SQL_MINTING)) {
            additions.put(flag.key(), Boolean.toString(values.isOn(flag)));
        }
        additions.put(PersistenceSettings.FROM_SPRING, "true");
        additions.put(Setting.SCHEMA.key(), values.get(Setting.SCHEMA, String.class));
        if (TrainingRun.isUnderWay()) {
            additions.put(PersistenceSettings.OFFLINE, "true");
        }
        if (isOn() && !settings.containsKey(PersistenceSettings.ID_GENERATOR)) {
            additions.put(PersistenceSettings.ID_GENERATOR, generatorFor(dependants));
        }
        return additions;
    }

    /** The generator cannot exist before a unit that its own DataSource needs, such as a catalog of databases. */
    private IdGenerator generatorFor(List<String> dependants) {
        boolean circular = beansUnderWay().stream()
                .filter(beans::containsBeanDefinition)
                .map(name -> beans.getType(name, false))
                .anyMatch(type -> type != null
                        && (DataSource.class.isAssignableFrom(type) || IdGenerator.class.isAssignableFrom(type)));
        if (circular) {
            return new Deferred(SingletonSupplier.of(() -> beans.getBean(IdGenerator.class)));
        }
        IdGenerator generator = beans.getBean(IdGenerator.class);
        for (String name : beans.getBeanNamesForType(IdGenerator.class)) {
            dependants.forEach(dependant -> beans.registerDependentBean(name, dependant));
        }
        return generator;
    }

    private record Deferred(Supplier<IdGenerator> generator) implements IdGenerator {
        @Override
        public long next() {
            return generator.get().next();
        }

        @Override
        public long[] nextBatch(int count) {
            return generator.get().nextBatch(count);
        }

        @Override
        public IdLayout layout() {
            return generator.get().layout();
        }
    }
}
