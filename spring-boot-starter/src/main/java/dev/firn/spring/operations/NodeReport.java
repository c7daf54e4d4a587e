package dev.firn.spring.operations;

import dev.firn.GeneratorStatus;
import dev.firn.IdGenerator;
import dev.firn.LeasedIdGenerator;
import dev.firn.spring.database.GeneratorOnDemand;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** What health and the endpoint say of this process's generator. */
record NodeReport(String healthStatus, Map<String, Object> details) {
    private static final NodeReport NO_LEASE = new NodeReport("UP", Map.of("lease", "none"));

    /** Reports on a context's generator, without being the reason that one is made. */
    static Supplier<NodeReport> in(ConfigurableListableBeanFactory beans) {
        if (GeneratorOnDemand.appliesIn(beans)) {
            return () -> NO_LEASE;
        }
        IdGenerator generator = beans.getBean(IdGenerator.class);
        return () -> of(generator);
    }

    static NodeReport of(IdGenerator generator) {
        if (!(generator instanceof LeasedIdGenerator leased)) {
            return NO_LEASE;
        }
        GeneratorStatus status = leased.status();
        Map<String, Object> details = new LinkedHashMap<>();
        status.refusal().ifPresent(reason -> details.put("reason", reason));
        status.sqlMintingProblem().ifPresent(problem -> details.put("sqlMintingProblem", problem));
        status.holder().ifPresent(holder -> details.put("holder", holder));
        details.put("datacenterId", status.datacenterId());
        details.put("workerIds", status.workerIds());
        details.put("leaseTimeLeftMillis", status.leaseTimeLeft().toMillis());
        details.put("clockOffsetMillis", status.clockOffset().toMillis());
        details.put("leadMillis", status.lead().toMillis());
        return new NodeReport(status.refusal().isEmpty() ? "UP" : "DOWN", details);
    }
}
