package dev.firn.spring.relational;

import static dev.firn.spring.relational.GeneratedProperty.refused;

import dev.firn.IdGenerator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.data.convert.CustomConversions;
import org.springframework.data.mapping.PersistentPropertyAccessor;
import org.springframework.data.relational.core.mapping.RelationalMappingContext;
import org.springframework.data.relational.core.mapping.RelationalPersistentEntity;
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
     * @param newKeys is told if the key was set in place
     */
    public Object fill(Object aggregate, Consumer<NewKey> newKeys) {
        EntityPlan plan = planOf(aggregate);
        if (plan.isEmpty()) {
            return aggregate;
        }
        refusePlaceholderKey(plan, aggregate);
        Optional<NewKey> key = newKeyOf(aggregate);
        Object filled = plan.fill(aggregate, generator.get()::next);
        key.ifPresent(newKeys);
        return filled;
    }

    /** Returns nothing unless the aggregate's key is unset now, and {@link #fill} would set it in place. */
    public Optional<NewKey> newKeyOf(Object aggregate) {
        EntityPlan plan = planOf(aggregate);
        PersistentPropertyAccessor<Object> accessor = plan.entity().getPropertyAccessor(aggregate);
        return plan.generated().stream()
                .filter(each -> each.property().isIdProperty()
                        && !each.property().isImmutable()
                        && each.isUnset(accessor.getProperty(each.property())))
                .findAny()
                .map(key -> new NewKey(plan.entity(), aggregate));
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
                Object id = plan.entity().getIdentifierAccessor(aggregate).getIdentifier();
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
