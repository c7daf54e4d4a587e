package dev.firn.spring.numbers;

import java.io.ByteArrayOutputStream;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Applies {@link LargeNumbers} to the server-sent events whose data is a JSON object or array. Other data is text. */
final class EventData implements UnaryOperator<byte[]> {
    private static final String FIELD = "data: ";

    /** The start of the present line, as far as it may be the name of the field. */
    private final StringBuilder line = new StringBuilder();

    private @Nullable LargeNumbers json;

    @Override
    public byte[] apply(byte[] piece) {
        ByteArrayOutputStream out = new ByteArrayOutputStream(piece.length);
        for (byte next : piece) {
            if (json == null && (next == '{' || next == '[') && isAtData()) {
                json = new LargeNumbers();
            }
            if (json == null) {
                out.write(next);
            } else {
                out.writeBytes(json.apply(new byte[] {next}));
                boolean endsEvent = next == '\n' && line.isEmpty();
                json = json.isNested() && !endsEvent ? json : null;
            }
            if (next == '\n') {
                line.setLength(0);
            } else if (next != '\r' && line.length() <= FIELD.length()) {
                line.append((char) next);
            }
        }
        return out.toByteArray();
    }

    /** The blank after the colon is optional. */
    private boolean isAtData() {
        return line.length() >= FIELD.length() - 1 && FIELD.startsWith(line.toString());
    }
}
