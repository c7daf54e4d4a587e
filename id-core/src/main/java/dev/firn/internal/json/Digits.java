package dev.firn.internal.json;

import java.util.OptionalLong;

/** The raw text of an ID. It has one spelling, so no plus sign, blank, leading zero or foreign digit. */
public final class Digits {
    private Digits() {}

    /** Returns nothing for any other text. Public IDs come here too, so that case costs no exception. */
    public static OptionalLong parse(String text) {
        for (int i = text.startsWith("-") ? 1 : 0; i < text.length(); i++) {
            if (text.charAt(i) < '0' || text.charAt(i) > '9') {
                return OptionalLong.empty();
            }
        }
        try {
            long value = Long.parseLong(text);
            return Long.toString(value).equals(text) ? OptionalLong.of(value) : OptionalLong.empty();
        } catch (NumberFormatException e) {
            return OptionalLong.empty();
        }
    }

    public static IllegalArgumentException refusal(Class<?> type) {
        return new IllegalArgumentException(
                "The text is no " + type.getSimpleName() + ". Pass its digits exactly as they were issued.");
    }
}
