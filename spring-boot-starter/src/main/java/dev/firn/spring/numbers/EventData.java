package dev.firn.spring.numbers;

import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/** Applies {@link LargeNumbers} to the server-sent events whose data is a JSON object or array. Other data is text. */
final class EventData implements Rewriter {
    private static final String FIELD = "data: ";

    /** The start of the present line, as far as it may be the name of the field. */
    private final StringBuilder line = new StringBuilder();

    private @Nullable LargeNumbers json;

    @Override
    public byte[] rewrite(byte[] piece, boolean last) {
        ByteArrayOutputStream out = new ByteArrayOutputStream(piece.length);
        for (byte next : piece) {
            if (json == null && (next == '{' || next == '[') && isAtData()) {
                json = new LargeNumbers();
            }
            if (json == null) {
                out.write(next);
            } else {
                out.writeBytes(json.rewrite(new byte[] {next}, false));
                boolean endsEvent = next == '\n' && line.isEmpty();
                json = json.expectsMore() && !endsEvent ? json : null;
            }
            if (next == '\n') {
                line.setLength(0);
            } else if (next != '\r' && line.length() <= FIELD.length()) {
                line.append((char) next);
            }
        }
        if (last && json != null) {
            out.writeBytes(json.rewrite(new byte[0], true));
        }
        return out.toByteArray();
    }

    /** The blank after the colon is optional. */
    private boolean isAtData() {
        return line.length() >= FIELD.length() - 1 && FIELD.startsWith(line.toString());
    }

    @Override
    public boolean expectsMore() {
        return json != null;
    }
}
