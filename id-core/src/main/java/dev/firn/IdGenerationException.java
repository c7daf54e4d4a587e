package dev.firn;

import org.jspecify.annotations.Nullable;

/** The root of every refusal. The message gives the problem, then the cure. */
public class IdGenerationException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String problem;
    private final String cure;

    /** Creates a refusal from two texts of whole sentences. */
    public IdGenerationException(String problem, String cure, @Nullable Throwable cause) {
        super(problem + " " + cure, cause);
        this.problem = problem;
        this.cure = cure;
    }

    /** Returns what happened. */
    public final String problem() {
        return problem;
    }

    /** Returns what to do about it. */
    public final String cure() {
        return cure;
    }
}
