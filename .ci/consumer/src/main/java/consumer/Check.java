package consumer;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.util.stream.Stream;
import org.springframework.aot.AotDetector;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootVersion;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** Starts the application on a database of its own, and saves. */
public final class Check {
    private Check() {}

    public static void main(String[] arguments) throws IOException {
        SpringApplication application = new SpringApplication(Application.class);
        application.setMainApplicationClass(Application.class);
        try (EmbeddedPostgres postgres = EmbeddedPostgres.builder()
                        .setLocaleConfig("locale", "C")
                        .start();
                ConfigurableApplicationContext context = application.run(
                        "--spring.datasource.url=" + postgres.getJdbcUrl("postgres", "postgres"),
                        "--spring.jpa.hibernate.ddl-auto=update")) {
            context.getBean(Notes.class)
                    .saveAll(Stream.generate(Note::new).limit(100).toList());
            Long leased = context.getBean(JdbcTemplate.class)
                    .queryForObject(
                            "SELECT count(*) FROM note JOIN firn_ids.lease_states ON worker = firn_ids.id_worker(id) WHERE state = 'held' AND id > firn_ids.min_id_at(now() - interval '1 minute')",
                            Long.class);
            System.out.println("Saved " + leased + " rows under leased keys. Boot " + SpringBootVersion.getVersion()
                    + ", AOT " + AotDetector.useGeneratedArtifacts());
        }
    }
}
