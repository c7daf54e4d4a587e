package dev.firn.hibernate.wiring;

import static java.util.Objects.requireNonNullElse;

import org.hibernate.engine.spi.LoadQueryInfluencers;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.query.spi.QueryOptions;
import org.hibernate.query.spi.QueryParameterBindings;
import org.hibernate.query.sqm.internal.DomainParameterXref;
import org.hibernate.query.sqm.sql.SqmTranslator;
import org.hibernate.query.sqm.sql.SqmTranslatorFactory;
import org.hibernate.query.sqm.sql.StandardSqmTranslatorFactory;
import org.hibernate.query.sqm.tree.SqmDmlStatement;
import org.hibernate.query.sqm.tree.select.SqmSelectStatement;
import org.hibernate.sql.ast.spi.SqlAstCreationContext;
import org.hibernate.sql.ast.tree.MutationStatement;
import org.hibernate.sql.ast.tree.select.SelectStatement;

/**
 * Checks a statement of the Criteria API for the {@link RequiredColumns}, on its way to SQL. An insert into several tables takes
 * another way, which has no hook. That is why {@link HqlInsertCheck} is needed too.
 */
public final class CriteriaInsertCheck implements SqmTranslatorFactory {
    private volatile SqmTranslatorFactory hibernatesOwn = new StandardSqmTranslatorFactory();
    private volatile RequiredColumns required = RequiredColumns.NONE;

    /** Hibernate makes it by its name, before the factory exists. */
    public CriteriaInsertCheck() {}

    void attach(SessionFactoryImplementor owner, RequiredColumns columns) {
        hibernatesOwn =
                requireNonNullElse(owner.getJdbcServices().getDialect().getSqmTranslatorFactory(), hibernatesOwn);
        required = columns;
    }

    @Override
    public SqmTranslator<? extends MutationStatement> createMutationTranslator(
            SqmDmlStatement<?> statement,
            QueryOptions options,
            DomainParameterXref parameters,
            QueryParameterBindings bindings,
            LoadQueryInfluencers influencers,
            SqlAstCreationContext context) {
        required.check(statement);
        return hibernatesOwn.createMutationTranslator(statement, options, parameters, bindings, influencers, context);
    }

    @Override
    public SqmTranslator<SelectStatement> createSelectTranslator(
            SqmSelectStatement<?> statement,
            QueryOptions options,
            DomainParameterXref parameters,
            QueryParameterBindings bindings,
            LoadQueryInfluencers influencers,
            SqlAstCreationContext context,
            boolean deduplicates) {
        return hibernatesOwn.createSelectTranslator(
                statement, options, parameters, bindings, influencers, context, deduplicates);
    }
}
