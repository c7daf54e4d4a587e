package dev.firn.hibernate.wiring;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.hibernate.bytecode.enhance.spi.LazyPropertyInitializer.UNFETCHED_PROPERTY;

import dev.firn.hibernate.wiring.Attribute.Role;
import java.util.List;
import java.util.Map;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.event.service.spi.EventListenerRegistry;
import org.hibernate.event.spi.EventType;
import org.hibernate.event.spi.PreInsertEvent;
import org.hibernate.event.spi.PreInsertEventListener;
import org.hibernate.event.spi.PreUpdateEvent;
import org.hibernate.event.spi.PreUpdateEventListener;
import org.hibernate.event.spi.PreUpsertEvent;
import org.hibernate.event.spi.PreUpsertEventListener;
import org.hibernate.id.IdentifierGenerationException;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/**
 * Fills the attributes outside the key, in the entity and in the row that is about to be written.
 *
 * <p>Hibernate's own generation would not do. It skips upserts, cannot write into a record, and in 6.6 loses the value
 * to an UPDATE of the same flush, whose row was made up before the INSERT ran.
 */
final class ColumnFiller implements PreInsertEventListener, PreUpsertEventListener, PreUpdateEventListener {
    private final Map<String, List<Column>> byEntityName;

    private ColumnFiller(Map<String, List<Column>> byEntityName) {
        this.byEntityName = byEntityName;
    }

    /** It goes first, so that Bean Validation sees the ID. */
    static void register(List<SnowflakeGenerator> generators, SessionFactoryImplementor factory) {
        Map<String, List<Column>> columns = generators.stream()
                .filter(generator -> generator.attribute().role() == Role.COLUMN)
                .map(generator -> new Column(
                        generator.adopt(), new Slot(generator.attribute().steps())))
                .flatMap(column -> column.generator.attribute().entity().getSubclassClosure().stream()
                        .map(entity -> Map.entry(entity.getEntityName(), column)))
                .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList())));
        if (!columns.isEmpty()) {
            ColumnFiller filler = new ColumnFiller(columns);
            EventListenerRegistry listeners = factory.getEventEngine().getListenerRegistry();
            listeners.getEventListenerGroup(EventType.PRE_INSERT).prependListener(filler);
            listeners.getEventListenerGroup(EventType.PRE_UPSERT).prependListener(filler);
            listeners.getEventListenerGroup(EventType.PRE_UPDATE).prependListener(filler);
        }
    }

    @Override
    public boolean onPreInsert(PreInsertEvent event) {
        Object entity = event.getEntity();
        for (Column column : columnsOf(event.getPersister())) {
            Object id = column.generator.forInsert(column.slot.of(entity), entity);
            column.set(id, entity, event.getState(), event.getPersister());
        }
        return false;
    }

    /** A value that is set is no preset here: the row may exist. */
    @Override
    public boolean onPreUpsert(PreUpsertEvent event) {
        Object entity = event.getEntity();
        for (Column column : columnsOf(event.getPersister())) {
            Object value = column.slot.of(entity);
            if (column.generator.isUnset(value, entity)) {
                column.set(column.generator.forInsert(value, entity), entity, event.getState(), event.getPersister());
            }
        }
        return false;
    }

    /** An update never clears an ID. The old state is that of the INSERT, if the two are in one flush. */
    @Override
    public boolean onPreUpdate(PreUpdateEvent event) {
        Object entity = event.getEntity();
        for (Column column : columnsOf(event.getPersister())) {
            if (event.getOldState() == null) {
                column.requireSet(entity, event.getState(), event.getPersister());
            }
            Object stored = column.in(event.getOldState(), event.getPersister());
            if (stored != null
                    && column.generator.isUnset(column.in(event.getState(), event.getPersister()), entity)
                    && !column.generator.isUnset(stored, entity)) {
                column.set(stored, entity, event.getState(), event.getPersister());
            }
        }
        return false;
    }

    private List<Column> columnsOf(EntityPersister persister) {
        return byEntityName.getOrDefault(persister.getEntityName(), List.of());
    }

    private record Column(SnowflakeGenerator generator, Slot slot) {
        @Nullable
        Object in(Object @Nullable [] state, EntityPersister persister) {
            Object value = state == null ? null : state[index(persister)];
            return UNFETCHED_PROPERTY.equals(value) ? null : slot.in(value);
        }

        /** For an update that does not know the stored value, as that of a stateless session. */
        void requireSet(Object entity, Object[] state, EntityPersister persister) {
            int index = index(persister);
            if (generator.attribute().value().hasAnyUpdatableColumns()
                    && persister.getPropertyUpdateability()[index]
                    && !UNFETCHED_PROPERTY.equals(state[index])
                    && generator.isUnset(slot.in(state[index]), entity)) {
                throw new IdentifierGenerationException(
                        generator.attribute()
                                + " is unset in an update that would overwrite the stored ID. Load the entity before you change it,"
                                + " or map the column with updatable = false. Where the row has no ID yet, set one from an IdGenerator.");
            }
        }

        void set(Object id, Object entity, Object[] state, EntityPersister persister) {
            int index = index(persister);
            state[index] = slot.with(state[index], id);
            persister.setValue(entity, index, slot.with(persister.getValue(entity, index), id));
        }

        private int index(EntityPersister persister) {
            return persister
                    .findAttributeMapping(generator.attribute().steps().get(0).getName())
                    .getStateArrayPosition();
        }
    }
}
