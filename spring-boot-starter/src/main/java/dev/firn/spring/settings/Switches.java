package dev.firn.spring.settings;

import dev.firn.integration.SettingText;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Conditions on Firn's switches. Boot's own would take {@code "true "}, with its trailing blank, for off. */
public final class Switches {
    private Switches() {}

    public static boolean isOn(Environment environment, String name, boolean fallback) {
        String text = environment.getProperty(name);
        return text == null ? fallback : Settings.checked(new SettingText(name, text)::asBoolean);
    }

    /** Matches unless {@code firn.enabled} is false. */
    public static final class FirnIsOn implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return isOn(context.getEnvironment(), "firn.enabled", true);
        }
    }

    /** Matches if {@code firn.http.enabled} is true. */
    public static final class HttpIsOn implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return isOn(context.getEnvironment(), "firn.http.enabled", false);
        }
    }
}
