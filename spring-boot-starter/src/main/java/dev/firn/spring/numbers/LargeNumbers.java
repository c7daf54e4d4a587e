package dev.firn.spring.numbers;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Puts quotes around each {@code long} beyond 2^53 - 1 in size, in one stream of JSON in UTF-8.
 *
 * <p>It works on the bytes of a response, and not in a mapper. So it holds for every JSON library, and leaves alone what the same
 * mapper writes for a database, a queue or an HTTP client.
 */
public final class LargeNumbers implements UnaryOperator<byte[]> {
    static final String IN_UTF_8 = "(?i)(?!.*charset=(?!\"?utf-8))";

    private static final Pattern JSON =
            Pattern.compile(IN_UTF_8 + "application/([^;]*\\+)?(json|x-ndjson|jsonl)\\s*(;.*)?");
    private static final Pattern LONG_INTEGER = Pattern.compile("-?[0-9]{16,19}");
    private static final int SAFE_BITS = 53;

    private byte[] unfinishedNumber = {};
    private boolean inBareNumber;
    private int depth;
    private boolean inString;
    private boolean escaped;

    LargeNumbers() {}

    /** Tells whether a content type is that of JSON in UTF-8. */
    public static boolean applyTo(String contentType) {
        return JSON.matcher(contentType).matches();
    }

    /** Rewrites JSON that does not end in the middle of a number. */
    public static byte[] whole(byte[] json) {
        return new LargeNumbers().rewrite(json, true);
    }

    /**
     * Rewrites the next piece, which may end anywhere. Within an object or array, a number at its end is held back for the next piece.
     * Outside them no more need follow, so such a number gets quotes only if it is the whole piece, which is how a mapper writes it.
     */
    @Override
    public byte[] apply(byte[] piece) {
        return piece.length == 0 ? piece : rewrite(afterUnfinishedNumber(piece), false);
    }

    private byte[] rewrite(byte[] json, boolean whole) {
        ByteArrayOutputStream out = new ByteArrayOutputStream(json.length);
        boolean beginsMidway = inBareNumber;
        inBareNumber = false;
        int copied = 0;
        int end = json.length;
        for (int at = 0; at < end; at++) {
            if (inString || !startsNumber(json[at])) {
                follow(json[at]);
                continue;
            }
            int after = endOfNumber(json, at);
            boolean mayGoOn = after == end && !whole;
            inBareNumber = mayGoOn && !isNested();
            if (mayGoOn && isNested()) {
                unfinishedNumber = Arrays.copyOfRange(json, at, end);
                end = at;
            } else if (!(at == 0 ? beginsMidway : mayGoOn) && isLarge(json, at, after - at)) {
                out.write(json, copied, at - copied);
                out.write('"');
                out.write(json, at, after - at);
                out.write('"');
                copied = after;
            }
            at = after - 1;
        }
        out.write(json, copied, end - copied);
        return out.toByteArray();
    }

    boolean isNested() {
        return depth > 0;
    }

    private byte[] afterUnfinishedNumber(byte[] piece) {
        if (unfinishedNumber.length == 0) {
            return piece;
        }
        byte[] joined = Arrays.copyOf(unfinishedNumber, unfinishedNumber.length + piece.length);
        System.arraycopy(piece, 0, joined, unfinishedNumber.length, piece.length);
        unfinishedNumber = new byte[0];
        return joined;
    }

    private void follow(byte next) {
        if (inString) {
            inString = escaped || next != '"';
            escaped = !escaped && next == '\\';
        } else if (next == '"') {
            inString = true;
        } else if (next == '{' || next == '[') {
            depth++;
        } else if (next == '}' || next == ']') {
            depth--;
        }
    }

    private static boolean startsNumber(byte next) {
        return next == '-' || (next >= '0' && next <= '9');
    }

    private static int endOfNumber(byte[] json, int start) {
        int at = start;
        while (at < json.length && (startsNumber(json[at]) || ".eE+".indexOf(json[at]) >= 0)) {
            at++;
        }
        return at;
    }

    private static boolean isLarge(byte[] json, int start, int length) {
        if (length < 16) {
            return false;
        }
        String text = new String(json, start, length, US_ASCII);
        if (!LONG_INTEGER.matcher(text).matches()) {
            return false;
        }
        BigInteger number = new BigInteger(text);
        return number.abs().bitLength() > SAFE_BITS && number.bitLength() < Long.SIZE;
    }
}
