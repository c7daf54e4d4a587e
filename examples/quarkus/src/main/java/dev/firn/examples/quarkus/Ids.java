package dev.firn.examples.quarkus;

import static java.util.Objects.requireNonNull;

import dev.firn.IdGenerator;
import dev.firn.LeasedIdGenerator;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import jakarta.persistence.EntityManagerFactory;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** Makes a bean of the generator that Hibernate uses, and a health check of its lease. */
class Ids {
    @Produces
    @Singleton
    IdGenerator generator(EntityManagerFactory factory) {
        return (IdGenerator) requireNonNull(factory.getProperties().get("dev.firn.generator"));
    }

    @Produces
    @Singleton
    @Readiness
    HealthCheck health(IdGenerator ids) {
        return () -> HealthCheckResponse.named("firn")
                .status(!(ids instanceof LeasedIdGenerator leased)
                        || leased.status().refusal().isEmpty())
                .build();
    }
}
