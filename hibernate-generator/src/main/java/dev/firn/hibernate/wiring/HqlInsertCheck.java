package dev.firn.hibernate.wiring;

import static java.util.Objects.requireNonNull;

import dev.firn.hibernate.wiring.version.HibernateVersion;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.query.hql.HqlTranslator;
import org.hibernate.query.hql.internal.StandardHqlTranslator;
import org.hibernate.query.sqm.internal.SqmCreationOptionsStandard;
import org.hibernate.query.sqm.tree.SqmStatement;
import org.jspecify.annotations.Nullable;

/**
 * Checks HQL for the {@link RequiredColumns}. Hibernate shows every such statement only to its translator, so this stands in as that,
 * and leaves the translating to Hibernate's own.
 */
public final class HqlInsertCheck implements HqlTranslator {
    private volatile @Nullable SessionFactoryImplementor factory;
    private volatile RequiredColumns required = RequiredColumns.NONE;

    /** Hibernate makes it by its name, before the factory exists. */
    public HqlInsertCheck() {}

    void attach(SessionFactoryImplementor owner, RequiredColumns columns) {
        factory = owner;
        required = columns;
    }

    @Override
    public <R> SqmStatement<R> translate(String hql, Class<R> resultType) {
        SqmStatement<R> statement = hibernatesOwn().translate(hql, resultType);
        required.check(statement);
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
}
