package dev.firn.hibernate.wiring;

import dev.firn.IdGenerationException;
import dev.firn.IdGenerator;
import dev.firn.internal.settings.Checks;
import dev.firn.internal.settings.Setting;
import dev.firn.internal.settings.Settings;
import dev.firn.internal.settings.Spelling;
import dev.firn.internal.settings.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code firn.*} entries among Hibernate's settings, together with those of MicroProfile Config. */
public final class PersistenceSettings {
    /** Takes an {@link IdGenerator} object, which its owner closes. */
    public static final String ID_GENERATOR = "firn.id-generator";

    /** Where a factory that has started has its generator. It is never read, so a unit made from a copy of the properties leases anew. */
    static final String PUBLISHED_GENERATOR = "dev.firn.generator";

    /** If this is present, the starter has given the unit its settings, and no other source is read. */
    public static final String FROM_SPRING = "dev.firn.spring";

    /** Takes an {@link IdGenerationException}, with which the starter forbids the unit a lease of its own. */
    public static final String REFUSAL = "dev.firn.refusal";

    /** If this is present, Firn opens none of the unit's connections at the start. The starter sets it for a training run. */
    public static final String OFFLINE = "dev.firn.offline";

    private static final List<Setting> READ = Stream.of(Setting.values())
            .filter(setting -> !setting.needsSpring())
            .toList();

    private static final String MASK = "****";

    /** These shape the mappings. */
    private static final List<Setting> EARLY = List.of(Setting.ENABLED, Setting.REPLACE_AUTO, Setting.KEEP_PRESET_IDS);

    private volatile Settings values = Settings.DEFAULTS;
    private final Settings own;
    private final Map<String, String> seen = new HashMap<>();
    private final boolean hasMicroProfile;
    private final @Nullable IdGenerator supplied;
    private final @Nullable IdGenerationException refusal;
    private final boolean offline;

    PersistenceSettings(Map<String, Object> settings) {
        Object generator = settings.get(ID_GENERATOR);
        if (generator != null && !(generator instanceof IdGenerator)) {
            throw Checks.refused(
                    ID_GENERATOR + " is a " + generator.getClass().getName() + ".",
                    "Pass an IdGenerator object, or remove the setting.");
        }
        supplied = (IdGenerator) generator;
        refusal = (IdGenerationException) settings.get(REFUSAL);
        offline = settings.containsKey(OFFLINE);
        // Hibernate mixes the system properties in. They go first, so that the persistence unit's own spelling wins.
        List<String> names = settings.keySet().stream()
                .filter(name -> isFirns(name) && !name.equals(ID_GENERATOR))
                .sorted(Comparator.comparing(name -> System.getProperty(name) == null))
                .toList();
        List<String> unknown = new ArrayList<>();
        for (String name : names) {
            seen.put(name, String.valueOf(settings.get(name)));
            Setting known =
                    READ.stream().filter(it -> isSpellingOf(it, name)).findAny().orElse(null);
            if (known == null) {
                unknown.add(name);
                continue;
            }
            values = values.withText(known, String.valueOf(settings.get(name)));
            if (known.type() == Type.SECRET) {
                // Hibernate logs and publishes its settings, and masks only its own password.
                settings.put(name, MASK);
            }
        }
        own = values;
        hasMicroProfile = supplied == null && !settings.containsKey(FROM_SPRING) && MicroProfileSettings.isAvailable();
        if (hasMicroProfile) {
            values = MicroProfileSettings.with(own, EARLY);
        }
        // Whoever supplies the generator or switches Firn off has settings of its own, and checks them.
        if (supplied == null && values.isOn(Setting.ENABLED)) {
            unknown.forEach(name -> Spelling.reportUnknown(name, READ, System.getProperty(name) != null));
        }
    }

    static boolean isFirns(String name) {
        return name.strip().toLowerCase(Locale.ROOT).matches("firn[._-].*");
    }

    static boolean isSpellingOf(Setting setting, String name) {
        return Spelling.uniform(setting.key()).equals(Spelling.uniform(name));
    }

    /** Reads the rest as a factory starts. Quarkus binds the mappings earlier, before sources such as a vault are there. */
    void complete(Map<String, Object> ofTheFactory) {
        if (!hasMicroProfile) {
            return;
        }
        ofTheFactory.forEach((name, value) -> {
            if (isFirns(name) && !MASK.equals(value) && !String.valueOf(value).equals(seen.get(name))) {
                throw Checks.refused(
                        name + " was added to Hibernate's properties after the mappings were bound.",
                        "Set it as a property of the application instead.");
            }
        });
        Settings all = MicroProfileSettings.with(own, READ);
        for (Setting early : EARLY) {
            early.require(
                    all.isOn(early) == values.isOn(early),
                    all.isOn(early) + ", which was not known when the mappings were bound",
                    "Set it in application.properties, the environment or a system property.");
        }
        if (all.isOn(Setting.ENABLED)) {
            MicroProfileSettings.refuseUnknown(READ);
        }
        values = all;
    }

    @Nullable
    IdGenerator supplied() {
        return supplied;
    }

    boolean offline() {
        return offline;
    }

    void checkMayLease() {
        if (refusal != null) {
            throw refusal;
        }
    }

    Settings values() {
        return values;
    }
}
