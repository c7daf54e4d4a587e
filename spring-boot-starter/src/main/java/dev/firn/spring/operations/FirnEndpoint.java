package dev.firn.spring.operations;

import dev.firn.IdGenerationException;
import dev.firn.IdGenerator;
import dev.firn.LeasedIdGenerator;
import dev.firn.WorkerLease;
import dev.firn.spring.text.IdFormats;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;

/** The read-only actuator endpoint {@code firn}. */
@Endpoint(id = "firn")
final class FirnEndpoint {
    private final IdGenerator generator;
    private final ObjectProvider<IdFormats> formats;

    FirnEndpoint(IdGenerator generator, ObjectProvider<IdFormats> formats) {
        this.formats = formats;
        this.generator = generator;
    }

    @ReadOperation
    public Map<String, Object> leases() {
        Map<String, Object> report = new LinkedHashMap<>();
        report.put("layout", generator.layout().toString());
        report.put("node", NodeReport.of(generator).details());
        if (generator instanceof LeasedIdGenerator leased) {
            report.put("fleet", fleet(leased));
        }
        return report;
    }

    /** Boot 3 takes a parameter for optional only by Spring's own annotation. */
    @ReadOperation
    public Map<String, Object> decode(@Selector String id, @org.springframework.lang.Nullable String scope) {
        try {
            return new IdLookup(generator, formats.getIfUnique()).describe(id, scope);
        } catch (IllegalArgumentException e) {
            throw new InvalidEndpointRequestException(String.valueOf(e.getMessage()), String.valueOf(e.getMessage()));
        }
    }

    /** Workers that were never used are counted, but not listed. */
    private static Map<String, Object> fleet(LeasedIdGenerator generator) {
        List<WorkerLease> leases;
        try {
            leases = generator.leases();
        } catch (IdGenerationException e) {
            return Map.of("error", e.problem());
        }
        Map<String, Object> fleet = new LinkedHashMap<>();
        for (WorkerLease.State state : WorkerLease.State.values()) {
            fleet.put(
                    name(state),
                    leases.stream().filter(lease -> lease.state() == state).count());
        }
        fleet.put(
                "leases",
                leases.stream()
                        .filter(lease -> lease.holder() != null || lease.mark().isAfter(Instant.EPOCH))
                        .map(FirnEndpoint::describe)
                        .toList());
        return fleet;
    }

    private static Map<String, Object> describe(WorkerLease lease) {
        Map<String, Object> row = new LinkedHashMap<>();
        row.put("datacenterId", lease.datacenterId());
        row.put("workerId", lease.workerId());
        row.put("state", name(lease.state()));
        Optional.ofNullable(lease.holder()).ifPresent(holder -> row.put("holder", holder));
        Optional.ofNullable(lease.expiresAt()).ifPresent(expiry -> row.put("expiresAt", expiry.toString()));
        row.put("mark", lease.mark().toString());
        return row;
    }

    private static String name(WorkerLease.State state) {
        return state.name().toLowerCase(Locale.ROOT);
    }
}
