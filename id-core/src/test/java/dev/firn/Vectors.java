package dev.firn;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Reads a table of test vectors, without its comments and header. */
final class Vectors {
    private Vectors() {}

    static List<String[]> read(String file) throws IOException {
        try (InputStream in = Vectors.class.getResourceAsStream("/" + file)) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .skip(1)
                    .map(line -> line.split("\t"))
                    .toList();
        }
    }
}
