package dev.firn.spring.database;

import dev.firn.IdGenerator;
import dev.firn.LeaseDatabaseException;
import dev.firn.internal.Generators;
import dev.firn.internal.settings.Setting;
import dev.firn.internal.settings.Settings;
import dev.firn.spring.flyway.PrivateFlyway;
import dev.firn.spring.settings.TrainingRun;
import java.lang.System.Logger.Level;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;

/** Makes the one generator of an application context. */
public final class ContextGenerators {
    private ContextGenerators() {}

    public static IdGenerator create(
            Settings settings, ObjectProvider<DataSource> qualified, ConfigurableApplicationContext context) {
        return Generators.withFixedWorkerIfSet(settings).orElseGet(() -> {
            try {
                return leased(settings, new LeaseDatabase(settings, qualified, context), context);
            } catch (LeaseDatabaseException e) {
                if (!InMemoryShortcut.appliesAfter(e, settings, context)) {
                    throw e;
                }
                System.getLogger("dev.firn")
                        .log(
                                Level.INFO,
                                "The test's database is in this JVM's memory, so worker 0 is used with no lease.");
                return Generators.withFixedWorker(settings, 0, Clock.systemUTC());
            }
        });
    }

    private static IdGenerator leased(Settings settings, LeaseDatabase database, ApplicationContext context) {
        if (!settings.isOn(Setting.MIGRATE)) {
            ApplicationMigrations.awaitIn(context);
        }
        DataSource direct = database.direct();
        Consumer<Map<String, String>> migrator = ApplicationMigrations.useFlyway(context)
                ? scripts -> PrivateFlyway.migrate(direct, settings.get(Setting.SCHEMA, String.class), scripts)
                : null;
        List<DataSource> minters = settings.isOn(Setting.SQL_MINTING) ? database.minters() : List.of();
        String application = context.getEnvironment().getProperty("spring.application.name", "");
        ContextGenerator generator = new ContextGenerator(
                () -> Generators.leased(settings, direct, Clock.systemUTC(), migrator, minters, application),
                settings.layout(),
                context);
        // A training run stops no bean. Every process restored from its checkpoint would share the lease, and its exit
        // would leave it held.
        if (!TrainingRun.isUnderWay()) {
            generator.start();
        }
        return generator;
    }
}
