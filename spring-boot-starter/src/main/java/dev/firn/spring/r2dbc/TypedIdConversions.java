package dev.firn.spring.r2dbc;

import dev.firn.TypedId;
import dev.firn.spring.queries.NumberConverter;
import dev.firn.spring.relational.TypedIdColumns;
import io.r2dbc.spi.Row;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.converter.Converter;
import org.springframework.core.convert.converter.ConverterFactory;
import org.springframework.core.convert.converter.ConverterRegistry;
import org.springframework.data.convert.PropertyValueConversions;
import org.springframework.data.mapping.model.SimpleTypeHolder;
import org.springframework.data.r2dbc.convert.R2dbcCustomConversions;

/** {@link TypedIdColumns} in the class that Spring Data R2DBC asks for. */
final class TypedIdConversions extends R2dbcCustomConversions implements TypedIdColumns.Holder {
    private final TypedIdColumns columns;

    TypedIdConversions(R2dbcCustomConversions own) {
        super(StoreConversions.NONE, List.of());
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
        registry.addConverterFactory(new FromRow());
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
        return columns.reads(source, target) || (source == Row.class && columns.converts(target));
    }

    /** For a query whose whole result is a typed ID. */
    private static final class FromRow implements ConverterFactory<Row, TypedId> {
        private final NumberConverter numbers = new NumberConverter();

        @Override
        public <T extends TypedId> Converter<Row, T> getConverter(Class<T> type) {
            return row -> row.get(0) instanceof Number number
                    ? numbers.getConverter(type).convert(number)
                    : null;
        }
    }
}
