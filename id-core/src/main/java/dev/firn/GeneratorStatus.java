package dev.firn;

import dev.firn.internal.StatusSnapshot;
import dev.firn.internal.mint.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A snapshot of a {@link LeasedIdGenerator}. Counts run from its start. */
public sealed interface GeneratorStatus permits StatusSnapshot {
    /** The keys of {@link #refusalCounts}. A later release may add some. */
    List<String> REFUSAL_CAUSES = Refusal.Cause.tags();

    /** Returns why a call would be refused now, or nothing if the generator is serving. */
    Optional<String> refusal();

    /** Returns the name under which the lease is held, or nothing between leases. */
    Optional<String> holder();

    /** Returns the datacenter, which is 0 in a layout without that field. */
    int datacenterId();

    /** Returns the workers held, in ascending order. */
    List<Integer> workerIds();

    /** Returns how long the generator can serve without another renewal. */
    Duration leaseTimeLeft();

    /** Returns how far this host's clock was ahead of the database's at the last contact, net of the round trip. */
    Duration clockOffset();

    /** Returns how far ahead of the clock the next ID would be dated. It is zero except for a while after a loss. */
    Duration lead();

    /** Returns how many workers of this generator's range were held when they were last counted, its own included. */
    int heldWorkers();

    /** Returns how many workers of this generator's range were in quarantine when they were last counted. */
    int quarantinedWorkers();

    /** Returns how many workers of this generator's range were free when they were last counted. */
    int freeWorkers();

    /** Returns how many IDs were minted, including those of a batch that was then refused. */
    long idsIssued();

    /** Returns how often a call waited for the next tick because the sequence was used up. */
    long sequenceExhaustions();

    /** Returns how often the clock was found more than 5 ms behind an ID already minted. */
    long clockStepBacks();

    /** Returns how many renewals were attempted. */
    long renewals();

    /** Returns how many renewals ended in an error. */
    long renewalFailures();

    /** Returns the time spent in all renewals. */
    Duration renewalTime();

    /** Returns how many leases were lost. */
    long leasesLost();

    /** Returns the refused calls by cause, such as {@code clock_behind}. Every cause is present. */
    Map<String, Long> refusalCounts();

    /** Returns why {@code next_id()} fails in a database that this generator switched SQL minting on for, and the cure. */
    Optional<String> sqlMintingProblem();
}
