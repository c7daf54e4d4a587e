package dev.firn.spring.operations;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.firn.GeneratorStatus;
import dev.firn.IdGenerator;
import dev.firn.LeasedIdGenerator;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** Reads the generator's own counts when it is scraped, so that measuring costs {@code next()} nothing. */
record FirnMetrics(IdGenerator generator) implements MeterBinder {
    @Override
    public void bindTo(MeterRegistry registry) {
        if (!(generator instanceof LeasedIdGenerator ids)) {
            return;
        }
        Meters meters = new Meters(registry, ids);
        meters.counter("firn.ids.issued", "IDs minted", GeneratorStatus::idsIssued);
        meters.counter("firn.sequence.exhaustions", "Waits for the next tick", GeneratorStatus::sequenceExhaustions);
        meters.counter(
                "firn.clock.step.backs", "Times the clock fell behind the last ID", GeneratorStatus::clockStepBacks);
        meters.counter(
                "firn.lease.renewal.failures", "Renewals that ended in an error", GeneratorStatus::renewalFailures);
        meters.counter("firn.leases.lost", "Leases lost", GeneratorStatus::leasesLost);
        for (String cause : GeneratorStatus.REFUSAL_CAUSES) {
            meters.counter(
                    "firn.refusals",
                    "Calls refused",
                    status -> status.refusalCounts().getOrDefault(cause, 0L),
                    "cause",
                    cause);
        }
        meters.time("firn.clock.offset", "How far this clock is ahead of the database's", GeneratorStatus::clockOffset);
        meters.time("firn.lead", "How far ahead of the clock IDs are dated, after a loss", GeneratorStatus::lead);
        meters.time("firn.lease.time.left", "How long IDs last without a renewal", GeneratorStatus::leaseTimeLeft);
        meters.gauge(
                "firn.worker",
                "This generator's lowest worker",
                status -> status.workerIds().stream()
                        .mapToDouble(Integer::doubleValue)
                        .min()
                        .orElse(Double.NaN));
        meters.gauge("firn.workers.held", "Held workers in this generator's range", GeneratorStatus::heldWorkers);
        meters.gauge(
                "firn.workers.quarantined",
                "Quarantined workers in this generator's range",
                GeneratorStatus::quarantinedWorkers);
        meters.gauge("firn.workers.free", "Free workers in this generator's range", GeneratorStatus::freeWorkers);
        meters.gauge(
                "firn.refusing",
                "1 while a call would be refused",
                status -> status.refusal().isPresent() ? 1 : 0);
        meters.gauge(
                "firn.sql.minting.failing",
                "1 while next_id() fails in a database that should mint",
                status -> status.sqlMintingProblem().isPresent() ? 1 : 0);
        meters.time(
                "firn.layout.time.left",
                "How long until the layout's last tick",
                status -> Duration.between(Instant.now(), ids.layout().end()));
        FunctionTimer.builder(
                        "firn.lease.renewals",
                        ids,
                        it -> it.status().renewals(),
                        it -> (double) it.status().renewalTime().toNanos(),
                        NANOSECONDS)
                .description("Attempts to renew")
                .register(registry);
    }

    private record Meters(MeterRegistry registry, LeasedIdGenerator ids) {
        void counter(String name, String description, ToLongFunction<GeneratorStatus> count, String... tags) {
            FunctionCounter.builder(name, ids, it -> (double) count.applyAsLong(it.status()))
                    .description(description)
                    .tags(tags)
                    .register(registry);
        }

        void time(String name, String description, Function<GeneratorStatus, Duration> time) {
            TimeGauge.builder(name, ids, MILLISECONDS, it ->
                            (double) time.apply(it.status()).toMillis())
                    .description(description)
                    .register(registry);
        }

        void gauge(String name, String description, ToDoubleFunction<GeneratorStatus> value) {
            Gauge.builder(name, ids, it -> value.applyAsDouble(it.status()))
                    .description(description)
                    .register(registry);
        }
    }
}
