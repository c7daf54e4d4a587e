package dev.firn.pools;

import static org.awaitility.Awaitility.await;

import dev.firn.IdGenerator;
import dev.firn.LeasedIdGenerator;
import dev.firn.spring.FirnAutoConfiguration;
import dev.firn.testdb.TestDatabase;
import java.time.Duration;
import org.awaitility.core.ConditionFactory;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** Starts the starter with a short lease, and shows who renews it. */
final class Leases {
    private Leases() {}

    static ApplicationContextRunner starter() {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(FirnAutoConfiguration.class))
                .withPropertyValues(
                        "firn.lease-duration=4s", "firn.renewal-period=300ms", "spring.flyway.enabled=false");
    }

    static LeasedIdGenerator generatorOf(ApplicationContext context) {
        return (LeasedIdGenerator) context.getBean(IdGenerator.class);
    }

    static ConditionFactory patiently() {
        return await().dontCatchUncaughtExceptions().atMost(Duration.ofSeconds(60));
    }

    static void awaitRenewals(LeasedIdGenerator ids, int count) {
        long before = ids.status().renewals() - ids.status().renewalFailures();
        patiently().until(() -> ids.status().renewals() - ids.status().renewalFailures() >= before + count);
    }

    /** Waits for a renewal in a session for which an SQL expression has a value. */
    static void awaitRenewalWith(TestDatabase database, String expression, String value) {
        database.execute("""
                CREATE TABLE IF NOT EXISTS seen (value text);
                GRANT ALL ON seen TO PUBLIC;
                CREATE OR REPLACE FUNCTION spy() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                    INSERT INTO public.seen SELECT %s;
                    RETURN NULL;
                END $$;
                DROP TRIGGER IF EXISTS spy ON firn_ids.worker_leases;
                CREATE TRIGGER spy AFTER UPDATE ON firn_ids.worker_leases FOR EACH ROW EXECUTE FUNCTION spy()
                """.formatted(expression));
        patiently().until(() -> database.rows("SELECT value FROM seen").contains(value));
    }

    /** Returns the database as seen by a new role that may do anything. */
    static TestDatabase asAnotherOwner(TestDatabase database) {
        TestDatabase other = database.asNewRole();
        database.execute("ALTER ROLE " + other.user() + " SUPERUSER");
        return other;
    }
}
