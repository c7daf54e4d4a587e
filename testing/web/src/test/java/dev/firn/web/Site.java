package dev.firn.web;

import dev.firn.PublicIds;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** A running application, and a client for it. */
public final class Site implements AutoCloseable {
    static final String SECRET = "AAECAwQFBgcICQoLDA0ODw==";
    public static final String KEY = "firn.public-id.key=" + SECRET;

    private final HttpClient client = HttpClient.newHttpClient();
    private final ConfigurableApplicationContext context;

    @EnableAutoConfiguration(
            excludeName = {
                "org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration",
                "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration"
            })
    static class WithoutDatabase {}

    public Site(List<Class<?>> sources, Stream<String> properties) {
        context = new SpringApplicationBuilder(sources.toArray(Class<?>[]::new))
                .run(properties.map("--"::concat).toArray(String[]::new));
    }

    public static Site of(Class<?> controller, String... properties) {
        return new Site(
                List.of(WithoutDatabase.class, controller),
                Stream.concat(Stream.of("firn.enabled=false"), Stream.of(properties)));
    }

    public static String text(String scope, long id) {
        return PublicIds.of(Base64.getDecoder().decode(SECRET)).scoped(scope).encode(id);
    }

    public ConfigurableApplicationContext context() {
        return context;
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    public String url(String path) {
        return "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + path;
    }

    public HttpResponse<String> get(String path) {
        return send("GET", path, "application/json", "");
    }

    /** The type is that of the body, or of the wanted reply where there is no body. */
    public HttpResponse<String> send(String method, String path, String type, String body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url(path)))
                .timeout(Duration.ofSeconds(30))
                .header(body.isEmpty() ? "Accept" : "Content-Type", type)
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        return client.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    }

    @Override
    public void close() {
        context.close();
    }
}
