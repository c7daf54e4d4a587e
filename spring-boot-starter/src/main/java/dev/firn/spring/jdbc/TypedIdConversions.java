package dev.firn.spring.jdbc;

import dev.firn.TypedId;
import dev.firn.spring.relational.TypedIdColumns;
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

/** {@link TypedIdColumns} in the class that Spring Data JDBC asks for. */
final class TypedIdConversions extends JdbcCustomConversions implements TypedIdColumns.Holder {
    private final TypedIdColumns columns;

    TypedIdConversions(JdbcCustomConversions own) {
        columns = new TypedIdColumns(own);
    }

    @Override
    public TypedIdColumns columns() {
        return columns;
    }

    @Override
    public SimpleTypeHolder getSimpleTypeHolder() {
        return columns.simpleTypes();
    }

    @Override
    public boolean isSimpleType(Class<?> type) {
        return columns.simpleTypes().isSimpleType(type);
    }

    @Override
    public void registerConvertersIn(ConverterRegistry registry) {
        registry.addConverter(new ToColumn());
        columns.registerIn(registry);
    }

    @Override
    public @Nullable PropertyValueConversions getPropertyValueConversions() {
        return columns.own().getPropertyValueConversions();
    }

    @Override
    public Optional<Class<?>> getCustomWriteTarget(Class<?> source) {
        return columns.writeTargetOf(source);
    }

    @Override
    public Optional<Class<?>> getCustomWriteTarget(Class<?> source, Class<?> target) {
        return columns.writeTargetOf(source, target);
    }

    @Override
    public boolean hasCustomReadTarget(Class<?> source, Class<?> target) {
        return columns.reads(source, target);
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
            return columns.converts(to.isArray() ? to.getType().getComponentType() : to.getType());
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
