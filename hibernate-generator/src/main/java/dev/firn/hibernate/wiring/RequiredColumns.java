package dev.firn.hibernate.wiring;

import static java.util.stream.Collectors.joining;

import dev.firn.hibernate.wiring.Attribute.Role;
import java.util.List;
import org.hibernate.mapping.Column;
import org.hibernate.mapping.Property;
import org.hibernate.query.sqm.tree.SqmStatement;
import org.hibernate.query.sqm.tree.domain.SqmPath;
import org.hibernate.query.sqm.tree.insert.SqmInsertStatement;

/**
 * The columns that Firn fills and that have no default. An insert statement must give them values, or it would store NULL: it runs
 * no listener, and no generator but the key's.
 */
record RequiredColumns(List<Attribute> attributes) {
    static final RequiredColumns NONE = new RequiredColumns(List.of());

    static RequiredColumns of(List<SnowflakeGenerator> generators) {
        return new RequiredColumns(generators.stream()
                .map(SnowflakeGenerator::attribute)
                .filter(it -> it.role() == Role.COLUMN
                        && it.value().getColumns().stream().noneMatch(RequiredColumns::hasDefault))
                .toList());
    }

    private static boolean hasDefault(Column column) {
        return column.getDefaultValue() != null;
    }

    /** Refuses an insert that leaves one of them out. */
    void check(SqmStatement<?> statement) {
        if (statement instanceof SqmInsertStatement<?> insert) {
            attributes.forEach(attribute -> check(insert, attribute));
        }
    }

    private static void check(SqmInsertStatement<?> insert, Attribute attribute) {
        String target = insert.getTarget().getEntityName();
        String path = attribute.steps().stream().map(Property::getName).collect(joining(".", ".", "."));
        // A whole embeddable among the targets gives all its parts.
        if (attribute.entity().getSubclassClosure().stream()
                        .anyMatch(it -> it.getEntityName().equals(target))
                && insert.getInsertionTargetPaths().stream().noneMatch(given -> path.startsWith(pathOf(given)))) {
            throw attribute.refused(
                    "is left out of an HQL or Criteria insert, which generates only keys.",
                    "Give it a value in the statement, or persist the entities. If its column has a default, declare that with @ColumnDefault.");
        }
    }

    /** Returns the names from the entity down, with a dot before and after each. */
    private static String pathOf(SqmPath<?> path) {
        SqmPath<?> parent = path.getLhs();
        return parent == null ? "." : pathOf(parent) + path.getNavigablePath().getLocalName() + ".";
    }
}
