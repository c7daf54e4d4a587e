package dev.firn.spring.jdbc;

import dev.firn.TypedId;
import dev.firn.spring.queries.NumberConverter;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.convert.converter.ConditionalGenericConverter;
import org.springframework.core.convert.converter.ConverterRegistry;
import org.springframework.data.convert.PropertyValueConversions;
import org.springframework.data.jdbc.core.convert.JdbcCustomConversions;
import org.springframework.data.jdbc.core.mapping.AggregateReference;
import org.springframework.data.mapping.model.SimpleTypeHolder;

/** The application's conversions, and behind them one between every typed ID and {@code Long}. */
final class TypedIdConversions extends JdbcCustomConversions {
    private final JdbcCustomConversions own;
    private final SimpleTypeHolder simpleTypes;

    TypedIdConversions(JdbcCustomConversions own) {
        this.own = own;
        this.simpleTypes = new SimpleTypeHolder(Set.of(TypedId.class), own.getSimpleTypeHolder());
    }

    /** Tells whether a type is a typed ID for which the application has no converter. */
    boolean converts(Class<?> type) {
        return TypedId.class.isAssignableFrom(type) && !own.hasCustomWriteTarget(type);
    }

    @Override
    public SimpleTypeHolder getSimpleTypeHolder() {
        return simpleTypes;
    }

    @Override
    public boolean isSimpleType(Class<?> type) {
        return simpleTypes.isSimpleType(type);
    }

    @Override
    public void registerConvertersIn(ConverterRegistry registry) {
        registry.addConverter(TypedId.class, Long.class, TypedId::value);
        registry.addConverterFactory(new NumberConverter());
        registry.addConverter(new ToColumn());
        own.registerConvertersIn(registry);
    }

    @Override
    public @Nullable PropertyValueConversions getPropertyValueConversions() {
        return own.getPropertyValueConversions();
    }

    @Override
    public Optional<Class<?>> getCustomWriteTarget(Class<?> source) {
        return converts(source) ? Optional.of(Long.class) : own.getCustomWriteTarget(source);
    }

    @Override
    public Optional<Class<?>> getCustomWriteTarget(Class<?> source, Class<?> target) {
        return converts(source) && target == Long.class
                ? Optional.of(Long.class)
                : own.getCustomWriteTarget(source, target);
    }

    @Override
    public boolean hasCustomReadTarget(Class<?> source, Class<?> target) {
        return own.hasCustomReadTarget(source, target) || (Number.class.isAssignableFrom(source) && converts(target));
    }

    /**
     * Spring Data takes a property's class for its column's, and in two cases hands the driver what it has converted to that
     * class: an empty collection, and in version 3 an aggregate reference. So these conversions give what the driver needs.
     */
    private final class ToColumn implements ConditionalGenericConverter {
        @Override
        public Set<ConvertiblePair> getConvertibleTypes() {
            return Set.of(
                    new ConvertiblePair(AggregateReference.class, TypedId.class),
                    new ConvertiblePair(Collection.class, TypedId[].class));
        }

        @Override
        public boolean matches(TypeDescriptor from, TypeDescriptor to) {
            return converts(to.isArray() ? to.getType().getComponentType() : to.getType());
        }

        @Override
        public @Nullable Object convert(@Nullable Object value, TypeDescriptor from, TypeDescriptor to) {
            if (value instanceof Collection<?> numbers) {
                return numbers.toArray(new Long[0]);
            }
            Object id = value instanceof AggregateReference<?, ?> reference ? reference.getId() : value;
            return id instanceof TypedId typed ? (Object) typed.value() : id;
        }
    }
}
