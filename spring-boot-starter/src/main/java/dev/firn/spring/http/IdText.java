package dev.firn.spring.http;

import dev.firn.DecodedId;
import dev.firn.IdLayout;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Decodes an ID that arrives as text, for the routes and the actuator endpoint. */
public final class IdText {
    private static final Pattern DIGITS = Pattern.compile("[0-9]{1,19}");

    private IdText() {}

    /** Throws {@link IllegalArgumentException} if the text is no ID of the layout. */
    public static Map<String, Object> decode(IdLayout layout, String text) {
        if (!DIGITS.matcher(text).matches() || Long.parseUnsignedLong(text) <= 0) {
            throw new IllegalArgumentException("The text is no ID. Pass a whole number from 1 to "
                    + layout.maxIdAt(layout.end()) + ", in digits only.");
        }
        DecodedId id = layout.decode(Long.parseLong(text));
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("timestamp", id.timestamp().toString());
        fields.put("datacenterId", id.datacenterId());
        fields.put("workerId", id.workerId());
        fields.put("sequence", id.sequence());
        return fields;
    }
}
