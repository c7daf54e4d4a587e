package dev.firn.spring.jpa;

import jakarta.persistence.EntityManagerFactory;
import java.util.stream.Stream;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.type.spi.TypeConfiguration;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.orm.jpa.EntityManagerFactoryInfo;

final class PersistenceUnits {
    private PersistenceUnits() {}

    /** Returns the types of each of a context's units that is Hibernate's. It waits for one that is still starting. */
    static Stream<TypeConfiguration> typesIn(BeanFactory beans) {
        return beans.getBeanProvider(EntityManagerFactory.class).stream()
                .map(it -> it instanceof EntityManagerFactoryInfo proxy ? proxy.getNativeEntityManagerFactory() : it)
                .filter(SessionFactoryImplementor.class::isInstance)
                .map(factory -> ((SessionFactoryImplementor) factory).getTypeConfiguration());
    }
}
