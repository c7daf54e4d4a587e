package dev.firn.spring.database;

import dev.firn.IdGenerationException;
import dev.firn.internal.connect.OtherProduct;
import dev.firn.internal.connect.Route;
import dev.firn.internal.settings.Setting;
import dev.firn.internal.settings.Settings;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.context.ApplicationContext;

/**
 * Says when a test may go without a lease: when all its databases are in this JVM's memory. Outside tests such a database
 * may be an accident of the class path, in a fleet whose IDs go elsewhere. So may the test libraries, and therefore only
 * a context that Spring's test framework has started counts as a test.
 */
final class InMemoryShortcut {
    /** The bean that {@link TestContexts} adds. */
    record StartedByATest() {}

    private InMemoryShortcut() {}

    static boolean appliesAfter(IdGenerationException refusal, Settings settings, ApplicationContext context) {
        if (!isInMemory(refusal.getCause())
                || settings.read(Setting.DATASOURCE_URL).isPresent()
                || !context.containsBean(StartedByATest.class.getName())) {
            return false;
        }
        // A slice usually leaves the HTTP service out. It replaces only the primary DataSource, so others may be
        // absent.
        boolean slice = context.getBeanNamesForType(TestSliceAutoConfiguration.class).length > 0;
        boolean servesIds = settings.isOn(Setting.HTTP_ENABLED)
                && (!slice || context.containsBean("dev.firn.spring.http.HttpAutoConfiguration"));
        return !servesIds
                && BeanFactoryUtils.beansOfTypeIncludingAncestors(context, DataSource.class).values().stream()
                        .allMatch(source -> keepsNothing(source, slice));
    }

    private static boolean keepsNothing(DataSource source, boolean mayBeAbsent) {
        try (Connection postgres = Route.of(source).getConnection()) {
            return false;
        } catch (OtherProduct other) {
            return other.isInMemory();
        } catch (SQLException | RuntimeException noAnswer) {
            return mayBeAbsent;
        }
    }

    private static boolean isInMemory(@Nullable Throwable failure) {
        return failure instanceof OtherProduct other && other.isInMemory();
    }
}
