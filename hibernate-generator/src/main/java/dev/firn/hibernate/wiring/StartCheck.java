package dev.firn.hibernate.wiring;

import dev.firn.IdGenerationException;
import dev.firn.internal.columns.ColumnCheck;
import dev.firn.internal.connect.CloseAction;
import dev.firn.internal.connect.ConnectorDataSource;
import dev.firn.internal.settings.Setting;
import java.sql.Connection;
import java.util.List;
import org.hibernate.MappingException;
import org.hibernate.boot.Metadata;
import org.hibernate.dialect.PostgreSQLDialect;
import org.hibernate.engine.jdbc.connections.spi.JdbcConnectionAccess;
import org.hibernate.engine.spi.SessionFactoryImplementor;

/** Runs the {@link ColumnCheck} for one factory, on a connection of Hibernate's. */
final class StartCheck {
    private StartCheck() {}

    static void run(
            IdSource source,
            List<SnowflakeGenerator> generators,
            Metadata metadata,
            SessionFactoryImplementor factory) {
        if (generators.isEmpty()
                || source.startsOffline()
                || !(factory.getJdbcServices().getDialect() instanceof PostgreSQLDialect)) {
            return;
        }
        JdbcConnectionAccess access = factory.getJdbcServices().getBootstrapJdbcConnectionAccess();
        ConnectorDataSource database = () -> {
            Connection connection = access.obtainConnection();
            return CloseAction.by(() -> access.releaseConnection(connection), connection);
        };
        try {
            ColumnCheck.run(
                    IdColumns.of(
                            generators.stream()
                                    .map(SnowflakeGenerator::attribute)
                                    .toList(),
                            metadata,
                            factory.getSqlStringGenerationContext(),
                            factory.getProperties()),
                    database,
                    source::layout,
                    source.settings().get(Setting.SCHEMA, String.class));
        } catch (IdGenerationException e) {
            throw new MappingException(e.getMessage(), e);
        }
    }
}
