package dev.firn.hibernate.wiring;

import dev.firn.internal.AttributeValues;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.hibernate.InstantiationException;
import org.hibernate.PropertyNotFoundException;
import org.jspecify.annotations.Nullable;

/** Knows which values of an attribute mean "no ID yet": above all, whatever a newly constructed entity holds. */
final class Placeholders {
    private final Attribute attribute;
    private final Map<Class<?>, List<Object>> byEntityClass = new ConcurrentHashMap<>();

    Placeholders(Attribute attribute) {
        this.attribute = attribute;
    }

    boolean isUnset(@Nullable Object value, @Nullable Object entity) {
        return isKnownToBeUnset(value, entity) || AttributeValues.mayBeKotlinDefault(value, attribute.declarer());
    }

    /** Tells whether a value counts as unset only because it is a common default, and so could also have been set on purpose. */
    boolean isAmbiguous(Object value, @Nullable Object entity) {
        return AttributeValues.mayBeKotlinDefault(value, attribute.declarer()) && !isKnownToBeUnset(value, entity);
    }

    private boolean isKnownToBeUnset(@Nullable Object value, @Nullable Object entity) {
        return AttributeValues.isUnset(
                value, () -> entity == null ? List.of() : byEntityClass.computeIfAbsent(entity.getClass(), this::of));
    }

    /** A new entity may leave its embeddable null, so a new embeddable is asked too. */
    private List<Object> of(Class<?> entity) {
        return Stream.of(
                        heldByNew(entity, new Slot(attribute.steps())),
                        heldByNew(attribute.declarer(), new Slot(List.of(attribute.property()))))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<Object> heldByNew(Class<?> type, Slot slot) {
        try {
            return type.isRecord() ? Optional.empty() : Optional.ofNullable(slot.of(Slot.construct(type)));
        } catch (InstantiationException | PropertyNotFoundException noSuchInstance) {
            return Optional.empty();
        }
    }
}
