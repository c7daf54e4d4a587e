package dev.firn.spring.relational;

import static dev.firn.spring.relational.GeneratedProperty.refused;

import dev.firn.IdGenerationException;
import dev.firn.TypedId;
import dev.firn.hibernate.SnowflakeId;
import dev.firn.internal.AttributeValues;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.CollectionFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.data.mapping.PersistentPropertyAccessor;
import org.springframework.data.relational.core.mapping.Embedded;
import org.springframework.data.relational.core.mapping.RelationalMappingContext;
import org.springframework.data.relational.core.mapping.RelationalPersistentEntity;
import org.springframework.data.relational.core.mapping.RelationalPersistentProperty;
import org.springframework.util.ReflectionUtils;

/** Where an entity, and the entities within it, have properties to fill. */
record EntityPlan(
        RelationalPersistentEntity<?> entity,
        List<GeneratedProperty> generated,
        Map<RelationalPersistentProperty, EntityPlan> children) {

    /** Refuses a {@code @SnowflakeId} that would do nothing, and a typed ID that Firn is to build but cannot. */
    static EntityPlan of(
            RelationalPersistentEntity<?> entity, RelationalMappingContext mapping, Predicate<Class<?>> firnConverts) {
        return of(entity, mapping, firnConverts, new HashSet<>());
    }

    private static EntityPlan of(
            RelationalPersistentEntity<?> entity,
            RelationalMappingContext mapping,
            Predicate<Class<?>> firnConverts,
            Set<Class<?>> enclosing) {
        EntityPlan plan = new EntityPlan(entity, new ArrayList<>(), new LinkedHashMap<>());
        // A projection may refer to its own type. An aggregate cannot.
        if (!enclosing.add(entity.getType())) {
            return plan;
        }
        for (RelationalPersistentProperty property : entity) {
            if (firnConverts.test(property.getActualType())) {
                checkBuildable(property);
            }
            if (property.isEntity()
                    && !property.isAnnotationPresent(Embedded.class)
                    && TypedId.class.isAssignableFrom(property.getActualType())) {
                throw refused(
                        property,
                        "holds a typed ID, which the application's own conversions or mapping context take for an entity.",
                        "Give the mapping context the simple types of a plain JdbcCustomConversions or R2dbcCustomConversions bean, or register converters for the ID.");
            }
            if (property.isAnnotationPresent(SnowflakeId.class)) {
                plan.generated.add(GeneratedProperty.of(property));
            } else if (property.isEntity() && mapping.getPersistentEntity(property) != null) {
                plan.addChild(
                        property, of(mapping.getRequiredPersistentEntity(property), mapping, firnConverts, enclosing));
            }
        }
        plan.refuseStrayAnnotations();
        enclosing.remove(entity.getType());
        return plan;
    }

    private void addChild(RelationalPersistentProperty property, EntityPlan child) {
        if ((property.isEmbedded() || property.isIdProperty()) && !child.generated.isEmpty()) {
            throw refused(
                    property,
                    "is an embedded value with @SnowflakeId inside, which may be a key or a reference to one.",
                    "Put @SnowflakeId on a property of the entity itself. For a key with a type of its own, use a TypedId.");
        }
        if (!child.isEmpty()) {
            children.put(property, child);
        }
    }

    private static void checkBuildable(RelationalPersistentProperty property) {
        if (property.isArray()) {
            throw refused(property, "is an array of typed IDs, which cannot be read back.", "Make it a List.");
        }
        try {
            AttributeValues.conversionTo(property.getActualType());
        } catch (IllegalArgumentException e) {
            throw e.getCause() instanceof IdGenerationException fault
                    ? refused(property, "holds a typed ID. " + fault.problem(), fault.cure())
                    : e;
        }
    }

    private void refuseStrayAnnotations() {
        ReflectionUtils.doWithFields(entity.getType(), this::refuseIfStray);
        ReflectionUtils.doWithMethods(entity.getType(), this::refuseIfStray);
    }

    /** Kotlin adds a dash and a hash to the accessors of a value class. */
    private <M extends AccessibleObject & Member> void refuseIfStray(M member) {
        if (AnnotatedElementUtils.hasAnnotation(member, SnowflakeId.class)
                && generated.stream()
                        .map(each -> Pattern.quote(each.property().getName()))
                        .noneMatch(name -> member.getName().matches("(?i)(get|set)?" + name + "(-.*)?"))) {
            throw new IdGenerationException(
                    entity.getName() + "." + member.getName() + " has @SnowflakeId, but is not persistent.",
                    "Put @SnowflakeId on a persistent field, or remove it.",
                    null);
        }
    }

    boolean isEmpty() {
        return generated.isEmpty() && children.isEmpty();
    }

    /** Returns the entity with its unset IDs filled: itself if it is mutable or complete, and otherwise a copy. */
    Object fill(Object instance, LongSupplier ids) {
        PersistentPropertyAccessor<Object> accessor = entity.getPropertyAccessor(instance);
        for (GeneratedProperty each : generated) {
            if (each.isUnset(accessor.getProperty(each.property()))) {
                accessor.setProperty(each.property(), each.conversion().apply(ids.getAsLong()));
            }
        }
        children.forEach((property, child) -> {
            Object value = accessor.getProperty(property);
            Object filled = value == null ? null : child.fillAll(value, ids);
            if (filled != null) {
                accessor.setProperty(property, filled);
            }
        });
        return accessor.getBean();
    }

    /** Returns a replacement for an entity or a container of them, or null if every entity could be kept. */
    @SuppressWarnings("ReferenceEquality") // A copy may equal its original.
    private @Nullable Object fillAll(Object value, LongSupplier ids) {
        boolean copied = false;
        if (value instanceof Map<?, ?> map) {
            Map<Object, Object> filled = CollectionFactory.createApproximateMap(map, map.size());
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                Object child = fill(entry.getValue(), ids);
                copied |= child != entry.getValue();
                filled.put(entry.getKey(), child);
            }
            return copied ? filled : null;
        }
        if (value instanceof Collection<?> collection) {
            Collection<Object> filled = CollectionFactory.createApproximateCollection(collection, collection.size());
            for (Object original : collection) {
                Object child = fill(original, ids);
                copied |= child != original;
                filled.add(child);
            }
            return copied ? filled : null;
        }
        if (value instanceof Object[] array) {
            Object[] filled = array.clone();
            for (int i = 0; i < array.length; i++) {
                filled[i] = fill(array[i], ids);
                copied |= filled[i] != array[i];
            }
            return copied ? filled : null;
        }
        Object filled = fill(value, ids);
        return filled != value ? filled : null;
    }
}
