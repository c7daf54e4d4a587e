package dev.firn.spring.flyway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.firn.Firn;
import dev.firn.IdGenerator;
import dev.firn.spring.Apps;
import dev.firn.testdb.Checkout;
import dev.firn.testdb.PgBouncer;
import dev.firn.testdb.Programs;
import dev.firn.testdb.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Year;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

class PrivateFlywayTest {
    private static final String OWN_HISTORY =
            "SELECT version FROM public.flyway_schema_history WHERE type = 'SQL' ORDER BY installed_rank";
    private static final String FIRN_HISTORY =
            "SELECT version FROM firn_ids.flyway_schema_history WHERE version IS NOT NULL ORDER BY installed_rank";
    private static final String ITEM = "CREATE TABLE item (id bigint PRIMARY KEY, name varchar(255));";
    private static final List<String> VERSIONS =
            IntStream.rangeClosed(1, 17).mapToObj("9.%02d"::formatted).toList();

    @AutoClose
    private final Apps apps = new Apps();

    @TempDir
    Path scripts;

    private void script(int version, String sql) throws IOException {
        Files.writeString(scripts.resolve("V" + version + "__step.sql"), sql);
    }

    private long saveWithFlyway(String... more) {
        Stream<String> flyway = Stream.of(
                "spring.flyway.enabled=true",
                "spring.flyway.locations=filesystem:" + scripts,
                "spring.jpa.hibernate.ddl-auto=none");
        try (ConfigurableApplicationContext context =
                apps.shop(Stream.concat(flyway, Stream.of(more)).toArray(String[]::new))) {
            return Apps.save(context);
        }
    }

