package dev.firn.examples.database;

import com.zaxxer.hikari.HikariDataSource;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.time.Duration;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Starts a throw-away PostgreSQL unless {@code spring.datasource.url} is set. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty(name = "spring.datasource.url", havingValue = "false", matchIfMissing = true)
public class EmbeddedDatabase {
    /** Spring stops it, after the lease has been released. */
    @Bean
    EmbeddedPostgres embeddedPostgres(Environment environment) throws IOException {
        if (environment.containsProperty("spring.datasource.url")) {
            throw new IllegalStateException(
                    "This build was processed ahead of time for a throw-away database. Give spring.datasource.url to the build too.");
        }
        LoggerFactory.getLogger(EmbeddedDatabase.class)
                .warn(
                        "Using a throw-away PostgreSQL. Instances get unique IDs only if they share a database: set spring.datasource.url.");
        return EmbeddedPostgres.builder()
                .setRegisterShutdownHook(false)
                .setLocaleConfig("locale", "C")
                .setPGStartupWait(Duration.ofSeconds(60))
                .start();
    }

    @Bean
    @ConfigurationProperties("spring.datasource.hikari")
    HikariDataSource dataSource(EmbeddedPostgres postgres) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(postgres.getJdbcUrl("postgres", "postgres"));
        pool.setUsername("postgres");
        return pool;
    }
}
