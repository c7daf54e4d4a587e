package dev.firn.internal.lease;

import dev.firn.internal.settings.MintSettings;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * The workers that the table may list under one holder. Each has the high-water mark that a release is to write: at first
 * the mark that was found, and later the time of the last ID.
 */
public record Claim(String holder, List<HighWaterMark> found) {
    public List<Integer> workerIds(MintSettings settings) {
        return rowKeys().stream().map(key -> key & settings.lastWorker()).toList();
    }

    public List<Integer> rowKeys() {
        return found.stream().map(HighWaterMark::rowKey).toList();
    }

    long highestMarkFound() {
        return found.stream().mapToLong(HighWaterMark::millis).max().orElse(0);
    }

    /** The marks are in order of worker. */
    public long markFound(int rowKey) {
        return found.get(Collections.binarySearch(
                        found, new HighWaterMark(rowKey, 0), Comparator.comparingInt(HighWaterMark::rowKey)))
                .millis();
    }

    public Claim usedUntil(long millis) {
        return new Claim(
                holder,
                found.stream()
                        .map(mark -> new HighWaterMark(mark.rowKey(), Math.max(mark.millis(), millis)))
                        .toList());
    }
}
