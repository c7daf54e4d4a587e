package dev.firn.internal.store;

import org.jspecify.annotations.Nullable;

/** A store call whose outcome is unknown or that was refused, worded for the user. */
public final class StoreException extends Exception {
    private static final long serialVersionUID = 1L;

    /** At a start, only the first two and a free worker are worth waiting for. */
    public enum Kind {
        UNAVAILABLE,
        /** The server is probably up, but busy with other clients. */
        BUSY,
        MISCONFIGURED,
        NO_SCHEMA,
        OTHER_LAYOUT,
        NO_FREE_WORKER
    }

    private final Kind kind;
    private final String problem;
    private final String cure;

    public StoreException(Kind kind, String problem, String cure, @Nullable Throwable cause) {
        super(problem + " " + cure, cause);
        this.kind = kind;
        this.problem = problem;
        this.cure = cure;
    }

    public static StoreException otherLayout(StoredLayout recorded, StoredLayout wanted) {
        return new StoreException(
                Kind.OTHER_LAYOUT,
                "The lease table records the layout " + recorded + ", but this generator's is " + wanted
                        + ". Their IDs could collide.",
                "Set firn.layout, firn.epoch, firn.tick and the firn.*-bits to match. For an unrelated set of IDs, use another firn.schema.",
                null);
    }

    public Kind kind() {
        return kind;
    }

    public String problem() {
        return problem;
    }

    public String cure() {
        return cure;
    }
}
