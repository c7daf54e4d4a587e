package dev.firn.internal.settings;

import java.lang.System.Logger.Level;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Matches names as people type them. */
public final class Spelling {
    private static final Pattern IGNORED = Pattern.compile("[^a-z0-9]");

    private Spelling() {}

    /** Keeps only ASCII letters, in lower case, and digits. */
    public static String uniform(String name) {
        return IGNORED.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("");
    }

    /** Drops surrounding blanks and quotes, as for any setting. */
    public static String trimmed(String text) {
        return new SettingText("", text).text();
    }

    /** Returns the candidate that is at most two slips away from {@code name}, if there is one. */
    public static Optional<String> closest(String name, Collection<String> candidates) {
        ToIntFunction<String> slips = candidate -> distance(uniform(name), uniform(candidate));
        return candidates.stream()
                .min(Comparator.comparingInt(slips))
                .filter(candidate -> slips.applyAsInt(candidate) <= 2);
    }

    /**
     * Refuses a name that is no setting. The value is left out, as it may be a password.
     *
     * @param ambient whether it comes from the environment or the system properties. Others write there too (Kubernetes
     *     sets {@code FIRN_PORT} for a service of that name), so only a near miss is refused, and the rest is logged.
     */
    public static void reportUnknown(String name, List<Setting> settings, boolean ambient) {
        List<String> known = settings.stream().map(Setting::key).toList();
        Optional<String> meant = closest(name, known)
                // Such as FIRN_DATASOURCE_JDBC_URL. If it were ignored, the lease would come from another database.
                .or(() -> Optional.of(Setting.DATASOURCE_URL.key())
                        .filter(url -> uniform(name).matches("firndatasource.*url")));
        String problem = name + " is not a setting of Firn.";
        if (meant.isPresent()) {
            throw Checks.refused(problem, "Did you mean " + meant.get() + "?");
        }
        if (!ambient) {
            throw Checks.refused(problem, "Remove it, or use one of: " + String.join(", ", new TreeSet<>(known)) + ".");
        }
        System.getLogger("dev.firn").log(Level.WARNING, problem + " It is ignored.");
    }

    private static int distance(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
