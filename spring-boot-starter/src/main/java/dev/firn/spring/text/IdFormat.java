package dev.firn.spring.text;

/** How the IDs of one class, property or parameter are written and read. Both throw {@link IllegalStateException} if the application is at fault. */
public interface IdFormat {
    /** Takes a {@code Long} or a typed ID. */
    String write(Object id);

    /**
     * Returns a typed ID if that is the declared type, and else a {@code Long}.
     *
     * @throws IllegalArgumentException if the text is no such ID
     */
    Object read(String text);

    boolean isPublic();

    /** Fails only when a value is converted, so that the class that holds it can still be inspected. */
    record Refused(String problem, String cure) implements IdFormat {
        @Override
        public String write(Object id) {
            throw error();
        }

        @Override
        public Object read(String text) {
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
