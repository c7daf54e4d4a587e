package dev.firn.spring.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.firn.IdGenerator;
import dev.firn.LeasedIdGenerator;
import dev.firn.spring.Apps;
import dev.firn.spring.FirnAutoConfiguration;
import dev.firn.testdb.Ports;
import dev.firn.testdb.TestDatabase;
import java.nio.file.Path;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.h2.tools.Server;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** A test goes without a lease only where its IDs cannot leave this JVM. */
class InMemoryShortcutTest {
    private static final String IN_MEMORY = "jdbc:h2:mem:shortcut";

    private static ApplicationContextRunner on(String url) {
        return Apps.bare()
                .withInitializer(context ->
                        new TestContexts().createContextCustomizer(null, null).customizeContext(context, null))
                .withBean("main", DataSource.class, () -> new DriverManagerDataSource(url), it -> it.setPrimary(true));
    }

    private static void assertUsesWorker(int worker, ApplicationContextRunner runner) {
        runner.run(context -> {
            IdGenerator ids = context.getBean(IdGenerator.class);
            assertThat(ids).isNotInstanceOf(LeasedIdGenerator.class);
            assertThat(ids.layout().decode(ids.next()).workerId()).isEqualTo(worker);
        });
    }

    private static void assertRefused(ApplicationContextRunner runner) {
        runner.run(context -> assertThat(Apps.analysisOf(context.getStartupFailure()))
                .contains("the database is H2", "firn.unsafe-fixed-worker=0"));
    }

    @Test
    void aDatabaseInMemoryNeedsNoSetting() {
        assertUsesWorker(0, on(IN_MEMORY));
        assertUsesWorker(
                0, on(IN_MEMORY).withBean(DataSource.class, () -> new DriverManagerDataSource("jdbc:h2:mem:")));
        assertUsesWorker(9, on(IN_MEMORY).withPropertyValues("firn.unsafe-fixed-worker=9"));
    }

    @Test
    void aFileOrAServersMemoryIsRefused(@TempDir Path folder) throws SQLException {
        assertRefused(on("jdbc:h2:file:" + folder.resolve("shop")));

        System.setProperty("h2.bindAddress", "127.0.0.1");
        Server server = Server.createTcpServer("-tcpPort", "" + Ports.free(), "-ifNotExists")
                .start();
        try {
            assertRefused(on("jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/mem:shop"));
        } finally {
            server.stop();
        }
    }

    @Test
    void idsThatMayGoElsewhereAreRefused() {
        assertRefused(on(IN_MEMORY).withPropertyValues("firn.http.enabled=true"));
        assertRefused(Apps.bare().withPropertyValues("firn.datasource.url=" + IN_MEMORY));
        try (TestDatabase shared = TestDatabase.create()) {
            assertRefused(on(IN_MEMORY).withBean(DataSource.class, shared::dataSource));
            assertRefused(slice().withBean(DataSource.class, shared::dataSource));
        }
    }

    private static ApplicationContextRunner slice() {
        return on(IN_MEMORY).withUserConfiguration(TestSliceAutoConfiguration.class);
    }

    @Test
    void onlyASliceMayHaveASecondDatabaseThatDoesNotAnswer() {
        DataSource absent = new DriverManagerDataSource("jdbc:postgresql://127.0.0.1:" + Ports.free() + "/absent");

        assertUsesWorker(0, slice().withBean(DataSource.class, () -> absent));
        assertRefused(on(IN_MEMORY).withBean(DataSource.class, () -> absent));
    }

    @Test
    void anApplicationIsRefusedThoughItHasTheTestLibrariesOnItsClassPath() {
        AnnotationConfigApplicationContext application = new AnnotationConfigApplicationContext();
        application.registerBean(DataSource.class, () -> new DriverManagerDataSource(IN_MEMORY));
        application.register(FirnAutoConfiguration.class);

        try (application) {
            assertThat(Apps.analysisOf(catchThrowable(application::refresh))).contains("the database is H2");
        }
    }
}
