package dev.firn.web;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.PublicIds;
import dev.firn.TypedId;
import dev.firn.testdb.ChildProcess;
import java.io.File;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Runs applications that lack libraries, each in a JVM that lists the classes it loads. */
@Tag("long")
class OptionalLibrariesTest {
    private static final String EXTRAS =
            "springdoc|swagger|data-rest|hateoas|kotlin|r2dbc|graphql|feign|cloud|modulith|redis|kafka|amqp|thymeleaf|socket|messaging";
    private static final String EXTRA_CLASSES = "^springdoc|^rest|^graphql|^feign|^messaging|KotlinClasses.Reflection";
    private static final String RING_KEY = "AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=";

    record LineId(long value) implements TypedId {}

    @RestController
    static class Web {
        @GetMapping("/lines/{id}")
        LineId show(@PathVariable LineId id) {
            return id;
        }

        public static void main(String[] arguments) {
            try (Site site = Site.of(Web.class)) {
                System.out.println("Replies: " + site.get("/lines/7").body() + " "
                        + site.get("/lines/x").statusCode());
            }
        }
    }

    static class Batch {
        public static void main(String[] arguments) {
            try (Site site = Site.of(Batch.class, arguments)) {
                System.out.println(
                        "Text: " + site.bean(PublicIds.class).scoped("order").encode(7));
            }
        }
    }

    @Test
    void springMvcAlone() throws Exception {
        String output = run(EXTRAS + "|webflux|reactor", Web.class);

        assertThat(output).contains("Replies: \"7\" 400");
        assertThat(loadedIn(output)).contains("text.IdConverter").noneMatch(anyOf(EXTRA_CLASSES + "|Flux"));
    }

    @Test
    void webFluxAlone() throws Exception {
        String output = run(EXTRAS + "|webmvc|tomcat|servlet", Web.class);

        assertThat(output).contains("Replies: \"7\" 400");
        assertThat(loadedIn(output)).contains("text.IdConverter").noneMatch(anyOf(EXTRA_CLASSES + "|Mvc"));
    }

    @Test
    void neitherWebNorJsonAndNoKeyInTheFullestLog() throws Exception {
        String output = run(
                EXTRAS + "|web|tomcat|servlet|reactor|jackson|http-co",
                Batch.class,
                Site.KEY,
                "firn.public-id.keys.a=" + RING_KEY,
                "logging.level.root=trace");

        assertThat(output.lines().filter(line -> line.startsWith("Text: ")))
                .containsExactly("Text: " + Site.text("order", 7));
        assertThat(output.lines().filter(anyOf(RING_KEY + "|" + Site.SECRET))).isEmpty();
        assertThat(loadedIn(output))
                .contains("text.KeyRing")
                .noneMatch(anyOf(EXTRA_CLASSES + "|Jackson|Json(?!Hints$)|^web.(?!WebIdsConfiguration$)"));
    }

    private static String run(String absent, Class<?> main, String... properties) throws Exception {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !anyOf(absent).test(new File(entry).getName()))
                .collect(joining(File.pathSeparator));
        List<String> arguments = Stream.concat(
                        Stream.of("-XX:TieredStopAtLevel=1", "-verbose:class", main.getName()), Stream.of(properties))
                .toList();
        try (ChildProcess child = ChildProcess.java(classPath, arguments)) {
            assertThat(child.awaitExit())
                    .as(child.output().replaceAll(".*(class,load|TRACE|DEBUG).*\\R", ""))
                    .isZero();
            return child.output();
        }
    }

    private static List<String> loadedIn(String output) {
        return Pattern.compile("dev\\.firn\\.spring\\.(\\S+) source:")
                .matcher(output)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static Predicate<String> anyOf(String parts) {
        return Pattern.compile(parts).asPredicate();
    }
}
