package dev.firn.spring.rest;

import static java.util.Objects.requireNonNull;

import dev.firn.spring.text.IdConverter;
import dev.firn.spring.text.IdFormat;
import dev.firn.spring.text.IdFormats;
import dev.firn.spring.text.OtherPrefixException;
import dev.firn.spring.text.ReachableClasses;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.support.ConfigurableConversionService;
import org.springframework.data.repository.support.DefaultRepositoryInvokerFactory;
import org.springframework.data.repository.support.Repositories;
import org.springframework.data.repository.support.RepositoryInvokerFactory;
import org.springframework.data.rest.core.config.RepositoryRestConfiguration;
import org.springframework.data.rest.core.mapping.ResourceMappings;
import org.springframework.data.rest.core.support.EntityLookup;
import org.springframework.data.rest.webmvc.config.RepositoryRestConfigurer;
import org.springframework.data.rest.webmvc.spi.BackendIdConverter;
import org.springframework.http.HttpStatus;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.server.ResponseStatusException;

/**
 * Typed and public keys in the URIs of Spring Data REST. Its own hook, the {@link BackendIdConverter}, misses the URIs in a
 * request's body and keys that are not {@code Serializable}, so each entity also gets an {@link EntityLookup}.
 */
final class RestKeys
        implements BackendIdConverter, RepositoryRestConfigurer, BeanPostProcessor, SmartInitializingSingleton {
    private final ConfigurableListableBeanFactory beans;
    private final SingletonSupplier<IdFormats> formats;
    private final SingletonSupplier<List<EntityLookup<?>>> lookups;

    RestKeys(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
        formats = SingletonSupplier.of(() -> beans.getBean(IdFormats.class));
        lookups = SingletonSupplier.of(() -> {
            List<EntityLookup<?>> all = new ArrayList<>(beans.getBean(RepositoryRestConfiguration.class)
                    .getEntityLookups(beans.getBean(Repositories.class)));
            beans.getBeanProvider(EntityLookup.class).forEach(all::add);
            all.removeIf(Lookup.class::isInstance);
            return all;
        });
    }

    /** Without a key, an exported entity with a public ID stops the start. */
    @Override
    public void afterSingletonsInstantiated() {
        beans.getBeanProvider(ResourceMappings.class)
                .ifUnique(resources -> resources.forEach(resource -> {
                    if (resource.isExported() && !formats.obtain().hasKey()) {
                        anyWithPublicIdFrom(resource.getDomainType()).ifPresent(type -> {
                            throw IdFormats.noKey("in " + type.getName());
                        });
                    }
                }));
    }

    /** Returns a class with a public ID that the entity leads to, if there is one. */
    Optional<Class<?>> anyWithPublicIdFrom(Class<?> entity) {
        return new ReachableClasses(formats.obtain())
                .add(ResolvableType.forClass(entity))
                .anyWithPublicId();
    }

    /** Tells whether the last part of an item's URI settles its key: it is the key, or an application's lookup finds the item. */
    boolean settlesKey(String text, Class<?> entity) {
        return lookups.obtain().stream()
                .filter(lookup -> lookup.supports(entity))
                .allMatch(lookup -> lookup.lookupEntity(text).isPresent());
    }

    /** For the parameters of search methods. */
    @Override
    public void configureConversionService(ConfigurableConversionService service) {
        service.addConverter(new IdConverter(formats.obtain()));
    }

    /** An entity with a lookup of its own has something else than its key in URIs. */
    @Override
    public boolean supports(Class<?> entity) {
        return formats.obtain().ofKey(entity) != null
                && lookups.obtain().stream().noneMatch(lookup -> lookup.supports(entity));
    }

    @Override
    public Serializable fromRequestId(String text, Class<?> entity) {
        return read(text, entity) instanceof Serializable key ? key : text;
    }

    @Override
    public String toRequestId(Serializable key, Class<?> entity) {
        return key instanceof String text ? text : formatOf(entity).write(key);
    }

    Object read(String text, Class<?> entity) {
        try {
            return formatOf(entity).read(text);
        } catch (IllegalArgumentException e) {
            // Spring Data REST would answer any other such cause with 500.
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, e.getMessage(), e instanceof OtherPrefixException ? e : null);
        }
    }

    /** Spring Data REST asks for the repositories before it collects the lookups. */
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof Repositories repositories) {
            for (Class<?> entity : repositories) {
                if (formats.obtain().ofKey(entity) != null) {
                    beans.registerSingleton(name + ".firnLookup." + entity.getName(), new Lookup(repositories, entity));
                }
            }
        }
        return bean;
    }

    private IdFormat formatOf(Class<?> entity) {
        return requireNonNull(formats.obtain().ofKey(entity));
    }

    private final class Lookup implements EntityLookup<Object> {
        private final Repositories repositories;
        private final RepositoryInvokerFactory invokers;
        private final Class<?> entity;

        Lookup(Repositories repositories, Class<?> entity) {
            this.repositories = repositories;
            this.invokers = new DefaultRepositoryInvokerFactory(repositories);
            this.entity = entity;
        }

        /** Also a subclass that has no repository of its own. */
        @Override
        public boolean supports(Class<?> type) {
            return entity.isAssignableFrom(type)
                    && repositories.getRequiredRepositoryInformation(type).getDomainType() == entity
                    && RestKeys.this.supports(type);
        }

        @Override
        public Object getResourceIdentifier(Object instance) {
            return formatOf(entity)
                    .write(requireNonNull(
                            repositories.getEntityInformationFor(entity).getId(instance)));
        }

        @Override
        public Optional<Object> lookupEntity(Object key) {
            return invokers.getInvokerFor(entity).invokeFindById(key instanceof String text ? read(text, entity) : key);
        }

        @Override
        public Optional<String> getLookupProperty() {
            return Optional.empty();
        }
    }
}
