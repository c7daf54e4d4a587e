package dev.firn.spring.settings;

import dev.firn.internal.settings.Setting;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Conditions on Firn's switches. Boot's own would take {@code "true "}, with its trailing blank, for off. */
public final class Switches {
    private Switches() {}

    private static boolean isOn(ConditionContext context, Setting setting) {
        return AheadOfTime.isBuilding() || isOn(context.getEnvironment(), setting);
    }

    public static boolean isOn(Environment environment, Setting setting) {
        return FirnProperties.read(Binder.get(environment), setting).isOn(setting);
    }

    /** Tells whether {@code firn.json.large-numbers} is {@code string}. */
    public static boolean quotesLargeNumbers(Environment environment) {
        return FirnProperties.read(Binder.get(environment), Setting.JSON_LARGE_NUMBERS)
                .get(Setting.JSON_LARGE_NUMBERS, String.class)
                .equals("string");
    }

    /** Matches unless {@code firn.enabled} is false. */
    public static final class FirnIsOn implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return isOn(context, Setting.ENABLED);
        }
    }

    /** Matches if {@code firn.http.enabled} is true. */
    public static final class HttpIsOn implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return isOn(context, Setting.HTTP_ENABLED);
        }
    }
}
