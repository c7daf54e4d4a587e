package dev.firn.hibernate.wiring;

import static java.util.Objects.requireNonNull;

import dev.firn.IdGenerator;
import dev.firn.IdLayout;
import dev.firn.LeasedIdGenerator;
import dev.firn.internal.Generators;
import dev.firn.internal.connect.CloseAction;
import dev.firn.internal.connect.ConnectorDataSource;
import dev.firn.internal.settings.Checks;
import dev.firn.internal.settings.Setting;
import dev.firn.internal.settings.Settings;
import java.sql.Connection;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.hibernate.boot.Metadata;
import org.hibernate.engine.jdbc.connections.internal.UserSuppliedConnectionProviderImpl;
import org.hibernate.engine.jdbc.connections.spi.ConnectionProvider;
import org.hibernate.service.Service;
import org.hibernate.service.ServiceRegistry;
import org.jspecify.annotations.Nullable;

/**
 * Where the generators of one service registry get their IDs: from the generator that was supplied, or from a lease that
 * lasts while a factory is open.
 */
final class IdSource implements Service {
    private final PersistenceSettings settings;
    private final ServiceRegistry services;
    private final List<SnowflakeGenerator> installed = new CopyOnWriteArrayList<>();
    private volatile @Nullable IdGenerator generator;
    private @Nullable LeasedIdGenerator ownLease;
    private int openFactories;

    IdSource(PersistenceSettings settings, ServiceRegistry services) {
        this.settings = settings;
        this.services = services;
        generator = settings.supplied();
    }

    Settings settings() {
        return settings.values();
    }

    void completeSettings(Map<String, Object> ofTheFactory) {
        settings.complete(ofTheFactory);
    }

    Optional<IdGenerator> generator() {
        return Optional.ofNullable(generator);
    }

    void expect(SnowflakeGenerator generator) {
        installed.add(generator);
    }

    List<SnowflakeGenerator> generatorsIn(Metadata metadata) {
        return installed.stream().filter(it -> it.isIn(metadata)).toList();
    }

    boolean madeItsOwn() {
        return generator != null && settings.supplied() == null;
    }

    IdLayout layout() {
        IdGenerator present = generator;
        return present == null ? settings().layout() : present.layout();
    }

    /** Tells whether the start is meant to go without the application's database. */
    boolean startsOffline() {
        return settings.offline()
                || services.getService(ConnectionProvider.class) instanceof UserSuppliedConnectionProviderImpl;
    }

    long next() {
        return requireNonNull(
                        generator,
                        "The session factory has not finished starting, or has no connections of its own and so needs firn.datasource.url.")
                .next();
    }

    /**
     * The schema tool may use Firn's functions, and {@code next_id()} even if no entity needs Firn. But where Firn does not
     * migrate, the tool's scripts may be what creates the lease schema.
     */
    boolean precedesSchemaTool(boolean entitiesNeedIds) {
        return mintsInSql() || (entitiesNeedIds && settings().isOn(Setting.MIGRATE));
    }

    private boolean mintsInSql() {
        return settings().isOn(Setting.ENABLED) && settings().isOn(Setting.SQL_MINTING);
    }

    /** Returns whether the factory must call {@link #close}. */
    synchronized boolean open() {
        if (onlyDescribesMappings()) {
            return false;
        }
        if (openFactories == 0 && settings.supplied() == null) {
            generator = Generators.withFixedWorkerIfSet(settings()).orElseGet(this::lease);
        }
        openFactories++;
        return true;
    }

    /** Build tools, such as Spring Data's ahead-of-time step, make a factory that has no database at all. */
    private boolean onlyDescribesMappings() {
        return settings.supplied() == null
                && settings().read(Setting.UNSAFE_FIXED_WORKER).isEmpty()
                && ConnectorDataSource.configured(settings()).isEmpty()
                && services.getService(ConnectionProvider.class) instanceof UserSuppliedConnectionProviderImpl;
    }

    synchronized void close() {
        if (--openFactories == 0 && ownLease != null) {
            ownLease.close();
        }
    }

    private IdGenerator lease() {
        settings.checkMayLease();
        Optional<DataSource> apart = ConnectorDataSource.configured(settings());
        ConnectionProvider provider = services.getService(ConnectionProvider.class);
        boolean hasOneDatabase = provider != null && !(provider instanceof UserSuppliedConnectionProviderImpl);
        ownLease = Generators.leased(
                settings(),
                apart.orElseGet(this::hibernatesConnections),
                Clock.systemUTC(),
                null,
                mintsInSql() && apart.isPresent() && hasOneDatabase ? List.of(hibernatesConnections()) : List.of(),
                "");
        return ownLease;
    }

    private DataSource hibernatesConnections() {
        ConnectionProvider provider = services.getService(ConnectionProvider.class);
        if (provider == null) {
            throw Checks.refused(
                    "firn.datasource.url is not set, and Hibernate has a connection per tenant.",
                    "Set it to the one database that holds the leases of all tenants.");
        }
        // Hibernate's built-in pool hands out bare connections, which go back through the provider.
        return (ConnectorDataSource) () -> {
            Connection connection = provider.getConnection();
            return CloseAction.by(() -> provider.closeConnection(connection), connection);
        };
    }
}
