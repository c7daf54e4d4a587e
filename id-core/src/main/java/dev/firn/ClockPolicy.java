package dev.firn;

/** What a generator does while the clock is more than 5 ms behind an ID it has minted. None risks a duplicate. */
public enum ClockPolicy {
    /** Throw {@link ClockBehindException} until the clock catches up. */
    FAIL,
    /** Block for up to {@code max-wait}, then throw. */
    WAIT,
    /** Go on from the last ID, 1% slower than real time, until the clock catches up. */
    LOGICAL
}
