package dev.firn;

/** The lease table records another layout. */
public final class LayoutMismatchException extends IdGenerationException {
    private static final long serialVersionUID = 1L;

    LayoutMismatchException(String problem, String cure) {
        super(problem, cure, null);
    }
}
