package dev.firn.spring.operations;

import dev.firn.internal.settings.Setting;
import dev.firn.spring.settings.FirnProperties;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.env.Environment;

/** Explains why an application's own {@code CREATE SCHEMA} fails for the lease schema. */
public final class SchemaExistsAnalyzer extends AbstractFailureAnalyzer<SQLException> {
    private static final String DUPLICATE_SCHEMA = "42P06";

    private final Environment environment;

    public SchemaExistsAnalyzer(Environment environment) {
        this.environment = environment;
    }

    @Override
    protected @Nullable FailureAnalysis analyze(Throwable failure, SQLException error) {
        if (!DUPLICATE_SCHEMA.equals(error.getSQLState())) {
            return null;
        }
        String schema =
                FirnProperties.read(Binder.get(environment), Setting.SCHEMA).get(Setting.SCHEMA, String.class);
        return String.valueOf(error.getMessage()).contains(schema)
                ? new FailureAnalysis(
                        "A migration or script of the application creates the schema " + schema
                                + ", but Firn has created it before, so that migrations can use its functions.",
                        "Write CREATE SCHEMA IF NOT EXISTS there. Or set firn.migrate=false, and put Firn's SQL files among"
                                + " the application's migrations.",
                        error)
                : null;
    }
}
