package dev.firn.internal.store;

/** The row keys that an operator has limited a lease database to, both ends included. */
public record WorkerLimit(int firstRowKey, int lastRowKey) {
    public static final WorkerLimit NONE = new WorkerLimit(0, Integer.MAX_VALUE);

    public boolean admits(int rowKey) {
        return rowKey >= firstRowKey && rowKey <= lastRowKey;
    }

    @Override
    public String toString() {
        return firstRowKey + "-" + lastRowKey;
    }
}
