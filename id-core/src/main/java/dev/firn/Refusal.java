package dev.firn;

import org.jspecify.annotations.Nullable;

/** A reason to give no ID. It is a value, so that every refused caller gets an exception with its own stack. */
record Refusal(
        Cause cause, String problem, String cure, @Nullable Throwable source) {
    /** The names, in lower case, are released as metric tags. */
    enum Cause {
        CLOCK_BEHIND,
        CLOCK_OUT_OF_RANGE,
        CLOCK_SKEW,
        LEASE_UNAVAILABLE,
        FAILOVER_GUARD,
        NO_FREE_WORKER,
        LAYOUT_MISMATCH,
        LEASE_DATABASE,
        EXISTING_ID,
        CLOSED
    }

    Refusal(Cause cause, String problem, String cure) {
        this(cause, problem, cure, null);
    }

    String message() {
        return problem + " " + cure;
    }

    IdGenerationException toException() {
        return switch (cause) {
            case CLOCK_BEHIND -> new ClockBehindException(problem, cure);
            case CLOCK_OUT_OF_RANGE -> new ClockOutOfRangeException(problem, cure);
            case CLOCK_SKEW -> new ClockSkewException(problem, cure);
            case LEASE_UNAVAILABLE, FAILOVER_GUARD -> new LeaseUnavailableException(problem, cure, source);
            case NO_FREE_WORKER -> new NoFreeWorkerException(problem, cure);
            case LAYOUT_MISMATCH -> new LayoutMismatchException(problem, cure);
            case LEASE_DATABASE -> new LeaseDatabaseException(problem, cure, source);
            case EXISTING_ID -> new ExistingIdException(problem, cure);
            case CLOSED -> new GeneratorClosedException(problem, cure);
        };
    }
}
