package dev.firn.examples.orders;

import dev.firn.examples.database.EmbeddedDatabase;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.context.aot.AbstractAotProcessor;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

@SpringBootApplication
@Import(EmbeddedDatabase.class)
public class OrdersApplication {
    private static final String KEY = "firn.public-id.key";

    public static void main(String[] arguments) {
        start(arguments);
    }

    static ConfigurableApplicationContext start(String... arguments) {
        SpringApplication application = new SpringApplication(OrdersApplication.class);
        application.setMainApplicationClass(OrdersApplication.class);
        application.addInitializers((ConfigurableApplicationContext context) -> provideKey(context.getEnvironment()));
        return application.run(arguments);
    }

    /** A throw-away database can have a throw-away key. Links into a lasting one need a lasting key. */
    private static void provideKey(ConfigurableEnvironment environment) {
        // A build needs no key.
        if (environment.containsProperty(KEY) || Boolean.getBoolean(AbstractAotProcessor.AOT_PROCESSING)) {
            return;
        }
        if (environment.containsProperty("spring.datasource.url")) {
            throw new IllegalStateException(KEY + " is not set. Make one with: openssl rand -base64 32");
        }
        byte[] key = new byte[32];
        new SecureRandom().nextBytes(key);
        environment
                .getPropertySources()
                .addLast(new MapPropertySource(
                        "throw-away key", Map.of(KEY, Base64.getEncoder().encodeToString(key))));
    }
}
