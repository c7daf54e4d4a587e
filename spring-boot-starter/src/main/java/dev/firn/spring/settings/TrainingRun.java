package dev.firn.spring.settings;

import java.util.stream.Stream;
import org.springframework.core.SpringProperties;

/** A start that builds an image: it takes a checkpoint, or exits, as soon as the beans are made. It may have no database. */
public final class TrainingRun {
    private TrainingRun() {}

    public static boolean isUnderWay() {
        return Stream.of("spring.context.checkpoint", "spring.context.exit")
                .map(SpringProperties::getProperty)
                .anyMatch("onRefresh"::equalsIgnoreCase);
    }
}
