package dev.firn.spring.text;

/** How the IDs of one class, property or parameter are written and read. The methods throw {@link IllegalStateException} if the application is at fault. */
public interface IdFormat {
    /** Returns the text for the web of a {@code Long} or a typed ID. */
    String write(Object id);

    /** Returns what an ID is stored as, which no annotation changes: a typed ID's digits, or the {@code Long} itself. */
    Object writeStored(Object id);

    /**
     * Returns a typed ID if that is the declared type, and else a {@code Long}.
     *
     * @throws IllegalArgumentException if the text is no such ID
     */
    Object read(String text);

    /** As {@link #read}, for a whole number in JSON. No public ID is one, although its text may happen to be all digits. */
    Object readNumber(String digits);

    /** As {@link #read}, for text that no client has chosen: digits are always taken, and so is public text. */
    Object readStored(String text);

    boolean isPublic();

    /** Tells whether this typed ID is its digits for every audience. */
    default boolean isAlwaysDigits(Object id) {
        return false;
    }

    /** Returns what public text begins with before its underscore, which may be empty. */
    default String prefix() {
        return "";
    }

    /** Fails only when a value is converted, so that the class that holds it can still be inspected. */
    record Refused(String problem, String cure) implements IdFormat {
        @Override
        public String write(Object id) {
            throw error();
        }

        @Override
        public Object writeStored(Object id) {
            throw error();
        }

        @Override
        public Object read(String text) {
            throw error();
        }

        @Override
        public Object readNumber(String digits) {
            throw error();
        }

        @Override
        public Object readStored(String text) {
            throw error();
        }

        @Override
        public boolean isPublic() {
            return true;
        }

        public IllegalStateException error() {
            return new IllegalStateException(problem + " " + cure);
        }
    }
}
