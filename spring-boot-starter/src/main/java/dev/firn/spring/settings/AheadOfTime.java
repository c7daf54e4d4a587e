package dev.firn.spring.settings;

import org.springframework.context.aot.AbstractAotProcessor;
import org.springframework.core.SpringProperties;

/**
 * Spring's ahead-of-time processing fixes every condition during the build, when no switch or secret is known yet. So Firn's
 * conditions all match then, and the beans that the settings do not ask for are removed when the application starts.
 */
public final class AheadOfTime {
    private AheadOfTime() {}

    public static boolean isBuilding() {
        return SpringProperties.getFlag(AbstractAotProcessor.AOT_PROCESSING);
    }
}
