package dev.firn.spring.relational;

import dev.firn.IdGenerator;
import dev.firn.TypedId;
import dev.firn.spring.queries.NumberConverter;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.convert.converter.ConverterRegistry;
import org.springframework.data.convert.CustomConversions;
import org.springframework.data.mapping.model.SimpleTypeHolder;

/**
 * The application's conversions, and behind them one between every typed ID and {@code Long}. Each store asks for its own subclass of
 * {@link CustomConversions}, which passes its questions on to this.
 */
public final class TypedIdColumns {
    /** Such a subclass. */
    public interface Holder {
        TypedIdColumns columns();
    }

    private final CustomConversions own;
    private final SimpleTypeHolder simpleTypes;

    public TypedIdColumns(CustomConversions own) {
        this.own = own;
        this.simpleTypes = new SimpleTypeHolder(Set.of(TypedId.class), own.getSimpleTypeHolder());
    }

    /** Returns what puts a holder in the place of a store's conversions. A second bean would displace the application's. */
    public static <C extends CustomConversions> BeanPostProcessor replacing(
            Class<C> type, Function<C, C> holder, ConfigurableListableBeanFactory beans) {
        return new BeanPostProcessor() {
            @Override
            public Object postProcessAfterInitialization(Object bean, String name) {
                if (!type.isInstance(bean)) {
                    return bean;
                }
                // Every repository depends on this bean, so the generator outlasts whatever saves while it is
                // destroyed.
                Stream.of(beans.getBeanNamesForType(IdGenerator.class, false, false))
                        .forEach(generator -> beans.registerDependentBean(generator, name));
                // Others may ask for a subclass by its type.
                return bean.getClass() == type ? holder.apply(type.cast(bean)) : bean;
            }
        };
    }

    public CustomConversions own() {
        return own;
    }

    /** Tells whether a type is a typed ID for which the application has no converter. */
    public boolean converts(Class<?> type) {
        return TypedId.class.isAssignableFrom(type) && !own.hasCustomWriteTarget(type);
    }

    public SimpleTypeHolder simpleTypes() {
        return simpleTypes;
    }

    public void registerIn(ConverterRegistry registry) {
        registry.addConverter(TypedId.class, Long.class, TypedId::value);
        registry.addConverterFactory(new NumberConverter());
        own.registerConvertersIn(registry);
    }

    public Optional<Class<?>> writeTargetOf(Class<?> source) {
        return converts(source) ? Optional.of(Long.class) : own.getCustomWriteTarget(source);
    }

    public Optional<Class<?>> writeTargetOf(Class<?> source, Class<?> target) {
        return converts(source) && target == Long.class
                ? Optional.of(Long.class)
                : own.getCustomWriteTarget(source, target);
    }

    public boolean reads(Class<?> source, Class<?> target) {
        return own.hasCustomReadTarget(source, target) || (Number.class.isAssignableFrom(source) && converts(target));
    }
}
