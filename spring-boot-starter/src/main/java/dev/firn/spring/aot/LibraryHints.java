package dev.firn.spring.aot;

import static org.springframework.aot.hint.MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS;
import static org.springframework.aot.hint.MemberCategory.INVOKE_PUBLIC_METHODS;

import java.sql.Connection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.TypeReference;
import org.springframework.util.ClassUtils;

/** The classes of Firn and its neighbours that Firn reaches by name, which a native image could not find by itself. */
final class LibraryHints implements RuntimeHintsRegistrar {
    /** Hibernate, the driver or Firn makes these from a name. */
    private static final List<String> CONSTRUCTED = List.of(
            "dev.firn.hibernate.wiring.CriteriaInsertCheck",
            "dev.firn.hibernate.wiring.FirnExtension",
            "dev.firn.hibernate.wiring.HqlInsertCheck",
            "dev.firn.internal.connect.LoginSockets",
            "dev.firn.spring.jpa.HandBuiltUnits",
            "org.hibernate.id.CompositeNestedGeneratedValueGenerator",
            "org.postgresql.Driver");

    /** Firn calls methods of these that differ between versions, or that it is not compiled against. */
    private static final List<String> CALLED = List.of(
            "jakarta.persistence.SequenceGenerator",
            "jakarta.persistence.SequenceGenerators",
            "jakarta.persistence.TableGenerator",
            "jakarta.persistence.TableGenerators",
            "org.hibernate.annotations.GenericGenerator",
            "org.hibernate.annotations.GenericGenerators",
            "org.hibernate.boot.internal.BootstrapContextImpl",
            "org.hibernate.boot.internal.InFlightMetadataCollectorImpl",
            "org.hibernate.boot.jaxb.mapping.JaxbEmbeddable",
            "org.hibernate.boot.jaxb.mapping.JaxbEntity",
            "org.hibernate.boot.jaxb.mapping.JaxbEntityMappings",
            "org.hibernate.boot.jaxb.mapping.JaxbMappedSuperclass",
            "org.hibernate.boot.jaxb.mapping.spi.JaxbEmbeddableImpl",
            "org.hibernate.boot.jaxb.mapping.spi.JaxbEntityImpl",
            "org.hibernate.boot.jaxb.mapping.spi.JaxbEntityMappingsImpl",
            "org.hibernate.boot.jaxb.mapping.spi.JaxbMappedSuperclassImpl",
            "org.hibernate.boot.models.annotations.internal.CollectionIdAnnotation",
            "org.hibernate.boot.models.internal.GlobalRegistrationsImpl",
            "org.hibernate.boot.spi.BootstrapContext",
            "org.hibernate.mapping.SimpleValue",
            "org.hibernate.models.internal.BasicModelsContextImpl",
            "org.hibernate.models.internal.ClassDetailsRegistryStandard",
            "org.hibernate.models.internal.jdk.JdkClassDetails",
            "org.hibernate.models.internal.jdk.JdkFieldDetails",
            "org.hibernate.models.internal.jdk.JdkMethodDetails",
            "org.springframework.orm.hibernate5.LocalSessionFactoryBean",
            "org.springframework.orm.jpa.hibernate.LocalSessionFactoryBean",
            "com.zaxxer.hikari.HikariConfig",
            "com.zaxxer.hikari.HikariCredentialsProvider",
            "com.zaxxer.hikari.HikariDataSource",
            "org.apache.commons.dbcp2.BasicDataSource",
            "org.apache.tomcat.jdbc.pool.DataSourceProxy",
            "org.apache.tomcat.jdbc.pool.PoolProperties",
            "org.postgresql.ds.PGSimpleDataSource");

    /** Firn only asks whether these are there, or whether a bean is one. */
    private static final List<String> LOOKED_FOR = List.of(
            "liquibase.integration.spring.SpringLiquibase",
            "org.springframework.boot.autoconfigure.flyway.FlywayMigrationInitializer",
            "org.springframework.boot.flyway.autoconfigure.FlywayMigrationInitializer",
            "io.r2dbc.spi.ConnectionFactory",
            "org.flywaydb.database.postgresql.PostgreSQLDatabaseType",
            "org.postgresql.PGConnection",
            "org.springframework.data.repository.Repository",
            "org.springframework.http.ProblemDetail",
            "org.springframework.http.codec.CodecConfigurer",
            "org.springframework.jdbc.datasource.UserCredentialsDataSourceAdapter",
            "org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource",
            "reactor.core.publisher.Mono");

    private static final String JDBC_CLIENT = "org.springframework.jdbc.core.simple.JdbcClient";

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        hints.resources().registerPattern("firn/migration/*.sql");
        hints.proxies().registerJdkProxy(Connection.class);
        hints.reflection().registerType(Connection.class, INVOKE_PUBLIC_METHODS);
        CONSTRUCTED.forEach(type -> hints.reflection().registerTypeIfPresent(loader, type, INVOKE_PUBLIC_CONSTRUCTORS));
        CALLED.forEach(type -> hints.reflection().registerTypeIfPresent(loader, type, INVOKE_PUBLIC_METHODS));
        LOOKED_FOR.forEach(type -> hints.reflection().registerTypeIfPresent(loader, type));
        for (String type : List.of(
                "org.apache.commons.dbcp2.BasicDataSource",
                "org.springframework.data.projection.ProxyProjectionFactory",
                "org.springframework.jdbc.core.JdbcTemplate",
                "org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate")) {
            if (ClassUtils.isPresent(type, loader)) {
                FieldHints.register(hints, ClassUtils.resolveClassName(type, loader));
            }
        }
        if (ClassUtils.isPresent(JDBC_CLIENT, loader)) {
            for (String type : List.of(JDBC_CLIENT, JDBC_CLIENT + "$StatementSpec")) {
                hints.proxies().registerJdkProxy(TypeReference.of(type));
                hints.reflection().registerType(TypeReference.of(type), INVOKE_PUBLIC_METHODS);
            }
        }
    }
}
