package dev.firn.spring.database;

import dev.firn.internal.connect.ConnectorDataSource;
import dev.firn.internal.settings.Checks;
import dev.firn.internal.settings.Settings;
import dev.firn.spring.pools.BeanRoute;
import dev.firn.spring.pools.Pools;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;

/** Finds the database that holds the leases, and the application's own. Both are reached beside the application's pool. */
final class LeaseDatabase {
    private static final String R2DBC = "io.r2dbc.spi.ConnectionFactory";
    private static final Pattern R2DBC_URL = Pattern.compile(
            "r2dbcs?:(?:\\w+:)*postgres(?:ql)?:(?:\\w+:)?//(?:[^/?]*@)?([\\w.:,\\[\\]-]+/[\\w-]+)(?:\\?[^@]*)?");
    private static final String CURE =
            "Set firn.datasource.url, or annotate the DataSource bean of one PostgreSQL database with @FirnDataSource.";

    private final Optional<DataSource> configured;
    private final ObjectProvider<DataSource> qualified;
    private final ConfigurableApplicationContext context;

    LeaseDatabase(Settings settings, ObjectProvider<DataSource> qualified, ConfigurableApplicationContext context) {
        this.configured = ConnectorDataSource.configured(settings);
        this.qualified = qualified;
        this.context = context;
    }

    DataSource direct() {
        return configured.orElseGet(() -> follow(qualified.getIfUnique(this::onlyOrPrimary)));
    }

    /** Returns the application's database if the leases were put somewhere on purpose, or else nothing. */
    List<DataSource> minters() {
        DataSource chosen = qualified.getIfUnique();
        if (configured.isEmpty() && chosen == null) {
            return List.of();
        }
        DataSource primary = context.getBeanProvider(DataSource.class).getIfUnique();
        List<DataSource> candidates = primary != null
                ? List.of(primary)
                : context.getBeansOfType(DataSource.class).values().stream()
                        .filter(it -> !it.equals(chosen))
                        .toList();
        if (candidates.size() > 1 || candidates.stream().anyMatch(it -> !it.equals(chosen) && Pools.routes(it))) {
            throw Checks.refused(
                    "firn.sql-minting is true, but the application routes between databases, or has several and no primary.",
                    "Remove the setting. Call start_minting() in the database of the leases, or name the shards in Firn.builder(leases).sqlMintingIn(shards).");
        }
        return candidates.stream().map(this::follow).toList();
    }

    private DataSource follow(DataSource bean) {
        return new BeanRoute(bean, context.getBeanFactory());
    }

    private boolean hasR2dbc() {
        return ClassUtils.isPresent(R2DBC, context.getClassLoader())
                && context.getBeanNamesForType(
                                        ClassUtils.resolveClassName(R2DBC, context.getClassLoader()), true, false)
                                .length
                        > 0;
    }

    /** Takes only the hosts and the database, because the rest may hold a password. */
    private String jdbcUrlOfR2dbc() {
        Matcher url = R2DBC_URL.matcher(
                context.getEnvironment().getProperty("spring.r2dbc.url", "").strip());
        return "jdbc:postgresql://" + (url.matches() ? url.group(1) : "host:port/database");
    }

    /** The bean reflects {@code spring.datasource.*}, service connections and the application's own code alike. */
    private DataSource onlyOrPrimary() {
        DataSource source = context.getBeanProvider(DataSource.class).getIfUnique();
        if (source == null) {
            String[] names = context.getBeanNamesForType(DataSource.class);
            if (names.length == 0 && hasR2dbc()) {
                throw Checks.refused(
                        "firn.datasource.url is not set, and the application reaches its database only through R2DBC. Firn keeps its lease over JDBC, on a thread of its own.",
                        "Set firn.datasource.url=" + jdbcUrlOfR2dbc()
                                + ", firn.datasource.username and firn.datasource.password, and add the dependency org.postgresql:postgresql.");
            }
            throw Checks.refused(
                    "firn.datasource.url is not set, and the application has "
                            + (names.length == 0
                                    ? "no DataSource"
                                    : "several DataSource beans (" + String.join(", ", names) + ") with no primary")
                            + ".",
                    CURE);
        }
        if (Pools.routes(source)) {
            throw Checks.refused(
                    "firn.datasource.url is not set, and the application's DataSource routes between databases, while all tenants must share one lease table.",
                    CURE + " If it only ever switches from one primary to the next, annotate the routing one.");
        }
        return source;
    }
}
