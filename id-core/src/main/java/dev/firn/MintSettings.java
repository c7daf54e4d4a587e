package dev.firn;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The settings that every generator has, leased or not.
 *
 * @param highestExistingId 0 if there is none
 */
record MintSettings(
        IdLayout layout,
        @Nullable Integer datacenter,
        ClockPolicy clockPolicy,
        Duration maxWait,
        long highestExistingId) {
    static final Duration DEFAULT_MAX_WAIT = Duration.ofSeconds(2);

    MintSettings {
        Checks.present("firn.layout", layout);
        Checks.present("firn.clock-policy", clockPolicy);
        int last = (1 << layout.datacenterBits()) - 1;
        if (datacenter == null) {
            Checks.that(
                    last == 0,
                    "firn.datacenter",
                    "not set",
                    "The layout has " + layout.datacenterBits()
                            + " datacenter bits, so set it to this deployment's number, 0 to " + last + ".");
        } else {
            Checks.that(
                    datacenter >= 0 && datacenter <= last,
                    "firn.datacenter",
                    datacenter,
                    last == 0
                            ? "The layout has no datacenter field. Remove the setting, or set firn.datacenter-bits."
                            : "Use 0 to " + last + ".");
        }
        Checks.between("firn.max-wait", maxWait, Duration.ZERO, Duration.ofHours(1));
        Checks.that(highestExistingId >= 0, "firn.highest-existing-id", highestExistingId, "Use 0 or more.");
    }

    int datacenterId() {
        return datacenter == null ? 0 : datacenter;
    }

    /** Returns the datacenter and worker fields together, as the lease table keys them. */
    int rowKey(int worker) {
        return datacenterId() << layout.workerBits() | worker;
    }

    /** Returns the first tick all of whose IDs exceed the existing ones. */
    long lowestFloorTick() {
        return highestExistingId == 0 ? 0 : (highestExistingId >>> layout.timestampShift()) + 1;
    }

    boolean exceedsExistingIdsAfter(long nowMillis) {
        return highestExistingId == 0 || lowestFloorTick() <= new Ticks(layout).at(nowMillis) + 1;
    }
}
