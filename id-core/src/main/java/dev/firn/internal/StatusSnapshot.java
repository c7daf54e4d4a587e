package dev.firn.internal;

import dev.firn.GeneratorStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

public record StatusSnapshot(
        Optional<String> refusal,
        Optional<String> holder,
        int datacenterId,
        List<Integer> workerIds,
        Duration leaseTimeLeft,
        Duration clockOffset,
        Duration lead,
        int heldWorkers,
        int quarantinedWorkers,
        int freeWorkers,
        long idsIssued,
        long sequenceExhaustions,
        long clockStepBacks,
        long renewals,
        long renewalFailures,
        Duration renewalTime,
        long leasesLost,
        Map<String, Long> refusalCounts,
        Optional<String> sqlMintingProblem)
        implements GeneratorStatus {}
