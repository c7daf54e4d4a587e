package dev.firn.store;

import java.time.Instant;

/** A layout as the table records it. */
public record StoredLayout(
        long epochMillis, long tickMillis, int timestampBits, int datacenterBits, int workerBits, int sequenceBits) {
    @Override
    public String toString() {
        return "[epoch " + Instant.ofEpochMilli(epochMillis) + ", tick " + tickMillis + "ms, timestamp-bits "
                + timestampBits + ", datacenter-bits " + datacenterBits + ", worker-bits " + workerBits
                + ", sequence-bits " + sequenceBits + "]";
    }
}
