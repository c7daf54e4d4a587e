package dev.firn.spring.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.firn.IdGenerator;
import dev.firn.spring.Apps;
import dev.firn.spring.operations.SchemaExistsAnalyzer;
import dev.firn.testdb.Checkout;
import dev.firn.testdb.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Firn's functions are there when the application builds its tables, on a database that has never seen Firn. */
@Tag("long")
class GeneratorFirstTest {
    private static final String SEEDED = """
            CREATE TABLE item (id bigint PRIMARY KEY DEFAULT firn_ids.next_id() CHECK (id > firn_ids.min_id_at('2025-01-01Z')), name varchar(255));
            CREATE INDEX ON item (firn_ids.id_time(id));
            INSERT INTO item (name) VALUES ('seed');
            """;

    @AutoClose
    private final Apps apps = new Apps();

    @TempDir
    Path scripts;

    private ConfigurableApplicationContext start(String tool, String sql, String... more) throws IOException {
        Path script = Files.writeString(
                scripts.resolve("V1__shop.sql"),
                (tool.equals("liquibase") ? "--liquibase formatted sql\n\n--changeset shop:1\n" : "") + sql);
        List<String> properties = new ArrayList<>(List.of(more));
        properties.add("firn.sql-minting=true");
        properties.addAll(
                switch (tool) {
                    case "flyway" ->
                        List.of(
                                "spring.flyway.enabled=true",
                                "spring.flyway.locations=filesystem:" + scripts,
                                "spring.jpa.hibernate.ddl-auto=none");
                    case "liquibase" ->
                        List.of(
                                "spring.liquibase.enabled=true",
                                "spring.liquibase.change-log=" + script.toUri(),
                                "spring.liquibase.analytics-enabled=false",
                                "spring.jpa.hibernate.ddl-auto=none");
                    case "script" ->
                        List.of(
                                "spring.sql.init.mode=always",
                                "spring.sql.init.schema-locations=" + script.toUri(),
                                "spring.jpa.hibernate.ddl-auto=none");
                    default ->
                        List.of(
                                "spring.jpa.hibernate.ddl-auto=create",
                                "spring.jpa.properties.hibernate.hbm2ddl.halt_on_error=true",
                                "spring.jpa.properties.jakarta.persistence.schema-generation.create-source=script",
                                "spring.jpa.properties.jakarta.persistence.schema-generation.create-script-source="
                                        + script.toUri());
                });
        return apps.shop(properties.toArray(String[]::new));
    }

    private void assertSavesAfterTheSeed(ConfigurableApplicationContext context) {
        assertThat(Apps.save(context)).isGreaterThan(apps.database.number("SELECT id FROM item WHERE name = 'seed'"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"flyway", "liquibase", "script", "ddl-auto"})
    void theFirstMigrationCanMint(String tool) throws IOException {
        assertSavesAfterTheSeed(start(tool, SEEDED));
    }

    @Test
    void theApplicationsDatabaseMintsWhereTheLeasesAreInAnother() throws IOException {
        try (TestDatabase leases = TestDatabase.create();
                ConfigurableApplicationContext context = start("flyway", SEEDED, Apps.asLeaseDatabase(leases))) {
            assertSavesAfterTheSeed(context);

            assertThat(leases.rows("SELECT worker_id FROM firn_ids.reserved_workers"))
                    .isEqualTo(apps.database.rows("SELECT firn_ids.id_worker(id) FROM item WHERE name = 'seed'"));
            assertThat(apps.database.heldWorkers()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"flyway", "liquibase", "script"})
    void aMigrationThatCreatesFirnsSchemaIsToldTheCure(String tool) throws IOException {
        Throwable failure = catchThrowable(() -> start(tool, "create schema firn_ids;\n" + SEEDED));

        assertThat(new SchemaExistsAnalyzer(new StandardEnvironment())
                        .analyze(failure)
                        .getAction())
                .contains("CREATE SCHEMA IF NOT EXISTS");
        assertSavesAfterTheSeed(start(tool, "create schema if not exists firn_ids;\n" + SEEDED));
    }

    @Test
    void flywayGoesFirstWhereItIsGivenFirnsSchema() throws IOException {
        assertThat(Apps.save(start(
                        "flyway",
                        "CREATE TABLE item (id bigint PRIMARY KEY, name varchar(255));",
                        "spring.flyway.schemas=public,firn_ids")))
                .isPositive();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void firnsFilesMayBeAmongTheApplicationsOwn(boolean migrate) throws IOException {
        assertSavesAfterTheSeed(start(
                "flyway",
                firnsFiles() + "SELECT firn_ids.record_layout(); SELECT firn_ids.start_minting();" + SEEDED,
                "firn.migrate=" + migrate));
    }

    @Test
    void aRoleThatGetsItsRightsFromTheMigrationsStartsAfterThem() throws IOException {
        TestDatabase role = apps.database.asNewRole();
        String grants =
                "GRANT USAGE ON SCHEMA firn_ids TO %1$s; GRANT SELECT, INSERT, UPDATE ON ALL TABLES IN SCHEMA firn_ids TO %1$s;";

        ConfigurableApplicationContext context =
                start("flyway", firnsFiles() + grants.formatted(role.user()), Apps.asLeaseDatabase(role));

        assertThat(context.getBean(IdGenerator.class).next()).isPositive();
        assertThat(apps.database.number("SELECT firn_ids.next_id()")).isPositive();
    }

    @Test
    void severalDatabasesWithNoPrimaryAreNotGuessedAt() {
        Apps.bare()
                .withPropertyValues(Apps.asLeaseDatabase(apps.database))
                .withPropertyValues("firn.sql-minting=true")
                .withBean("one", DataSource.class, apps.database::dataSource)
                .withBean("two", DataSource.class, apps.database::dataSource)
                .run(context -> assertThat(Apps.analysisOf(context.getStartupFailure()))
                        .contains("firn.sql-minting", "sqlMintingIn"));
    }

    @Test
    void anApplicationOnAnotherDatabaseIsToldThatSqlMintingIsTheCause() {
        Apps.bare()
                .withPropertyValues(Apps.asLeaseDatabase(apps.database))
                .withPropertyValues("firn.sql-minting=true")
                .withBean(DataSource.class, () -> new DriverManagerDataSource("jdbc:h2:mem:"))
                .run(context -> assertThat(Apps.analysisOf(context.getStartupFailure()))
                        .contains("firn.sql-minting needs PostgreSQL", "H2", "Remove firn.sql-minting")
                        .doesNotContain("firn.datasource.url"));
    }

    @Test
    void aRefusalThatNoMigrationCuresStillStopsTheStart() {
        assertThat(Apps.analysisOf(catchThrowable(
                        () -> start("flyway", "SELECT 1", Apps.asLeaseDatabase(apps.database.asNewRole())))))
                .contains("permission denied");
    }

    private static String firnsFiles() throws IOException {
        StringBuilder sql = new StringBuilder();
        try (var files = Files.list(Checkout.file("id-core/src/main/resources/firn/migration"))) {
            for (Path file : files.sorted().toList()) {
                sql.append(Files.readString(file));
            }
        }
        return sql.toString();
    }
}
