package dev.firn;

/** Time that moves only when a test moves it or the code waits. */
final class ManualTime implements Time {
    private long nanos;
    private long wallAtZeroMillis;
    private boolean wallStopped;
    Runnable duringPause = () -> {};

    ManualTime(long wallMillis) {
        wallAtZeroMillis = wallMillis;
    }

    @Override
    public long wallMillis() {
        return wallAtZeroMillis + (wallStopped ? 0 : nanos / 1_000_000);
    }

    @Override
    public long monotonicNanos() {
        return nanos;
    }

    @Override
    public void pause(long nanos) {
        this.nanos += nanos;
        duringPause.run();
    }

    void advance(long millis) {
        nanos += millis * 1_000_000;
    }

    void stepWall(long millis) {
        wallAtZeroMillis += millis;
    }

    void stopWall() {
        wallAtZeroMillis = wallMillis();
        wallStopped = true;
    }
}
