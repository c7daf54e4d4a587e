package dev.firn.spring.relational;

import dev.firn.IdGenerationException;
import dev.firn.internal.AttributeValues;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanInstantiationException;
import org.springframework.beans.BeanUtils;
import org.springframework.data.relational.core.mapping.RelationalPersistentProperty;

/** A property that carries {@link dev.firn.hibernate.SnowflakeId} and can be filled. */
record GeneratedProperty(RelationalPersistentProperty property, LongFunction<?> conversion, List<Object> heldByNew) {
    static GeneratedProperty of(RelationalPersistentProperty property) {
        if (!AttributeValues.canHoldId(property.getType()) || property.isEntity()) {
            throw refused(
                    property,
                    "is of type " + property.getType().getSimpleName() + ", which cannot hold a Snowflake ID.",
                    "Make it a Long, long, String or TypedId.");
        }
        if (property.hasSequence()) {
            throw refused(property, "asks for a Snowflake ID and for a @Sequence.", "Keep one of them.");
        }
        if (!property.isWritable() || property.isVersionProperty()) {
            throw refused(
                    property,
                    "is read-only or the @Version, so its ID would not be stored.",
                    "Give the ID a writable property of its own.");
        }
        return new GeneratedProperty(property, AttributeValues.conversionTo(property.getType()), heldByNew(property));
    }

    boolean isUnset(@Nullable Object value) {
        return AttributeValues.isUnset(value, this::heldByNew)
                || AttributeValues.mayBeKotlinDefault(value, property.getOwner().getType());
    }

    static IdGenerationException refused(RelationalPersistentProperty property, String problem, String cure) {
        return new IdGenerationException(
                property.getOwner().getName() + "." + property.getName() + " " + problem, cure, null);
    }

    private static List<Object> heldByNew(RelationalPersistentProperty property) {
        try {
            Object fresh =
                    BeanUtils.instantiateClass(property.getOwner().getType().getDeclaredConstructor());
            return Stream.ofNullable(
                            property.getOwner().getPropertyAccessor(fresh).getProperty(property))
                    .toList();
        } catch (NoSuchMethodException | BeanInstantiationException noSuchInstance) {
            return List.of();
        }
    }
}
