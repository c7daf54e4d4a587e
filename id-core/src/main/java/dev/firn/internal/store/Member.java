package dev.firn.internal.store;

/** What the database must know of one generator's settings. The range of row keys includes both ends. */
public record Member(StoredLayout layout, int firstRowKey, int lastRowKey, long leaseMillis, long quarantineMillis) {}
