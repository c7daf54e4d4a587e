package dev.firn.spring.relational;

import static dev.firn.spring.relational.GeneratedProperty.refused;

import dev.firn.IdGenerator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.data.convert.CustomConversions;
import org.springframework.data.mapping.PersistentPropertyAccessor;
import org.springframework.data.relational.core.mapping.RelationalMappingContext;
import org.springframework.data.relational.core.mapping.RelationalPersistentEntity;
import org.springframework.data.relational.core.mapping.RelationalPersistentProperty;
import org.springframework.util.function.SingletonSupplier;

/**
 * Fills an aggregate's IDs as it is saved. By then Spring Data has chosen between INSERT and UPDATE. The callbacks that use this
 * have no order, and so run after auditing, which tells a new aggregate by its missing ID.
 */
public final class AggregateFiller {
    private final ObjectProvider<? extends RelationalMappingContext> mappings;
    private final Supplier<RelationalMappingContext> newMapping;
    private final ObjectProvider<? extends CustomConversions> conversions;
    private final ObjectProvider<IdGenerator> generators;
    private final Supplier<IdGenerator> generator;
    private final Map<Class<?>, EntityPlan> plans = new ConcurrentHashMap<>();

    /** {@code newMapping} is for an entity that no bean among the mappings knows. */
    public AggregateFiller(
            ObjectProvider<? extends RelationalMappingContext> mappings,
            Supplier<RelationalMappingContext> newMapping,
            ObjectProvider<? extends CustomConversions> conversions,
            ObjectProvider<IdGenerator> generators) {
        this.mappings = mappings;
        this.newMapping = newMapping;
        this.conversions = conversions;
        this.generators = generators;
        this.generator = SingletonSupplier.of(generators::getObject);
    }

    /** Checks the entities that are known at the start. Any other is checked at its first save. */
    public void checkKnownEntities() {
        mappings.forEach(
                mapping -> List.copyOf(mapping.getPersistentEntities()).forEach(entity -> plan(entity, mapping)));
    }

    /** Tells whether an aggregate's class is known to have nothing to fill. It never waits. */
    public boolean skips(Object aggregate) {
        EntityPlan plan = plans.get(aggregate.getClass());
        return plan != null && plan.isEmpty();
    }

    /**
     * Returns the aggregate, or a copy of it, with its IDs. It may have to wait for the generator.
     *
     * @param onRollback if the key was set in place, is given what unsets it again. With its key, an aggregate passes for a stored
     *     one, so a retry would update no row, which Spring Data may report as success.
     */
    public Object fill(Object aggregate, Consumer<Runnable> onRollback) {
        EntityPlan plan = planOf(aggregate);
        if (plan.isEmpty()) {
            return aggregate;
        }
        refusePlaceholderKey(plan, aggregate);
        Optional<Runnable> undo = undoOf(aggregate);
        Object filled = plan.fill(aggregate, generator.get()::next);
        undo.ifPresent(unset -> {
            Object key = keyOf(plan, aggregate);
            onRollback.accept(() -> {
                // A rollback that follows a timeout can come after the retry has set another key.
                if (Objects.equals(key, keyOf(plan, aggregate))) {
                    unset.run();
                }
            });
        });
        return filled;
    }

    /** Returns what unsets an aggregate's key again, if that is unset now and {@link #fill} would set it in place. */
    public Optional<Runnable> undoOf(Object aggregate) {
        EntityPlan plan = planOf(aggregate);
        PersistentPropertyAccessor<Object> accessor = plan.entity().getPropertyAccessor(aggregate);
        for (GeneratedProperty each : plan.generated()) {
            Object before = accessor.getProperty(each.property());
            if (each.property().isIdProperty() && !each.property().isImmutable() && each.isUnset(before)) {
                RelationalPersistentProperty version = plan.entity().getVersionProperty();
                Object firstVersion = version == null ? null : accessor.getProperty(version);
                return Optional.of(() -> {
                    accessor.setProperty(each.property(), before);
                    // Spring Data sets it before the insert, and then goes by it to tell a new aggregate.
                    if (version != null) {
                        accessor.setProperty(version, firstVersion);
                    }
                });
            }
        }
        return Optional.empty();
    }

    private static @Nullable Object keyOf(EntityPlan plan, Object aggregate) {
        return plan.entity().getIdentifierAccessor(aggregate).getIdentifier();
    }

    private EntityPlan planOf(Object aggregate) {
        EntityPlan plan = plans.get(aggregate.getClass());
        if (plan == null) {
            RelationalMappingContext mapping = mappings.stream()
                    .filter(it -> it.hasPersistentEntityFor(aggregate.getClass()))
                    .<RelationalMappingContext>map(it -> it)
                    .findFirst()
                    .orElseGet(newMapping);
            plan = plan(mapping.getRequiredPersistentEntity(aggregate.getClass()), mapping);
        }
        return plan;
    }

    private EntityPlan plan(RelationalPersistentEntity<?> entity, RelationalMappingContext mapping) {
        EntityPlan plan = EntityPlan.of(
                entity,
                mapping,
                type -> conversions.stream()
                        .anyMatch(it -> it instanceof TypedIdColumns.Holder ours
                                && ours.columns().converts(type)));
        if (!plan.generated().isEmpty() && generators.getIfAvailable() == null) {
            throw refused(
                    plan.generated().get(0).property(),
                    "needs Firn, but firn.enabled is false.",
                    "Enable Firn, or remove @SnowflakeId. A test can set firn.unsafe-fixed-worker=0 instead.");
        }
        plans.put(entity.getType(), plan);
        return plan;
    }

    /** Spring Data would run an UPDATE that finds no row. */
    private static void refusePlaceholderKey(EntityPlan plan, Object aggregate) {
        for (GeneratedProperty each : plan.generated()) {
            if (each.property().isIdProperty()) {
                Object id = keyOf(plan, aggregate);
                if (id != null && each.isUnset(id) && !plan.entity().isNew(aggregate)) {
                    throw refused(
                            each.property(),
                            "is " + id + ", which Spring Data takes for the key of a stored row.",
                            "Leave the key of a new aggregate null, or 0 in a primitive long.");
                }
            }
        }
    }
}
