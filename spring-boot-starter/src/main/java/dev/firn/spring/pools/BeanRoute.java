package dev.firn.spring.pools;

import dev.firn.internal.connect.Destination;
import dev.firn.internal.connect.Route;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Follows a {@code DataSource} bean: to the pool that it stands for now, and to a bean that takes its place. */
public final class BeanRoute implements Route {
    private final ConfigurableListableBeanFactory beans;
    private final @Nullable String name;
    private volatile DataSource source;
    private volatile Destination last;

    /** The first look is on the caller's thread, since it may create a scoped bean, under locks that the caller holds. */
    public BeanRoute(DataSource source, ConfigurableListableBeanFactory beans) {
        this.beans = beans;
        this.source = source;
        name = Stream.of(beans.getBeanNamesForType(DataSource.class))
                .filter(it -> beans.containsSingleton(it) && source.equals(beans.getSingleton(it)))
                .findFirst()
                .orElse(null);
        last = Destination.withFallback(source);
        last = destination();
    }

    @Override
    public Destination destination() {
        if (name != null && beans.containsSingleton(name) && beans.getSingleton(name) instanceof DataSource now) {
            source = now;
        }
        try {
            last = Pools.destinationOf(source);
        } catch (RuntimeException e) {
            // A proxy has no target, as while the context closes, and the lease is still to be released.
        }
        return last;
    }
}
