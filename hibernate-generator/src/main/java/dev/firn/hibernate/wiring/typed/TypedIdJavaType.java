package dev.firn.hibernate.wiring.typed;

import dev.firn.TypedId;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.function.LongFunction;
import org.hibernate.SharedSessionContract;
import org.hibernate.type.descriptor.WrapperOptions;
import org.hibernate.type.descriptor.java.AbstractClassJavaType;
import org.hibernate.type.descriptor.java.LongJavaType;
import org.hibernate.type.descriptor.java.MutabilityPlan;
import org.hibernate.type.descriptor.jdbc.JdbcType;
import org.hibernate.type.descriptor.jdbc.JdbcTypeIndicators;
import org.jspecify.annotations.Nullable;

/** Hibernate's view of one typed ID. It goes by the value, so the class need not be comparable or serializable. */
final class TypedIdJavaType<T extends TypedId> extends AbstractClassJavaType<T> {
    private final LongFunction<T> factory;
    private final JdbcType jdbcType;

    TypedIdJavaType(Class<T> type, LongFunction<T> factory, JdbcType jdbcType) {
        super(type, new CachedAsLong<>(factory), Comparator.<T>comparingLong(TypedId::value));
        this.factory = factory;
        this.jdbcType = jdbcType;
    }

    @Override
    public JdbcType getRecommendedJdbcType(JdbcTypeIndicators indicators) {
        return jdbcType;
    }

    @Override
    public boolean areEqual(@Nullable T one, @Nullable T another) {
        return one == null ? another == null : (another != null && one.value() == another.value());
    }

    @Override
    public int extractHashCode(T id) {
        return Long.hashCode(id.value());
    }

    @Override
    public String toString(T id) {
        return Long.toString(id.value());
    }

    @Override
    public T fromString(CharSequence text) {
        return factory.apply(Long.parseLong(text.toString()));
    }

    @Override
    public <X> @Nullable X unwrap(@Nullable T id, Class<X> type, WrapperOptions options) {
        if (id == null) {
            return null;
        }
        return type != Object.class && type.isInstance(id)
                ? type.cast(id)
                : LongJavaType.INSTANCE.unwrap(id.value(), type, options);
    }

    @Override
    public <X> @Nullable T wrap(@Nullable X value, WrapperOptions options) {
        if (value instanceof Long number) {
            return factory.apply(number);
        }
        if (value == null || getJavaType().isInstance(value)) {
            return getJavaType().cast(value);
        }
        if (value instanceof Number || value instanceof CharSequence) {
            return factory.apply(new BigDecimal(value.toString()).longValueExact());
        }
        throw unknownWrap(value.getClass());
    }

    /** Overrides a method of Hibernate 7.2, which refuses a parameter that this does not turn into the attribute's type. */
    public @Nullable Object coerce(@Nullable Object value) {
        return value instanceof Long number ? factory.apply(number) : value;
    }

    @Override
    @SuppressWarnings("unchecked") // As in the method that it overrides, Hibernate checks the result.
    public <X> @Nullable T coerce(@Nullable X value, CoercionContext context) {
        return (T) coerce(value);
    }

    private record CachedAsLong<T extends TypedId>(LongFunction<T> factory) implements MutabilityPlan<T> {
        @Override
        public boolean isMutable() {
            return false;
        }

        @Override
        public @Nullable T deepCopy(@Nullable T id) {
            return id;
        }

        @Override
        public @Nullable Serializable disassemble(@Nullable T id, SharedSessionContract session) {
            return id == null ? null : (Serializable) id.value();
        }

        @Override
        public @Nullable T assemble(@Nullable Serializable cached, SharedSessionContract session) {
            return cached == null ? null : factory.apply((Long) cached);
        }
    }
}
