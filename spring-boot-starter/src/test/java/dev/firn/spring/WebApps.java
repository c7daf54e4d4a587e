package dev.firn.spring;

import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Starts web applications that have no database, which is quick. */
public final class WebApps {
    /** With it, the ID {@link #RAW} has the public ID {@link #TEXT} in the scope "order", as the test vectors say. */
    public static final String KEY = "firn.public-id.key=AAECAwQFBgcICQoLDA0ODw==";

    public static final long RAW = 419565568;
    public static final String TEXT = "EEBLMg59oZf";

    private WebApps() {}

    @EnableAutoConfiguration(
            excludeName = {
                "org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration",
                "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration"
            })
    static class Web {}

    public static ConfigurableApplicationContext start(List<Class<?>> beans, String... properties) {
        return new SpringApplicationBuilder(Web.class)
                .sources(beans.toArray(Class<?>[]::new))
                .properties("firn.enabled=false")
                .run(Stream.concat(Stream.of("spring.main.web-application-type=servlet"), Stream.of(properties))
                        .map("--"::concat)
                        .toArray(String[]::new));
    }
}
