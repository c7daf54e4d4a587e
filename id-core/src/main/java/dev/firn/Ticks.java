package dev.firn;

/** Converts between Unix milliseconds and the ticks of one layout. */
record Ticks(long epochMillis, long tickMillis, long last) {
    Ticks(IdLayout layout) {
        this(layout.epoch().toEpochMilli(), layout.tick().toMillis(), (1L << layout.timestampBits()) - 1);
    }

    /** Returns the tick that contains {@code millis}; negative before the epoch. */
    long at(long millis) {
        long elapsed = millis - epochMillis;
        return tickMillis == 1 ? elapsed : Math.floorDiv(elapsed, tickMillis);
    }

    long startMillis(long tick) {
        return epochMillis + tick * tickMillis;
    }

    boolean covers(long millis) {
        long tick = at(millis);
        return tick >= 0 && tick <= last;
    }
}
