package dev.firn.hibernate.wiring;

import dev.firn.internal.settings.Checks;
import dev.firn.internal.settings.Setting;
import dev.firn.internal.settings.Settings;
import dev.firn.internal.settings.Spelling;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;
import org.eclipse.microprofile.config.ConfigValue;
import org.eclipse.microprofile.config.spi.ConfigProviderResolver;

/** The {@code firn.*} properties of MicroProfile Config, which is how Quarkus is configured. Hibernate is never shown those. */
final class MicroProfileSettings {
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

    /** Returns the settings with those of the wanted ones replaced that are configured. */
    static Settings over(Settings settings, List<Setting> wanted) {
        Config config = ConfigProvider.getConfig();
        List<String> names = namesIn(config);
        Settings all = settings;
        for (Setting setting : wanted) {
            // The proper name comes first. It is the one by which profiles and the environment are looked up.
            ConfigValue given = Stream.concat(
                            Stream.of(setting.key()), names.stream().filter(name -> isSpellingOf(setting, name)))
                    .map(config::getConfigValue)
                    .filter(value -> value.getRawValue() != null)
                    .findFirst()
                    .orElse(null);
            if (given != null && given.getValue() == null) {
                throw Checks.refused(
                        setting.key() + " refers to a property that is not set"
                                + (setting.type().isSecret() ? "." : ": " + given.getRawValue() + "."),
                        "Set that property, or give the reference a default.");
            }
            all = given == null ? all : all.withText(setting, given.getValue());
        }
        return all;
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

    private static boolean isSpellingOf(Setting setting, String name) {
        return Spelling.uniform(setting.key()).equals(Spelling.uniform(name));
    }
}
