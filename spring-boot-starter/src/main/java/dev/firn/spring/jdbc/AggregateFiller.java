package dev.firn.spring.jdbc;

import static dev.firn.spring.jdbc.GeneratedProperty.refused;

import dev.firn.IdGenerator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.data.jdbc.core.convert.JdbcCustomConversions;
import org.springframework.data.jdbc.core.mapping.JdbcMappingContext;
import org.springframework.data.relational.core.mapping.RelationalPersistentEntity;
import org.springframework.data.relational.core.mapping.event.BeforeConvertCallback;
import org.springframework.util.function.SingletonSupplier;

/**
 * Fills an aggregate's IDs as it is saved. By then Spring Data has chosen between INSERT and UPDATE. It has no order, and
 * so runs after auditing, which tells a new aggregate by its missing ID.
 */
final class AggregateFiller implements BeforeConvertCallback<Object>, SmartInitializingSingleton {
    private final ObjectProvider<JdbcMappingContext> mappings;
    private final ObjectProvider<JdbcCustomConversions> conversions;
    private final ObjectProvider<IdGenerator> generators;
    private final Supplier<IdGenerator> generator;
    private final Map<Class<?>, EntityPlan> plans = new ConcurrentHashMap<>();

    AggregateFiller(
            ObjectProvider<JdbcMappingContext> mappings,
            ObjectProvider<JdbcCustomConversions> conversions,
            ObjectProvider<IdGenerator> generators) {
        this.mappings = mappings;
        this.conversions = conversions;
        this.generators = generators;
        this.generator = SingletonSupplier.of(generators::getObject);
    }

    /** Checks the entities that are known at the start. Any other is checked at its first save. */
    @Override
    public void afterSingletonsInstantiated() {
        mappings.forEach(
                mapping -> List.copyOf(mapping.getPersistentEntities()).forEach(entity -> plan(entity, mapping)));
    }

    @Override
    public Object onBeforeConvert(Object aggregate) {
        EntityPlan plan = plans.get(aggregate.getClass());
        if (plan == null) {
            JdbcMappingContext mapping = mappings.stream()
                    .filter(it -> it.hasPersistentEntityFor(aggregate.getClass()))
                    .findFirst()
                    .orElseGet(JdbcMappingContext::new);
            plan = plan(mapping.getRequiredPersistentEntity(aggregate.getClass()), mapping);
        }
        if (plan.isEmpty()) {
            return aggregate;
        }
        refusePlaceholderKey(plan, aggregate);
        return plan.fill(aggregate, generator.get()::next);
    }

    private EntityPlan plan(RelationalPersistentEntity<?> entity, JdbcMappingContext mapping) {
        EntityPlan plan = EntityPlan.of(
                entity,
                mapping,
                type -> conversions.stream()
                        .anyMatch(it -> it instanceof TypedIdConversions ours && ours.converts(type)));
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
                            "is " + id + ", which Spring Data JDBC takes for the key of a stored row.",
                            "Leave the key of a new aggregate null, or 0 in a primitive long.");
                }
            }
        }
    }
}
