package dev.firn;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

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

    /** An existing ID can only refuse a start. */
    static List<String> refusalCauses() {
        return Stream.of(Refusal.Cause.values())
                .filter(cause -> cause != Refusal.Cause.EXISTING_ID)
                .map(Counters::tag)
                .toList();
    }

    private static String tag(Refusal.Cause cause) {
        return cause.name().toLowerCase(Locale.ROOT);
    }

    Map<String, Long> refusalsByCause() {
        Map<String, Long> byCause = new TreeMap<>();
        refusalCauses().forEach(cause -> byCause.put(cause, 0L));
        refusals.forEach((cause, count) -> byCause.put(tag(cause), count));
        return Collections.unmodifiableMap(byCause);
    }
}
