package dev.firn.spring.oldkeys;

import dev.firn.IdGenerationException;
import dev.firn.IdGenerator;
import dev.firn.internal.settings.Setting;
import dev.firn.internal.settings.Settings;
import dev.firn.spring.database.GeneratorOnDemand;
import dev.firn.spring.settings.FirnProperties;
import java.util.function.LongPredicate;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;

/**
 * Tells which raw keys {@code firn.public-id.accept-raw-up-to} admits in place of a public ID. It admits none until it has made
 * sure that the limit lies below every ID that Firn may have minted.
 */
public final class RawKeyLimit implements LongPredicate, SmartLifecycle {
    private final ConfigurableApplicationContext context;
    private final Settings settings;
    private volatile long highest = -1;
    private volatile boolean running;

    public RawKeyLimit(ConfigurableApplicationContext context) {
        this.context = context;
        this.settings = new FirnProperties(context).values();
    }

    @Override
    public boolean test(long key) {
        return key >= 0 && key <= highest;
    }

    @Override
    public void start() {
        settings.find(Setting.PUBLIC_ID_ACCEPT_RAW_UP_TO, Long.class)
                .filter(limit -> limit > 0)
                .ifPresent(limit -> highest = checked(limit));
        running = true;
    }

    private long checked(long limit) {
        IdGenerator generator = GeneratorOnDemand.appliesIn(context.getBeanFactory())
                ? null
                : context.getBeanProvider(IdGenerator.class).getIfUnique();
        long lowest = OldKeys.lowestMinted(generator == null ? settings.layout() : generator.layout(), generator);
        if (limit >= lowest) {
            throw new IdGenerationException(
                    Setting.PUBLIC_ID_ACCEPT_RAW_UP_TO.key() + " is " + limit + ", but Firn may have minted keys from "
                            + lowest + " on, and those must not be accepted raw.",
                    "Set it to the highest key from before Firn. If that is the value, Firn needs a lease database that has its first lease on record: see record_first_lease.",
                    null);
        }
        return limit;
    }

    @Override
    public void stop() {
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** After the generator, which has no lease before this point in a process that is restored from a checkpoint. */
    @Override
    public int getPhase() {
        return Integer.MIN_VALUE + 1;
    }
}
