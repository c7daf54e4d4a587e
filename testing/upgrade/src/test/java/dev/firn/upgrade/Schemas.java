package dev.firn.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.testdb.Released;
import dev.firn.testdb.TestDatabase;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Reads lease schemas from the catalog, and grants rights on them. */
final class Schemas {
    private static final String API = """
            SELECT format('%s(%s) returns %s', proname, pg_get_function_arguments(oid), pg_get_function_result(oid))
            FROM pg_proc WHERE pronamespace = 'firn_ids'::regnamespace
            UNION ALL
            SELECT format('%s column %s: %s %s', table_name, ordinal_position, column_name, data_type)
            FROM information_schema.columns JOIN information_schema.views USING (table_schema, table_name)
            WHERE table_schema = 'firn_ids'""";

    private static final String DEFINITION = """
            WITH relations AS (
                SELECT oid, relname, relkind FROM pg_class
                WHERE relnamespace = 'firn_ids'::regnamespace AND relname NOT LIKE 'flyway%')
            SELECT concat_ws(' ', relname, relkind, pg_get_viewdef(oid), pg_get_indexdef(oid), obj_description(oid, 'pg_class'))
            FROM relations
            UNION ALL
            SELECT concat_ws(' ', table_name, column_name, data_type, is_nullable, column_default)
            FROM information_schema.columns JOIN relations ON relname = table_name WHERE table_schema = 'firn_ids'
            UNION ALL
            SELECT pg_get_constraintdef(c.oid) FROM pg_constraint c JOIN relations r ON r.oid = conrelid
            UNION ALL
            SELECT pg_get_triggerdef(t.oid) FROM pg_trigger t JOIN relations r ON r.oid = tgrelid WHERE NOT tgisinternal
            UNION ALL
            SELECT replace(pg_get_functiondef(oid), '"firn_ids"', 'firn_ids')
            FROM pg_proc WHERE pronamespace = 'firn_ids'::regnamespace AND proname <> 'constants'
            UNION ALL
            SELECT concat('comment ', obj_description('firn_ids'::regnamespace, 'pg_namespace'))
            ORDER BY 1""";

    private Schemas() {}

    /** Returns the signature of each function, and each column of each view, that the released manual names. */
    static List<String> api(TestDatabase database) throws IOException {
        StringBuilder manual = new StringBuilder();
        try (DirectoryStream<Path> pages = Files.newDirectoryStream(Released.file("docs"), "*.md")) {
            for (Path page : pages) {
                manual.append(Files.readString(page));
            }
        }
        // stop_minting() returns a call of release_worker, which operators are told to run.
        Set<String> words = Set.copyOf(List.of((manual + " release_worker").split("\\W+")));
        return database.rows(API).stream()
                .filter(signature -> words.contains(signature.split("[( ]", 2)[0]))
                .filter(signature -> signature.split("[( ]", 2)[0].contains("_"))
                .toList();
    }

    /** Returns all that a migration defines, which leaves out rows, Flyway's history, and the constants. */
    static List<String> definition(TestDatabase database) {
        return database.rows(DEFINITION);
    }

    /** Returns the definition that a version gives to an empty database. */
    static List<String> freshDefinition(Version version) {
        try (TestDatabase database = TestDatabase.create()) {
            version.start(Entry.CORE, database).close();
            return definition(database);
        }
    }

    /** Returns the database as a new role sees it, after the grants of the released manual. */
    static TestDatabase withLeastRights(TestDatabase database) throws IOException {
        TestDatabase role = database.asNewRole();
        List<String> grants = Files.readAllLines(Released.file("docs/operations.md")).stream()
                .filter(line -> line.startsWith("GRANT "))
                .toList();
        assertThat(grants).isNotEmpty();
        grants.forEach(grant -> database.execute(grant.replace(" TO app;", " TO " + role.user() + ";")));
        return role;
    }
}
