package dev.firn;

import java.time.Clock;
import java.util.concurrent.locks.LockSupport;

/** The real host's time, with the wall clock that the user chose. */
record HostTime(Clock clock) implements Time {
    @Override
    public long wallMillis() {
        return clock.millis();
    }

    @Override
    public long monotonicNanos() {
        return System.nanoTime();
    }

    @Override
    public void pause(long nanos) {
        LockSupport.parkNanos(nanos);
    }
}
