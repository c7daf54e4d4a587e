package dev.firn.examples.schemes;

import com.zaxxer.hikari.HikariDataSource;
import dev.firn.testdb.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import javax.sql.DataSource;
import net.ttddyy.dsproxy.support.ProxyDataSourceBuilder;

/** Connection pools that count the statements and batches sent through them. */
final class Pools implements AutoCloseable {
    private final LongAdder roundTrips = new LongAdder();
    private final List<HikariDataSource> pools = new ArrayList<>();

    DataSource open(TestDatabase database) {
        HikariDataSource pool = new HikariDataSource();
        pool.setDataSource(database.dataSource());
        pool.setMaximumPoolSize(2);
        pool.setConnectionTimeout(1000);
        pools.add(pool);
        return ProxyDataSourceBuilder.create(pool)
                .afterQuery((execution, queries) -> roundTrips.increment())
                .build();
    }

    long roundTrips() {
        return roundTrips.sum();
    }

    @Override
    public void close() {
        pools.forEach(HikariDataSource::close);
    }
}
