package dev.firn.spring.text;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.TypedId;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.ResolvableType;

@Tag("long")
class ReachableClassesTest {
    private static final int DEPTH = 1500;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLargeModelIsSearchedToItsEnd(boolean typed, @TempDir Path folder) throws Exception {
        String chain = IntStream.range(0, DEPTH)
                .mapToObj(i -> "class E" + i + " { java.util.List<E" + (i + 1) + "> next; }\n")
                .collect(joining());
        String last =
                "class E" + DEPTH + " { E0 first; Enum<?> bound; " + (typed ? "dev.firn.TypedId" : "long") + " id; }";
        Path source = Files.writeString(folder.resolve("Model.java"), chain + last);
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                System.getProperty("java.class.path"),
                                source.toString()))
                .isZero();

        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            ReachableClasses reachable =
                    new ReachableClasses(IdFormats.withoutKey()).add(ResolvableType.forClass(loader.loadClass("E0")));

            assertThat(reachable.all().contains(TypedId.class)).isEqualTo(typed);
        }
    }
}
