package dev.firn.hibernate.wiring;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.firn.hibernate.wiring.Attribute.Role;
import dev.firn.hibernate.wiring.version.HibernateVersion;
import java.util.List;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.mapping.Column;
import org.hibernate.mapping.Property;
import org.hibernate.query.hql.HqlTranslator;
import org.hibernate.query.hql.internal.StandardHqlTranslator;
import org.hibernate.query.sqm.internal.SqmCreationOptionsStandard;
import org.hibernate.query.sqm.tree.SqmStatement;
import org.hibernate.query.sqm.tree.domain.SqmPath;
import org.hibernate.query.sqm.tree.insert.SqmInsertStatement;
import org.jspecify.annotations.Nullable;

/**
 * Refuses an HQL insert that would store NULL in a column that Firn fills. Such an insert runs no listener, and no generator
 * but the key's. Hibernate shows the statement only to its translator, so this stands in as that, and leaves the translating
 * to Hibernate's own.
 */
public final class HqlInsertCheck implements HqlTranslator {
    private volatile @Nullable SessionFactoryImplementor factory;
    private volatile List<Attribute> required = List.of();

    /** Hibernate makes it by its name, before the factory exists. */
    public HqlInsertCheck() {}

    void attach(SessionFactoryImplementor owner, List<SnowflakeGenerator> generators) {
        factory = owner;
        required = generators.stream()
                .map(SnowflakeGenerator::attribute)
                .filter(it -> it.role() == Role.COLUMN
                        && it.value().getColumns().stream().noneMatch(HqlInsertCheck::hasDefault))
                .toList();
    }

    private static boolean hasDefault(Column column) {
        return column.getDefaultValue() != null;
    }

    @Override
    public <R> SqmStatement<R> translate(String hql, Class<R> resultType) {
        SqmStatement<R> statement = hibernatesOwn().translate(hql, resultType);
        if (statement instanceof SqmInsertStatement<?> insert) {
            required.forEach(attribute -> check(insert, attribute));
        }
        return statement;
    }

    private HqlTranslator hibernatesOwn() {
        SessionFactoryImplementor owner = requireNonNull(factory);
        HqlTranslator ofDialect = owner.getJdbcServices().getDialect().getHqlTranslator();
        return ofDialect != null
                ? ofDialect
                : new StandardHqlTranslator(
                        HibernateVersion.current().queryContextOf(owner),
                        new SqmCreationOptionsStandard(owner.getSessionFactoryOptions()));
    }

    private static void check(SqmInsertStatement<?> insert, Attribute attribute) {
        String target = insert.getTarget().getEntityName();
        String path = attribute.steps().stream().map(Property::getName).collect(joining(".", ".", "."));
        // A whole embeddable among the targets gives all its parts.
        if (attribute.entity().getSubclassClosure().stream()
                        .anyMatch(it -> it.getEntityName().equals(target))
                && insert.getInsertionTargetPaths().stream().noneMatch(given -> path.startsWith(pathOf(given)))) {
            throw attribute.refused(
                    "is left out of an HQL insert, which generates only keys.",
                    "Give it a value in the statement, or persist the entities. If its column has a default, declare that with @ColumnDefault.");
        }
    }

    /** Returns the names from the entity down, with a dot before and after each. */
    private static String pathOf(SqmPath<?> path) {
        SqmPath<?> parent = path.getLhs();
        return parent == null ? "." : pathOf(parent) + path.getNavigablePath().getLocalName() + ".";
    }
}
