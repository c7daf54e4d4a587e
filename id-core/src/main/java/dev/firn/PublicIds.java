package dev.firn;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.internal.crypto.Base62;
import dev.firn.internal.crypto.Ff1;
import dev.firn.internal.settings.Checks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns IDs into opaque texts and back, so that a URL shows neither time nor volume. This is no access control: about one
 * random text in six decodes to some ID.
 *
 * <p>The text is the ID encrypted with FF1 (NIST SP 800-38G) and written as 11 digits of base 62. To change the key without
 * breaking links, add one with a label: its texts are that character and then the 11. Every key of this ring decodes its own
 * texts, and the current one encodes. A {@linkplain #prefixed prefix} tells a reader what kind of thing a text stands for.
 *
 * <pre>{@code
 * PublicIds orders = PublicIds.of(oldKey).withKey('a', newKey).withCurrent('a').scoped("order");
 * }</pre>
 *
 * <p>Instances are thread-safe, and no method changes the keys, the scope or the prefix of one.
 */
public final class PublicIds {
    /** The label is empty or one character. */
    private record Key(String label, Ff1 cipher, LongAdder decodes) {}

    private static final Pattern PREFIX = Pattern.compile("[a-z]{1,12}");

    private final List<Key> ring;
    private final Key current;
    private final byte[] tweak;

    /** With its underscore, or empty. */
    private final String prefix;
    /** The prefix, the current label, and room for the digits. */
    private final byte[] template;

    private PublicIds(List<Key> keys, String current, byte[] tweak, String prefix) {
        this.ring = keys.stream()
                .map(key -> new Key(key.label(), key.cipher().withTweak(tweak), key.decodes()))
                .toList();
        this.tweak = tweak;
        this.current = ring.stream()
                .filter(key -> key.label().equals(current))
                .findAny()
                .orElseThrow(() -> Checks.refused(
                        "No public ID key has the label " + current + ".", "Add the key before you make it current."));
        this.prefix = prefix;
        this.template = (prefix + current + "0".repeat(Base62.LENGTH)).getBytes(ISO_8859_1);
    }

    /**
     * Returns the public IDs of a key without a label, with the empty scope. The key is copied.
     *
     * @throws IllegalArgumentException unless the key has 16, 24 or 32 bytes
     */
    public static PublicIds of(byte[] key) {
        return new PublicIds(List.of(key("", key)), "", new byte[0], "");
    }

    /**
     * As {@link #of(byte[])}, for a ring that has no key without a label.
     *
     * @throws IllegalArgumentException also unless the label is one of {@code 0-9a-z}
     */
    public static PublicIds of(char label, byte[] key) {
        return new PublicIds(List.of(key(label(label), key)), label(label), new byte[0], "");
    }

    /**
     * Returns a ring that also decodes the texts of this key. The current key stays.
     *
     * @throws IllegalArgumentException as {@link #of(char, byte[])} does, or if the label is taken
     */
    public PublicIds withKey(char label, byte[] key) {
        Checks.that(
                find(label(label), 0, 1) == null, "The label " + label, "taken", "Give each key a label of its own.");
        List<Key> keys = new ArrayList<>(ring);
        keys.add(key(label(label), key));
        return new PublicIds(keys, current.label(), tweak, prefix);
    }

    /**
     * Returns a ring that encodes with the key of this label.
     *
     * @throws IllegalArgumentException if there is no such key
     */
    public PublicIds withCurrent(char label) {
        return new PublicIds(ring, label(label), tweak, prefix);
    }

    /** Returns the same keys under another scope, such as an entity type. One ID has unrelated texts in different scopes. */
    public PublicIds scoped(String scope) {
        Checks.that(
                UTF_8.newEncoder().canEncode(Checks.present("scope", scope)),
                "scope",
                "not valid Unicode",
                "Use a plain name.");
        return new PublicIds(ring, current.label(), scope.getBytes(UTF_8), prefix);
    }

    /**
     * Returns the same keys and scope, with texts that begin with a prefix and an underscore: {@code ord_8hexI3xP4NC}. The prefix
     * is not encrypted, so {@link #decode} also takes a text without it. It refuses one with another prefix.
     *
     * @throws IllegalArgumentException unless the prefix is 1 to 12 of the letters {@code a-z}
     */
    public PublicIds prefixed(String prefix) {
        Checks.that(
                PREFIX.matcher(Checks.present("prefix", prefix)).matches(),
                "The prefix of a public ID",
                "'" + prefix + "'",
                "Use 1 to 12 of the letters a-z, without the underscore.");
        return new PublicIds(ring, current.label(), tweak, prefix + "_");
    }

    /**
     * Returns the only text of an ID under the current key.
     *
     * @throws IllegalArgumentException if {@code id} is negative
     */
    public String encode(long id) {
        if (id < 0) {
            throw new IllegalArgumentException(id + " is no ID. IDs are not negative.");
        }
        byte[] text = template.clone();
        Base62.write(current.cipher().encrypt(id), text);
        return new String(text, ISO_8859_1);
    }

    /**
     * Returns the ID of a text.
     *
     * @throws IllegalArgumentException if no key of the ring gives this text to an ID, or if it has another prefix
     */
    public long decode(String text) {
        int start = Checks.present("text", text).startsWith(prefix) ? prefix.length() : 0;
        Key key = find(text, start, text.length() - start - Base62.LENGTH);
        if (key == null) {
            throw notPublicId(text);
        }
        long id;
        try {
            id = key.cipher().decrypt(Base62.read(text));
        } catch (NumberFormatException e) {
            throw notPublicId(text);
        }
        if (id < 0) {
            throw notPublicId(text);
        }
        key.decodes().increment();
        return id;
    }

    /**
     * Returns how many texts each key has decoded, by label, which is empty for the key without one. A key has one count for
     * all the scopes and rings that were derived from the instance that first had it.
     */
    public Map<String, Long> decodeCounts() {
        Map<String, Long> counts = new TreeMap<>();
        ring.forEach(key -> counts.put(key.label(), key.decodes().sum()));
        return Collections.unmodifiableMap(counts);
    }

    private @Nullable Key find(String text, int start, int labelLength) {
        for (int i = 0; i < ring.size(); i++) {
            Key key = ring.get(i);
            if (key.label().length() == labelLength && text.startsWith(key.label(), start)) {
                return key;
            }
        }
        return null;
    }

    private static String label(char label) {
        Checks.that(
                (label >= '0' && label <= '9') || (label >= 'a' && label <= 'z'),
                "The label of a public ID key",
                "'" + label + "'",
                "Use one of 0-9 and a-z.");
        return String.valueOf(label);
    }

    private static Key key(String label, byte[] key) {
        int length = Checks.present("key", key).length;
        Checks.that(
                length == 16 || length == 24 || length == 32,
                "The public ID key",
                length + " bytes long",
                "Use 16, 24 or 32 random bytes: openssl rand -base64 32");
        return new Key(label, Ff1.of(key), new LongAdder());
    }

    /** The text is not quoted, because a client chose it. */
    private IllegalArgumentException notPublicId(String text) {
        if (text.contains("_") && !prefix.isEmpty() && !text.startsWith(prefix)) {
            return new IllegalArgumentException(
                    "The text is the ID of something else. Pass one that begins with '" + prefix + "'.");
        }
        return new IllegalArgumentException(
                "The text is no public ID, or its key was removed. Pass the letters and digits exactly as they were issued.");
    }
}
