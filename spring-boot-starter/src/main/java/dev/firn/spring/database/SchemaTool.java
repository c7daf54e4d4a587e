package dev.firn.spring.database;

import dev.firn.internal.settings.Setting;
import dev.firn.internal.settings.Settings;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** What builds an application's tables. The classes are named as text, since each is optional. */
enum SchemaTool {
    FLYWAY("org.flywaydb.core.Flyway"),
    LIQUIBASE("liquibase.integration.spring.SpringLiquibase"),
    SCRIPTS("org.springframework.boot.sql.init.AbstractScriptDatabaseInitializer"),
    JPA("org.springframework.orm.jpa.AbstractEntityManagerFactoryBean");

    private final String className;

    SchemaTool(String className) {
        this.className = className;
    }

    /** This runs for every bean, before the JIT compiler has got to streams. */
    static Optional<SchemaTool> of(Class<?> type) {
        for (Class<?> each = type; each != null; each = each.getSuperclass()) {
            for (SchemaTool tool : values()) {
                if (tool.className.equals(each.getName())) {
                    return Optional.of(tool);
                }
            }
        }
        return Optional.empty();
    }

    /** Tells whether the settings leave it to this tool to create the lease schema, so that it must run before Firn. */
    boolean makesFirnsSchema(Settings settings, Environment environment) {
        boolean firnMigrates = settings.isOn(Setting.MIGRATE);
        return switch (this) {
            case FLYWAY -> !firnMigrates || isGivenToFlyway(settings.get(Setting.SCHEMA, String.class), environment);
            case LIQUIBASE -> !firnMigrates;
            case SCRIPTS, JPA -> false;
        };
    }

    private static boolean isGivenToFlyway(String schema, Environment environment) {
        return Stream.of("spring.flyway.schemas", "spring.flyway.default-schema")
                .map(name -> Binder.get(environment).bind(name, Bindable.listOf(String.class)))
                .anyMatch(schemas -> schemas.orElse(List.of()).contains(schema));
    }
}
