package dev.firn;

import dev.firn.testdb.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs the migration files as a team does that copies them. */
final class SchemaFiles {
    private static final int SUPERSEDED = 8;

    private SchemaFiles() {}

    static List<Path> all() {
        try (Stream<Path> files = Files.list(Path.of("src/main/resources/firn/migration"))) {
            return files.sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void runAll(TestDatabase database) {
        run(database, all());
    }

    static void runCurrent(TestDatabase database) {
        run(database, all().subList(SUPERSEDED, all().size()));
    }

    static void runFirst(TestDatabase database, int count) {
        run(database, all().subList(0, count));
    }

    /** Leaves schema 2 as a generator does whose lease on worker 0 is still on. */
    static void leaseOnSchema2(TestDatabase database) {
        runFirst(database, 2);
        database.execute("""
                INSERT INTO firn_ids.layout VALUES (true, 1704067200000, 1, 41, 0, 10, 12, 30000, 60000,
                    (pg_control_system()).system_identifier || '/' || left(pg_walfile_name(pg_current_wal_lsn()), 8),
                    pg_postmaster_start_time(), pg_relation_filenode('firn_ids.worker_leases'), 1);
                INSERT INTO firn_ids.worker_leases VALUES (0, 'earlier', now() + interval '30 s', extract(epoch FROM now()) * 1000 + 30000, 60000)
                """);
    }

    private static void run(TestDatabase database, List<Path> files) {
        try {
            for (Path file : files) {
                database.execute(Files.readString(file));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
