package dev.firn.hibernate.wiring;

import static java.util.stream.Collectors.toSet;

import dev.firn.TypedId;
import dev.firn.internal.columns.ColumnName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.model.relational.SqlStringGenerationContext;
import org.hibernate.internal.util.StringHelper;
import org.hibernate.mapping.BasicValue;
import org.hibernate.mapping.Collection;
import org.hibernate.mapping.Column;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.DependantValue;
import org.hibernate.mapping.Join;
import org.hibernate.mapping.OneToMany;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Selectable;
import org.hibernate.mapping.Table;
import org.hibernate.mapping.ToOne;
import org.hibernate.mapping.UnionSubclass;
import org.hibernate.mapping.Value;

/**
 * The columns that hold Firn's IDs by the mapping: those that it fills, and all that Hibernate copies their values to. The database
 * need not have a foreign key for such a copy, and an audit table has none.
 */
final class IdColumns {
    private final Metadata metadata;
    private final SqlStringGenerationContext sql;
    private final String auditPrefix;
    private final String auditSuffix;
    private final Set<Class<?>> typedIds;
    private final Deque<ColumnName> pending = new ArrayDeque<>();
    private final Map<ColumnName, List<ColumnName>> copies = new HashMap<>();

    private IdColumns(
            List<Attribute> filled, Metadata metadata, SqlStringGenerationContext sql, Map<String, Object> settings) {
        this.metadata = metadata;
        this.sql = sql;
        this.auditPrefix = String.valueOf(settings.getOrDefault("org.hibernate.envers.audit_table_prefix", ""));
        this.auditSuffix = String.valueOf(settings.getOrDefault("org.hibernate.envers.audit_table_suffix", "_AUD"));
        this.typedIds = filled.stream()
                .map(Attribute::type)
                .filter(TypedId.class::isAssignableFrom)
                .collect(toSet());
    }

    static Set<ColumnName> of(
            List<Attribute> filled, Metadata metadata, SqlStringGenerationContext sql, Map<String, Object> settings) {
        IdColumns columns = new IdColumns(filled, metadata, sql, settings);
        filled.stream()
                .filter(attribute -> attribute.steps().stream().noneMatch(step -> isOneColumn(step.getValue())))
                .forEach(attribute -> columns.holdsIds(attribute.value()));
        metadata.getEntityBindings().forEach(columns::readEntity);
        metadata.getCollectionBindings().forEach(columns::readCollection);
        return columns.withTheirCopies();
    }

    /** Tells whether this is an embeddable that is stored as JSON or as a struct. */
    private static boolean isOneColumn(Value value) {
        return value instanceof Component embedded && embedded.getAggregateColumn() != null;
    }

    private Set<ColumnName> withTheirCopies() {
        Set<ColumnName> found = new HashSet<>();
        while (!pending.isEmpty()) {
            ColumnName next = pending.remove();
            if (found.add(next)) {
                pending.addAll(copies.getOrDefault(next, List.of()));
            }
        }
        return found;
    }

    /** What a converter or a {@code @ColumnTransformer} stores is not known. */
    private void holdsIds(Value value) {
        if (value instanceof BasicValue basic
                && basic.getJpaAttributeConverterDescriptor() == null
                && basic.getColumn() instanceof Column column
                && column.getCustomWrite() == null) {
            pending.add(name(value.getTable(), column));
        }
    }

    private void readEntity(PersistentClass entity) {
        read(entity.getKey());
        entity.getJoins().forEach(join -> read(join.getKey()));
        entity.getProperties().forEach(property -> read(property.getValue()));
        if (entity instanceof UnionSubclass) {
            copyByName(entity.getSuperclass().getTable(), entity.getTable());
        }
        tablesOf(entity).forEach(table -> audit(entity.getEntityName(), table));
    }

    /** Envers names a collection's audit entity after its table or, if it has none of its own, after both entities. */
    private void readCollection(Collection collection) {
        read(collection.getKey());
        Attributes.contentsOf(collection).forEach(this::read);
        audit(
                collection.getElement() instanceof OneToMany element
                        ? StringHelper.unqualify(collection.getOwnerEntityName()) + "_"
                                + StringHelper.unqualify(element.getReferencedEntityName())
                        : collection.getCollectionTable().getName(),
                collection.getCollectionTable());
    }

    private void read(Value value) {
        if (value instanceof Component embedded && !isOneColumn(value)) {
            embedded.getProperties().forEach(part -> read(part.getValue()));
        } else if (value instanceof DependantValue key) {
            copyByPosition(key.getWrappedValue(), key);
        } else if (value instanceof ToOne reference) {
            PersistentClass target = metadata.getEntityBinding(reference.getReferencedEntityName());
            String property = reference.getReferencedPropertyName();
            copyByPosition(
                    property == null
                            ? target.getIdentifier()
                            : target.getRecursiveProperty(property).getValue(),
                    reference);
        } else if (value instanceof BasicValue
                && typedIds.contains(value.getType().getReturnedClass())) {
            holdsIds(value);
        }
    }

    private void audit(String name, Table original) {
        PersistentClass audit = metadata.getEntityBinding(auditPrefix + name + auditSuffix);
        if (audit != null && audit.getClassName() == null) {
            tablesOf(audit).forEach(table -> copyByName(original, table));
        }
    }

    private static Stream<Table> tablesOf(PersistentClass entity) {
        return Stream.concat(
                Stream.of(entity.getTable()), entity.getJoins().stream().map(Join::getTable));
    }

    private void copyByPosition(Value from, Value to) {
        List<Selectable> sources = from.getSelectables();
        List<Selectable> targets = to.getSelectables();
        for (int i = 0; sources.size() == targets.size() && i < sources.size(); i++) {
            if (sources.get(i) instanceof Column source && targets.get(i) instanceof Column target) {
                copy(name(from.getTable(), source), name(to.getTable(), target));
            }
        }
    }

    private void copyByName(Table from, Table to) {
        from.getColumns().forEach(column -> copy(name(from, column), name(to, column)));
    }

    private void copy(ColumnName from, ColumnName to) {
        copies.computeIfAbsent(from, key -> new ArrayList<>()).add(to);
    }

    private ColumnName name(Table table, Column column) {
        return new ColumnName(sql.format(table.getQualifiedTableName()), column.getQuotedName(sql.getDialect()));
    }
}