    private static String firnSql(String file) throws IOException {
        try (InputStream in = Firn.class.getResourceAsStream("/firn/migration/" + file)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    @Test
    @Tag("long")
    void anApplicationAtV57AddsTheStarterAndThenV58() throws IOException {
        for (int version = 1; version <= 57; version++) {
            script(version, version == 1 ? ITEM : "SELECT 1");
        }
        saveWithFlyway("firn.unsafe-fixed-worker=0");

        saveWithFlyway();
        script(58, "SELECT 1");
        saveWithFlyway();

        assertThat(apps.database.rows(OWN_HISTORY))
                .isEqualTo(
                        IntStream.rangeClosed(1, 58).mapToObj(Integer::toString).toList());
        assertThat(apps.database.rows(FIRN_HISTORY)).isEqualTo(VERSIONS);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void onAnEmptyDatabaseTheApplicationsV1StillRuns(boolean baselineOnMigrate) throws IOException {
        script(1, ITEM);

        assertThat(saveWithFlyway("spring.flyway.baseline-on-migrate=" + baselineOnMigrate))
                .isPositive();
        assertThat(apps.database.rows(OWN_HISTORY)).containsExactly("1");
    }

    @Test
    void flywayTakesOverASchemaThatWasBegunOverJdbc() throws IOException {
        apps.database.execute(firnSql("V1__worker_leases.sql"));
        script(1, ITEM);

        saveWithFlyway();

        assertThat(apps.database.rows(FIRN_HISTORY))
                .startsWith("0")
                .containsSequence(VERSIONS)
                .hasSize(1 + VERSIONS.size());
    }

    @Test
    void tablesButNoFlywayGetNoHistory() {
        apps.database.execute(ITEM);

        assertThat(Apps.save(apps.shop())).isPositive();
        assertThat(apps.database.rows("SELECT tablename FROM pg_tables WHERE tablename LIKE 'flyway%'"))
                .isEmpty();
    }

    @Test
    @Tag("long")
    void liquibaseIsUndisturbed() throws IOException {
        Path changes = Files.writeString(
                scripts.resolve("changes.sql"), "--liquibase formatted sql\n\n--changeset shop:1\n" + ITEM);

        Apps.save(apps.shop(
                "spring.liquibase.enabled=true",
                "spring.liquibase.change-log=" + changes.toUri(),
                "spring.liquibase.analytics-enabled=false",
                "spring.jpa.hibernate.ddl-auto=none"));

        assertThat(apps.database.rows("SELECT id FROM databasechangelog")).containsExactly("1");
    }

    @Test
    @Tag("long")
    void aTeamCanRunTheSqlAmongItsOwnMigrations() throws IOException {
        script(1, ITEM);
        assertThat(Apps.analysisOf(catchThrowable(() -> saveWithFlyway("firn.migrate=false"))))
                .contains("firn.migrate is false. | Have ", "V9_01__storage.sql");

        copyFirnFiles("V9_*");
        assertThat(saveWithFlyway("firn.migrate=false")).isPositive();
    }

    private void copyFirnFiles(String pattern) throws IOException {
        for (Resource file :
                new PathMatchingResourcePatternResolver().getResources("classpath*:firn/migration/" + pattern)) {
            Files.writeString(scripts.resolve(file.getFilename()), file.getContentAsString(UTF_8));
        }
    }

    @Test
    @Tag("long")
    void copiesOfEveryFileMayRunAfterTheStarterHasMadeTheSchema() throws IOException {
        copyFirnFiles("*");
        script(10, ITEM);

        assertThat(saveWithFlyway("firn.sql-minting=true")).isPositive();

        assertThat(apps.database.rows("SELECT firn_ids.next_id() > 0, not_before_ms FROM firn_ids.layout"))
                .containsExactly("t|0");
    }

    @Test
    @Tag("long")
    void theManualsLiquibaseChangelogMakesTheSchema() throws IOException {
        String manual = Files.readString(Checkout.file("docs/configuration.md"));
        Path changes = Files.writeString(
                scripts.resolve("changes.yaml"),
                manual.split("```yaml\n(?=databaseChangeLog)")[1].split("```")[0]);

        assertThat(Apps.save(apps.shop(
                        "firn.migrate=false",
                        "spring.liquibase.enabled=true",
                        "spring.liquibase.change-log=" + changes.toUri(),
                        "spring.liquibase.analytics-enabled=false")))
                .isPositive();

        assertThat(apps.database.number("SELECT count(*) FROM databasechangelog"))
                .isGreaterThanOrEqualTo(VERSIONS.size());
    }

    @Test
    @Tag("long")
    void aPublicationStopsTheFirstStartUntilMigrateIsSetAndThenGetsOnlyFirnsOwnTables() throws IOException {
        script(1, ITEM);
        apps.database.execute("CREATE PUBLICATION everything FOR ALL TABLES");
        assertThat(Apps.analysisOf(catchThrowable(this::saveWithFlyway))).contains("publication everything");

        saveWithFlyway("firn.migrate=true");

        assertThat(apps.database.rows("SELECT tablename FROM pg_publication_tables WHERE schemaname = 'firn_ids'"))
                .containsExactlyInAnyOrder("layout", "worker_leases", "lease_history");
    }

    @Test
    @Tag("long")
    void aLayoutThatEndsSoonStopsTheFirstStartUnlessItsTimestampBitsAreSet() {
        assertThat(Apps.analysisOf(catchThrowable(
                        () -> apps.shop("firn.worker-bits=14", "firn.epoch=" + Year.now(UTC) + "-01-01"))))
                .contains("in less than 10 years", "firn.timestamp-bits=37");
        assertThat(apps.database.rows("SELECT FROM firn_ids.layout")).isEmpty();

        assertThat(Apps.save(apps.shop(
                        "firn.worker-bits=13", "firn.epoch=" + Year.now(UTC) + "-01-01", "firn.timestamp-bits=38")))
                .isPositive();
    }

    @Test
    @Tag("long")
    void aRoleWithoutDdlRightsIsToldWhatToRunAndThenStarts() throws IOException {
        TestDatabase role = apps.database.asNewRole();
        script(1, ITEM);
        assertThat(Apps.analysisOf(catchThrowable(() -> saveWithFlyway(Apps.asLeaseDatabase(role)))))
                .contains("permission denied", "V9_01__storage.sql", "GRANT USAGE");

        saveWithFlyway();
        apps.database.execute(
                "GRANT USAGE ON SCHEMA firn_ids TO %1$s; GRANT SELECT, INSERT, UPDATE ON firn_ids.layout, firn_ids.worker_leases TO %1$s"
                        .formatted(role.user()));
        assertThat(saveWithFlyway(Apps.asLeaseDatabase(role))).isPositive();
    }

    @Test
    void behindPgBouncerTheSchemaIsMadeWithoutFlywaysSessionSettings() throws IOException {
        Optional<String> program = Programs.find("pgbouncer");
        assumeTrue(program.isPresent(), "pgbouncer is not installed");
        try (PgBouncer bouncer = new PgBouncer(program.get(), apps.database)) {
            Apps.bare()
                    .withPropertyValues(Apps.asLeaseDatabase(bouncer.database()))
                    .run(context -> assertThat(
                                    context.getBean(IdGenerator.class).next())
                            .isPositive());

            assertThat(apps.database.rows("SELECT tablename FROM pg_tables WHERE schemaname = 'firn_ids'"))
                    .containsExactlyInAnyOrder("layout", "worker_leases", "lease_history");
        }
    }

    @Test
    @Tag("long")
    void instancesWithAndWithoutFlywayMigrateAtOnce() {
        ExecutorService threads = Executors.newFixedThreadPool(6);
        List<CompletableFuture<Void>> starts = IntStream.range(0, 6)
                .mapToObj(i -> CompletableFuture.runAsync(
                        () -> Apps.bare()
                                .withPropertyValues(Apps.asLeaseDatabase(apps.database))
                                .withPropertyValues("spring.flyway.enabled=" + (i % 3 > 0), "firn.schema=user")
                                .run(context -> assertThat(context).hasNotFailed()),
                        threads))
                .toList();
        threads.shutdown();

        starts.forEach(CompletableFuture::join);
        assertThat(apps.database.number("SELECT count(*) FROM \"user\".lease_states"))
                .isEqualTo(1024);
    }
}
