package dev.firn.internal.lease;

/** A worker and its high-water mark: a Unix time that none of the worker's IDs is dated after. */
public record HighWaterMark(int rowKey, long millis) {}
