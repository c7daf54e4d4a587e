package dev.firn.spring.text;

import static java.util.Objects.requireNonNull;

import dev.firn.IdGenerationException;
import dev.firn.PublicIds;
import dev.firn.internal.settings.Setting;
import dev.firn.spring.settings.AheadOfTime;
import dev.firn.spring.settings.FirnProperties;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** The keys that the {@code firn.public-id.*} properties give. No message quotes a value, since any of them may be a key. */
public final class KeyRing {
    private static final String KEY = Setting.PUBLIC_ID_KEY.key();
    private static final String KEYS = Setting.PUBLIC_ID_KEYS.key();
    private static final String CURRENT = Setting.PUBLIC_ID_CURRENT.key();

    /** By label, which is empty for the key without one. */
    private final Map<String, String> keys = new TreeMap<>();

    private final String current;
    private final boolean lacksLabel;

    public KeyRing(Environment environment) {
        Binder binder = Binder.get(environment);
        FirnProperties.text(binder, KEY).ifPresent(key -> keys.put("", key));
        // Asked for one by one, because Boot binds no map from FIRN_PUBLIC_ID_KEYS_A.
        for (String label : Setting.LABELS) {
            FirnProperties.text(binder, KEYS + "." + label).ifPresent(key -> keys.put(label, key));
        }
        current = FirnProperties.text(binder, CURRENT).orElse("").toLowerCase(Locale.ROOT);
        lacksLabel = !FirnProperties.text(binder, KEYS).orElse("").isEmpty();
    }

    public boolean isSet() {
        return !keys.isEmpty() || !current.isEmpty() || lacksLabel;
    }

    public PublicIds publicIds() {
        if (lacksLabel) {
            throw refused(
                    KEYS + " has a key without a label.", "Set it as " + KEYS + ".<label>, with one of 0-9 and a-z.");
        }
        if (!keys.containsKey(current)) {
            String problem = current.isEmpty()
                    ? CURRENT + " is not set, and neither is " + KEY + "."
                    : CURRENT + " names no key"
                            + (Setting.LABELS.contains(current) ? ": " + nameOf(current) + " is not set." : ".");
            throw refused(
                    problem, "Set it to the label of one of " + KEYS + ".<label>, which then makes all new links.");
        }
        PublicIds ring = null;
        for (String label : keys.keySet()) {
            byte[] key = decode(label);
            ring = label.isEmpty()
                    ? PublicIds.of(key)
                    : ring == null ? PublicIds.of(label.charAt(0), key) : ring.withKey(label.charAt(0), key);
        }
        requireNonNull(ring);
        return current.isEmpty() ? ring : ring.withCurrent(current.charAt(0));
    }

    private byte[] decode(String label) {
        try {
            byte[] key = Base64.getDecoder().decode(keys.getOrDefault(label, ""));
            if (List.of(16, 24, 32).contains(key.length)) {
                return key;
            }
        } catch (IllegalArgumentException e) {
            // Not passed on: the decoder's message quotes a character of the key.
        }
        throw refused(
                nameOf(label) + " is not 16, 24 or 32 bytes in Base64.", "Make one with: openssl rand -base64 32");
    }

    private static String nameOf(String label) {
        return label.isEmpty() ? KEY : KEYS + "." + label;
    }

    private static IdGenerationException refused(String problem, String cure) {
        return new IdGenerationException(problem, cure, null);
    }

    /** Matches if any of the properties is set. */
    public static final class IsSet implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return AheadOfTime.isBuilding() || new KeyRing(context.getEnvironment()).isSet();
        }
    }
}
