package dev.firn.internal.store.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The SQL files in the jar. Each is safe to run twice. */
public final class MigrationFiles {
    /** A migration tool that has run these expects to find them. Firn itself no longer runs them. */
    private static final List<String> SUPERSEDED = List.of(
            "V1__worker_leases.sql",
            "V2__id_functions.sql",
            "V3__guard_memory.sql",
            "V4__reserved_workers.sql",
            "V5__constants.sql",
            "V6__minting.sql",
            "V7__minting_switch.sql",
            "V8__lease_history.sql");

    static final List<String> SCHEMA = List.of(
            "V9_01__storage.sql",
            "V9_02__constants.sql",
            "V9_03__reading_ids.sql",
            "V9_04__guard.sql",
            "V9_05__guard_triggers.sql",
            "V9_06__mint_windows.sql",
            "V9_07__carry_over.sql",
            "V9_08__reservations.sql",
            "V9_09__next_id.sql",
            "V9_10__minting_switch.sql",
            "V9_11__lease_history.sql",
            "V9_12__worker_limit.sql",
            "V9_13__key_columns.sql",
            "V9_14__dependents.sql",
            "V9_15__readiness.sql",
            "V9_16__version.sql");

    static final String CLEAN_UP = "V9_17__clean_up.sql";

    /** Names the files in a message. */
    static final String WHERE =
            "the files " + SCHEMA.get(0) + " to " + CLEAN_UP + " from firn/migration in the firn-id-core jar";

    /** The files are written for this schema, so that they run as they are. */
    private static final String DEFAULT_SCHEMA = "firn_ids";

    private MigrationFiles() {}

    public static boolean isSuperseded(String file) {
        return SUPERSEDED.contains(file);
    }

    /** Returns the SQL of every file by its name, in order. */
    static Map<String, String> readAll(String schema) {
        Map<String, String> scripts = new LinkedHashMap<>();
        Stream.of(SUPERSEDED, SCHEMA, List.of(CLEAN_UP))
                .flatMap(List::stream)
                .forEach(file -> scripts.put(file, read(file, schema)));
        return scripts;
    }

    static String read(String file, String schema) {
        try (InputStream in = MigrationFiles.class.getResourceAsStream("/firn/migration/" + file)) {
            return new String(requireNonNull(in, file).readAllBytes(), UTF_8)
                    .replace(DEFAULT_SCHEMA, '"' + schema + '"');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
