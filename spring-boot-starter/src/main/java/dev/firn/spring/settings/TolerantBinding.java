package dev.firn.spring.settings;

import dev.firn.ClockPolicy;
import dev.firn.integration.SettingText;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.util.ClassUtils;

/** Binds {@code firn.*} as plain Hibernate reads it: blanks and quotes are dropped, and a duration needs its unit. */
public final class TolerantBinding extends AbstractBindHandler {
    private static final Map<Class<?>, Function<SettingText, Object>> READERS = Map.of(
            Duration.class,
            SettingText::asDuration,
            Integer.class,
            SettingText::asInt,
            Long.class,
            SettingText::asLong,
            Boolean.class,
            SettingText::asBoolean,
            ClockPolicy.class,
            SettingText::asClockPolicy);

    public TolerantBinding(BindHandler parent) {
        super(parent);
    }

    @Override
    public Object onSuccess(ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object result) {
        return super.onSuccess(
                name, target, context, reread(name, target, context).orElse(result));
    }

    @Override
    public Object onFailure(ConfigurationPropertyName name, Bindable<?> target, BindContext context, Exception error)
            throws Exception {
        Optional<Object> reread = reread(name, target, context);
        return reread.isPresent() ? reread.get() : super.onFailure(name, target, context, error);
    }

    private static Optional<Object> reread(ConfigurationPropertyName name, Bindable<?> target, BindContext context) {
        Function<SettingText, Object> reader = READERS.get(
                ClassUtils.resolvePrimitiveIfNecessary(target.getType().toClass()));
        if (reader == null || !FirnProperties.NAMES.contains(name.toString())) {
            return Optional.empty();
        }
        // A handler of its own keeps this from being called again.
        String text = context.getBinder()
                .bind(name, Bindable.of(String.class), BindHandler.DEFAULT)
                .orElse("");
        return Optional.of(Settings.checked(() -> reader.apply(new SettingText(name.toString(), text))));
    }
}
