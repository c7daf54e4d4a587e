package dev.firn.hibernate.wiring;

import dev.firn.IdGenerator;
import dev.firn.integration.ConnectorDataSource;
import dev.firn.integration.GeneratorSettings;
import dev.firn.integration.SettingText;
import dev.firn.integration.Spelling;
import java.net.URL;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The {@code firn.*} entries among Hibernate's settings. */
public final class PersistenceSettings {
    /** Takes an {@link IdGenerator} object, which its owner closes. */
    public static final String ID_GENERATOR = "firn.id-generator";

    public static final String ENABLED = "firn.enabled";
    public static final String REPLACE_AUTO = "firn.replace-auto";
    public static final String KEEP_PRESET_IDS = "firn.keep-preset-ids";

    private static final String URL = "firn.datasource.url";
    private static final String USERNAME = "firn.datasource.username";
    private static final String PASSWORD = "firn.datasource.password";

    /** Every setting that is text. */
    public static final List<String> NAMES = Stream.concat(
                    GeneratorSettings.NAMES.stream(),
                    Stream.of(ENABLED, REPLACE_AUTO, KEEP_PRESET_IDS, URL, USERNAME, PASSWORD))
            .toList();

    private final Map<String, String> values = new HashMap<>();
    private final @Nullable IdGenerator supplied;

    PersistenceSettings(Map<String, Object> settings) {
        Object generator = settings.get(ID_GENERATOR);
        if (generator != null && !(generator instanceof IdGenerator)) {
            throw new IllegalArgumentException(ID_GENERATOR + " is a "
                    + generator.getClass().getName() + ". Pass an IdGenerator object, or remove the setting.");
        }
        supplied = (IdGenerator) generator;
        // Hibernate mixes the system properties in. They go first, so that the persistence unit's own spelling wins.
        List<String> names = settings.keySet().stream()
                .filter(name ->
                        name.strip().toLowerCase(Locale.ROOT).matches("firn[._-].*") && !name.equals(ID_GENERATOR))
                .sorted(Comparator.comparing(name -> System.getProperty(name) == null))
                .toList();
        List<String> unknown = new ArrayList<>();
        for (String name : names) {
            Optional<String> known = NAMES.stream()
                    .filter(it -> Spelling.uniform(it).equals(Spelling.uniform(name)))
                    .findAny();
            known.ifPresentOrElse(it -> values.put(it, String.valueOf(settings.get(name))), () -> unknown.add(name));
            if (known.filter(List.of(URL, PASSWORD)::contains).isPresent()) {
                // Hibernate logs and publishes its settings, and masks only its own password.
                settings.put(name, "****");
            }
        }
        // Whoever supplies the generator or switches Firn off has settings of its own, and checks them.
        if (supplied == null && isEnabled()) {
            unknown.forEach(name -> Spelling.reportUnknown(name, NAMES, System.getProperty(name) != null));
        }
    }

    @Nullable
    IdGenerator supplied() {
        return supplied;
    }

    boolean isEnabled() {
        return flag(ENABLED, true);
    }

    boolean replacesAuto() {
        return flag(REPLACE_AUTO, false);
    }

    boolean keepsPresetIds() {
        return flag(KEEP_PRESET_IDS, false);
    }

    GeneratorSettings generator() {
        return new GeneratorSettings(values);
    }

    Optional<DataSource> ownDataSource() {
        return ConnectorDataSource.configured(values.get(URL), values.get(USERNAME), values.get(PASSWORD));
    }

    private boolean flag(String name, boolean fallback) {
        String text = values.get(name);
        return text == null ? fallback : new SettingText(name, text).asBoolean();
    }
}
