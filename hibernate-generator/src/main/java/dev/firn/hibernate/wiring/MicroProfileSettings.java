package dev.firn.hibernate.wiring;

import static dev.firn.hibernate.wiring.PersistenceSettings.isSpellingOf;

import dev.firn.internal.settings.Checks;
import dev.firn.internal.settings.Setting;
import dev.firn.internal.settings.Settings;
import dev.firn.internal.settings.Spelling;
import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;
import org.eclipse.microprofile.config.ConfigValue;
import org.eclipse.microprofile.config.spi.ConfigProviderResolver;
import org.jspecify.annotations.Nullable;

/** The {@code firn.*} properties of MicroProfile Config, which is how Quarkus is configured. Hibernate is never shown those. */
final class MicroProfileSettings {
    /** Quarkus keeps what it read during the build as defaults. A developer's fixed worker must not reach a fleet that way. */
    private static final String RECORDED_BY_THE_BUILD = "Runtime Values";

    private MicroProfileSettings() {}

    /** Tells whether the API and an implementation are there. */
    static boolean isAvailable() {
        try {
            return ServiceLoader.load(ConfigProviderResolver.class).stream()
                    .findAny()
                    .isPresent();
        } catch (NoClassDefFoundError absent) {
            return false;
        }
    }

    /** Returns a unit's own settings together with those of the wanted ones that are configured. */
    static Settings with(Settings own, List<Setting> wanted) {
        Config config = ConfigProvider.getConfig();
        List<String> names = namesIn(config);
        Settings all = own;
        for (Setting setting : wanted) {
            String text = textOf(setting, config, names);
            if (text != null && own.isGiven(setting) && !text.equals(own.verbatim(setting))) {
                throw Checks.refused(
                        setting.key()
                                + " has one value among Hibernate's properties, and another in MicroProfile Config.",
                        "Remove one of them. If this application has run before, it used Hibernate's.");
            }
            all = text == null ? all : all.withText(setting, text);
        }
        return all;
    }

    /** The source with the highest ordinal wins, whichever way it spells the name. */
    private static @Nullable String textOf(Setting setting, Config config, List<String> names) {
        List<ConfigValue> values = Stream.concat(
                        Stream.of(setting.key()), names.stream().filter(name -> isSpellingOf(setting, name)))
                .map(config::getConfigValue)
                .filter(value -> value.getRawValue() != null)
                .sorted(Comparator.comparingInt(ConfigValue::getSourceOrdinal).reversed())
                .toList();
        if (values.isEmpty()) {
            return null;
        }
        ConfigValue given = values.get(0);
        if (values.stream()
                .anyMatch(other -> other.getSourceOrdinal() == given.getSourceOrdinal()
                        && !other.getRawValue().equals(given.getRawValue()))) {
            throw Checks.refused(setting.key() + " is set twice, in two spellings.", "Remove one of them.");
        }
        if (RECORDED_BY_THE_BUILD.equals(given.getSourceName())) {
            throw Checks.refused(
                    setting.key() + " was recorded by the build, from a file on the machine that made it.",
                    "Build without that file. If the value is meant for this run, set it where the application runs.");
        }
        if (given.getValue() == null) {
            throw Checks.refused(
                    setting.key() + " refers to a property that is not set"
                            + (setting.type().isSecret() ? "." : ": " + given.getRawValue() + "."),
                    "Set that property, or give the reference a default.");
        }
        return given.getValue();
    }

    static void refuseUnknown(List<Setting> known) {
        for (String name : namesIn(ConfigProvider.getConfig())) {
            if (known.stream().noneMatch(setting -> isSpellingOf(setting, name))) {
                boolean ambient = System.getProperty(name) != null
                        || System.getenv().keySet().stream()
                                .map(Spelling::uniform)
                                .anyMatch(Spelling.uniform(name)::equals);
                Spelling.reportUnknown(name, known, ambient);
            }
        }
    }

    private static List<String> namesIn(Config config) {
        return StreamSupport.stream(config.getPropertyNames().spliterator(), false)
                .filter(PersistenceSettings::isFirns)
                .sorted()
                .toList();
    }
}
