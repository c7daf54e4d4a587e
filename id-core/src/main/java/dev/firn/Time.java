package dev.firn;

/** The clocks of one host, and a way to let them advance. */
interface Time {
    long wallMillis();

    long monotonicNanos();

    /** Waits for about {@code nanos}, or less. */
    void pause(long nanos);
}
