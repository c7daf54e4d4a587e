package dev.firn.internal;

import dev.firn.GeneratorStatus;
import dev.firn.IdGenerator;
import dev.firn.internal.clock.ClockWatch;
import dev.firn.internal.clock.Time;
import dev.firn.internal.lease.Claim;
import dev.firn.internal.lease.Host;
import dev.firn.internal.lease.Lease;
import dev.firn.internal.lease.Registrar;
import dev.firn.internal.lease.Start;
import dev.firn.internal.mint.Counters;
import dev.firn.internal.mint.FastPath;
import dev.firn.internal.mint.Grant;
import dev.firn.internal.mint.Grants;
import dev.firn.internal.mint.Lead;
import dev.firn.internal.mint.LeaseSignal;
import dev.firn.internal.mint.MintRefusals;
import dev.firn.internal.mint.Refusal;
import dev.firn.internal.mint.SlowPath;
import dev.firn.internal.settings.Bound;
import dev.firn.internal.settings.LeaseSettings;
import dev.firn.internal.settings.MintSettings;
import dev.firn.internal.settings.Setting;
import java.lang.System.Logger;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;

/** The parts of one leased generator, wired together and with no thread of their own. */
public record Assembly(
        MintSettings settings,
        FastPath fastPath,
        SlowPath slowPath,
        Grants grants,
        Lease lease,
        Start start,
        Counters counters) {
    public static Assembly of(LeaseSettings settings, Registrar registrar, Host host) {
        MintSettings mint = settings.mint();
        Counters counters = new Counters();
        ClockWatch clock = watch(mint, host.time(), counters, host.log());
        Grants grants = new Grants(mint);
        Lead lead = new Lead(mint, clock, host.log());
        Lease lease = new Lease(settings, registrar, host, lead, grants, counters);
        SlowPath slowPath = new SlowPath(mint, host.time(), clock, lead, grants, lease, counters);
        return new Assembly(
                mint,
                new FastPath(mint.layout(), host.hotClockMillis(), grants, slowPath),
                slowPath,
                grants,
                lease,
                new Start(settings, registrar, host.time(), lease),
                counters);
    }

    /** Wires the minting parts alone, under a grant that never ends. */
    public static IdGenerator withFixedWorker(
            MintSettings settings, int worker, Time time, LongSupplier hotClockMillis, Logger log) {
        Setting.UNSAFE_FIXED_WORKER.check(worker, Bound.between(0, settings.lastWorker()));
        if (!settings.exceedsExistingIdsAfter(time.wallMillis())) {
            throw MintRefusals.existingId(settings, time.wallMillis()).toException();
        }
        Grants grants = new Grants(settings);
        grants.add(new Grant(List.of(settings.rowKey(worker)), 0, Long.MAX_VALUE, false), 0);
        Counters counters = new Counters();
        ClockWatch clock = watch(settings, time, counters, log);
        SlowPath slowPath =
                new SlowPath(settings, time, clock, new Lead(settings, clock, log), grants, LeaseSignal.NONE, counters);
        return new FastPath(settings.layout(), hotClockMillis, grants, slowPath);
    }

    private static ClockWatch watch(MintSettings settings, Time time, Counters counters, Logger log) {
        return new ClockWatch(
                settings.layout(), settings.clockPolicy(), time, counters.clockStepBacks::incrementAndGet, log);
    }

    public GeneratorStatus status() {
        return status(Optional.empty());
    }

    GeneratorStatus status(Optional<String> sqlMintingProblem) {
        SlowPath.Prospect prospect = slowPath.prospect();
        Optional<Claim> claim = grants.isClosed() ? Optional.empty() : Optional.ofNullable(lease.claim());
        return new StatusSnapshot(
                Optional.ofNullable(prospect.refusal()).map(Refusal::message),
                claim.map(Claim::holder),
                settings.datacenter(),
                claim.map(it -> it.workerIds(settings)).orElse(List.of()),
                Duration.ofMillis(prospect.leftMillis()),
                Duration.ofMillis(counters.clockOffsetMillis.get()),
                Duration.ofMillis(prospect.leadMillis()),
                counters.heldWorkers.get(),
                counters.quarantinedWorkers.get(),
                counters.freeWorkers.get(),
                grants.issued(),
                counters.sequenceExhaustions.get(),
                counters.clockStepBacks.get(),
                counters.renewals.get(),
                counters.renewalFailures.get(),
                Duration.ofNanos(counters.renewalNanos.get()),
                counters.leasesLost.get(),
                counters.refusalsByCause(),
                sqlMintingProblem);
    }
}
