package dev.firn;

import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** What has happened to one generator. The hot path writes none of these. */
final class Counters {
    final AtomicLong sequenceExhaustions = new AtomicLong();
    final AtomicLong clockStepBacks = new AtomicLong();
    final AtomicLong renewals = new AtomicLong();
    final AtomicLong renewalFailures = new AtomicLong();
    final AtomicLong renewalNanos = new AtomicLong();
    final AtomicLong leasesLost = new AtomicLong();
    private final Map<Refusal.Cause, Long> refusals = new ConcurrentHashMap<>();

    void countRefusal(Refusal.Cause cause) {
        refusals.merge(cause, 1L, Long::sum);
    }

    Map<String, Long> refusalsByCause() {
        Map<String, Long> byCause = new TreeMap<>();
        for (Refusal.Cause cause : Refusal.Cause.values()) {
            if (cause != Refusal.Cause.EXISTING_ID) { // That one can only refuse a start.
                byCause.put(cause.name().toLowerCase(Locale.ROOT), refusals.getOrDefault(cause, 0L));
            }
        }
        return Collections.unmodifiableMap(byCause);
    }
}
