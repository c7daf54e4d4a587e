package dev.firn.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.testdb.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds {@code troubleshooting.md} to the messages in the source. */
class TroubleshootingTest {
    private static final String JAVA_TEXT = "\"((?:[^\"\\\\]|\\\\.)*+)\"";

    /** The first text of three words or more in the first argument of what makes an error. */
    private static final Pattern IN_JAVA = Pattern.compile(
            "\\b(?:new \\w*(?:Exception|Refusal|Refused)|Refused|refused|misconfigured|unavailable)\\((?:[^\";,]|\"[^\" ]*+ ?[^\" ]*+ ?\")*+"
                    + JAVA_TEXT);

    private static final Pattern IN_SQL = Pattern.compile("RAISE (?:WARNING )?'((?:[^']|'')*+)'");

    /** Methods of {@code DataSource} that nothing calls, and a JDK that is broken. */
    private static final List<String> NEVER_SHOWN =
            List.of("The credentials are fixed", "Not a wrapper for", "This JDK cannot do", "AES refused a whole");

    /** Returns the first words of a text that do not vary. */
    private static String openingOf(String text) {
        String fixed = Stream.of(text.replace("''", "'").replace("\\\"", "\"").split("%"))
                .filter(part -> part.strip().contains(" "))
                .findFirst()
                .orElse("");
        List<String> words = List.of(fixed.replaceAll("^\\W+|\\W+$", "").split(" "));
        return String.join(" ", words.subList(0, Math.min(4, words.size()))).replaceAll("\\W+$", "");
    }

    @Test
    void theOpeningWordsOfEveryErrorAreOnThePage() throws IOException {
        List<String> openings = new ArrayList<>();
        for (String library : List.of("id-core", "hibernate-generator", "spring-boot-starter")) {
            try (Stream<Path> files = Files.walk(Checkout.file(library + "/src/main"))) {
                for (Path file : files.filter(it -> it.getFileName().toString().matches(".*\\.java|V9_.*"))
                        .toList()) {
                    (file.toString().endsWith(".java") ? IN_JAVA : IN_SQL)
                            .matcher(Files.readString(file))
                            .results()
                            .forEach(match -> openings.add(openingOf(match.group(1))));
                }
            }
        }
        String page = Files.readString(Checkout.file("docs/troubleshooting.md"));

        assertThat(openings).hasSizeGreaterThan(150);
        assertThat(openings.stream().filter(opening -> !page.contains(opening)).distinct())
                .containsExactlyInAnyOrderElementsOf(NEVER_SHOWN);
    }
}
