package dev.firn.spring.settings;

import dev.firn.ClockPolicy;
import dev.firn.integration.SettingText;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.BindResult;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.core.convert.ConverterNotFoundException;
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
    public @Nullable Object onFailure(
            ConfigurationPropertyName name, Bindable<?> target, BindContext context, Exception error) throws Exception {
        if (PropertyCheck.isGroup(name) && error instanceof ConverterNotFoundException) {
            // An empty group, which gets its defaults. PropertyCheck has refused any other value for one.
            return null;
        }
        Optional<Object> reread = reread(name, target, context);
        return reread.isPresent() ? reread.get() : super.onFailure(name, target, context, error);
    }

    /** Boot takes an empty value for an absent one. */
    @Override
    public void onFinish(
            ConfigurationPropertyName name, Bindable<?> target, BindContext context, @Nullable Object result)
            throws Exception {
        if (result == null) {
            reread(name, target, context);
        }
        super.onFinish(name, target, context, result);
    }

    private static Optional<Object> reread(ConfigurationPropertyName name, Bindable<?> target, BindContext context) {
        Function<SettingText, Object> reader = READERS.get(
                ClassUtils.resolvePrimitiveIfNecessary(target.getType().toClass()));
        if (reader == null || !FirnProperties.NAMES.contains(name.toString())) {
            return Optional.empty();
        }
        // A handler of its own keeps this from being called again.
        BindResult<String> text = context.getBinder().bind(name, Bindable.of(String.class), BindHandler.DEFAULT);
        return text.isBound()
                ? Optional.of(Settings.checked(() -> reader.apply(new SettingText(name.toString(), text.get()))))
                : Optional.empty();
    }
}
