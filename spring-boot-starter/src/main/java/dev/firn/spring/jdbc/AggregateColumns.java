package dev.firn.spring.jdbc;

import static java.util.stream.Collectors.toSet;

import dev.firn.TypedId;
import dev.firn.hibernate.SnowflakeId;
import dev.firn.internal.columns.ColumnName;
import java.lang.reflect.Field;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.StreamSupport;
import org.springframework.core.ResolvableType;
import org.springframework.data.jdbc.core.dialect.JdbcPostgresDialect;
import org.springframework.data.jdbc.core.mapping.AggregateReference;
import org.springframework.data.jdbc.core.mapping.JdbcMappingContext;
import org.springframework.data.relational.core.mapping.RelationalPersistentEntity;
import org.springframework.data.relational.core.mapping.RelationalPersistentProperty;
import org.springframework.data.relational.core.sql.IdentifierProcessing;
import org.springframework.data.relational.core.sql.SqlIdentifier;

/** The columns that hold Firn's IDs by the mapping: those that it fills, and the references to them, with or without a foreign key. */
final class AggregateColumns {
    private static final IdentifierProcessing POSTGRES = JdbcPostgresDialect.INSTANCE.getIdentifierProcessing();

    private final JdbcMappingContext mapping;
    private final List<RelationalPersistentEntity<?>> entities;
    private final Set<Class<?>> typedIds;
    private final Set<ColumnName> found = new HashSet<>();

    private AggregateColumns(JdbcMappingContext mapping) {
        this.mapping = mapping;
        this.entities = List.copyOf(mapping.getPersistentEntities());
        this.typedIds = entities.stream()
                .flatMap(entity -> StreamSupport.stream(entity.spliterator(), false))
                .filter(AggregateColumns::isFilled)
                .map(RelationalPersistentProperty::getType)
                .filter(TypedId.class::isAssignableFrom)
                .collect(toSet());
    }

    static Set<ColumnName> of(JdbcMappingContext mapping) {
        AggregateColumns columns = new AggregateColumns(mapping);
        columns.entities.forEach(columns::read);
        return columns.found;
    }

    private void read(RelationalPersistentEntity<?> entity) {
        for (RelationalPersistentProperty property : entity) {
            if (isFilled(property) || typedIds.contains(property.getType()) || refersToFilledKey(property)) {
                add(entity, property.getColumnName());
            }
        }
        if (hasFilledKey(entity)) {
            addBackReferences(entity, entity, new HashSet<>());
        }
    }

    private boolean refersToFilledKey(RelationalPersistentProperty property) {
        Field field = property.getField();
        if (field == null || field.getType() != AggregateReference.class) {
            return false;
        }
        Class<?> target = ResolvableType.forField(field).resolveGeneric(0);
        return entities.stream().anyMatch(entity -> entity.getType() == target && hasFilledKey(entity));
    }

    /** A child's table refers to the nearest entity above it that has a key. */
    private void addBackReferences(
            RelationalPersistentEntity<?> owner, RelationalPersistentEntity<?> parent, Set<Class<?>> seen) {
        for (RelationalPersistentProperty property : parent) {
            RelationalPersistentEntity<?> child = property.isEntity() ? mapping.getPersistentEntity(property) : null;
            if (child != null && !property.isEmbedded()) {
                add(child, property.getReverseColumnName(owner));
            }
            if (child != null && (property.isEmbedded() || !child.hasIdProperty()) && seen.add(child.getType())) {
                addBackReferences(owner, child, seen);
            }
        }
    }

    private void add(RelationalPersistentEntity<?> entity, SqlIdentifier column) {
        found.add(new ColumnName(entity.getQualifiedTableName().toSql(POSTGRES), column.toSql(POSTGRES)));
    }

    private static boolean hasFilledKey(RelationalPersistentEntity<?> entity) {
        return entity.hasIdProperty() && isFilled(entity.getRequiredIdProperty());
    }

    private static boolean isFilled(RelationalPersistentProperty property) {
        return property.isAnnotationPresent(SnowflakeId.class);
    }
}
