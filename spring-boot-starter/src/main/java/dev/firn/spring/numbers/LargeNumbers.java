package dev.firn.spring.numbers;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.regex.Pattern;

/**
 * Puts quotes around each {@code long} beyond 2^53 - 1 in size, in one stream of JSON in UTF-8.
 *
 * <p>It works on the bytes of a response, and not in a mapper. So it holds for every JSON library, and leaves alone what the same
 * mapper writes for a database, a queue or an HTTP client.
 */
final class LargeNumbers implements Rewriter {
    private static final Pattern LONG_INTEGER = Pattern.compile("-?[0-9]{16,19}");
    private static final int SAFE_BITS = 53;

    private byte[] unfinishedNumber = {};
    private int depth;
    private boolean inString;
    private boolean escaped;

    @Override
    public byte[] rewrite(byte[] piece, boolean last) {
        byte[] json = afterUnfinishedNumber(piece);
        ByteArrayOutputStream out = new ByteArrayOutputStream(json.length);
        int copied = 0;
        int end = json.length;
        for (int at = 0; at < end; at++) {
            if (inString || !startsNumber(json[at])) {
                follow(json[at]);
                continue;
            }
            int after = endOfNumber(json, at);
            if (after == end && !last) {
                unfinishedNumber = Arrays.copyOfRange(json, at, end);
                end = at;
            } else if (isLarge(json, at, after - at)) {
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

    /** Within an object or array, a number is sure to be followed by more. */
    @Override
    public boolean expectsMore() {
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
