package dev.firn.upgrade;

import static org.springframework.boot.convert.DurationStyle.detectAndParse;

import dev.firn.Firn;
import dev.firn.LeasedIdGenerator;
import java.time.Clock;
import java.util.Map;
import org.postgresql.ds.PGSimpleDataSource;

/** A generator from the builder. */
final class CoreNode extends GeneratorNode {
    private final LeasedIdGenerator ids;

    CoreNode(Map<String, String> settings) {
        PGSimpleDataSource source = new PGSimpleDataSource();
        Firn.Builder builder = Firn.builder(source);
        settings.forEach((name, value) -> {
            switch (name) {
                case "spring.datasource.url" -> source.setUrl(value);
                case "spring.datasource.username" -> source.setUser(value);
                case "spring.datasource.password" -> source.setPassword(value);
                case "firn.migrate" -> builder.migrate(Boolean.parseBoolean(value));
                case "firn.sql-minting" -> builder.sqlMinting(Boolean.parseBoolean(value));
                case "firn.lease-duration" -> builder.leaseDuration(detectAndParse(value));
                case "firn.renewal-period" -> builder.renewalPeriod(detectAndParse(value));
                case "firn.quarantine" -> builder.quarantine(detectAndParse(value));
                case "firn.start-timeout" -> builder.startTimeout(detectAndParse(value));
                case "firn.worker-range" ->
                    builder.workerRange(Integer.parseInt(value.split("-")[0]), Integer.parseInt(value.split("-")[1]));
                case "clock-offset" -> builder.clock(Clock.offset(Clock.systemUTC(), detectAndParse(value)));
                default -> throw new IllegalArgumentException("CoreNode has no case for " + name);
            }
        });
        ids = builder.start();
    }

    @Override
    LeasedIdGenerator ids() {
        return ids;
    }

    @Override
    public void close() {
        ids.close();
    }
}
