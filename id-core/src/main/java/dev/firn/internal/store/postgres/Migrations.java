package dev.firn.internal.store.postgres;

import static dev.firn.internal.store.postgres.LeaseSql.quote;

import dev.firn.internal.store.StoreException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Brings a schema up to date, or refuses and says who must.
 *
 * @param migrator a migration tool that gets the first turn
 */
public record Migrations(String schema, Permission permission, Consumer<Map<String, String>> migrator, Logger log) {
    /** What {@code firn.migrate} allows. */
    public enum Permission {
        NONE,
        /** The default: anything but a new table that would stall the subscribers of a publication. */
        ORDINARY,
        EXPLICIT
    }

    /** Says whether a schema that is not usable may be migrated now. */
    interface Consent {
        /** Returns whether these tables have existed here before. */
        boolean require(Transaction transaction) throws StoreException;
    }

    /** The files take this lock too, so that they also exclude each other under a migration tool. */
    private static final String LOCK = "SELECT pg_advisory_xact_lock(1718186606)";

    private static final String LACKS_OWNERSHIP = """
        SELECT EXISTS (SELECT FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = %s AND relname = 'worker_leases'
                       AND NOT (pg_has_role(relowner, 'USAGE') AND has_schema_privilege(n.oid, 'CREATE')))
        """;

    /** A new schema with the role's name takes over from {@code public}, through {@code "$user"} on the search path. */
    private static final String CAPTURES_SEARCH_PATH =
            "SELECT current_user = %1$s AND NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = %1$s)";

    /** Those that a new table would join. Since PostgreSQL 15 one can cover a schema, which shows as a dependency. */
    private static final String PUBLICATIONS = """
            SELECT pubname FROM pg_publication p WHERE puballtables OR EXISTS (
                SELECT FROM pg_depend member JOIN pg_depend owner USING (classid, objid)
                WHERE owner.refclassid = 'pg_publication'::regclass AND owner.refobjid = p.oid
                  AND member.refclassid = 'pg_namespace'::regclass AND member.refobjid = (SELECT oid FROM pg_namespace WHERE nspname = %s))
            ORDER BY pubname
            """;

    Migrations withoutMigrator() {
        return new Migrations(schema, permission, scripts -> {}, log);
    }

    void apply(Transactions transactions, Failures failures, Consent consent) throws StoreException {
        SchemaState state = transactions.run(transaction -> admit(transaction, failures, consent));
        if (state == SchemaState.CURRENT) {
            return;
        }
        try {
            run(transactions, failures);
        } catch (StoreException e) {
            if (state != SchemaState.NEEDS_REPAIR) {
                throw e;
            }
            log.log(Level.WARNING, "firn.schema '" + schema + "' works, but could not be repaired. " + e.problem());
        }
    }

    /** Checks that this process may migrate. Returns {@code CURRENT} if there is nothing that it can or needs to do. */
    private SchemaState admit(Transaction transaction, Failures failures, Consent consent) throws StoreException {
        SchemaState state = SchemaState.of(schema, transaction);
        if (state == SchemaState.CURRENT) {
            return state;
        }
        if (permission == Permission.NONE || holds(transaction, LACKS_OWNERSHIP)) {
            if (state == SchemaState.NEEDS_REPAIR) {
                return SchemaState.CURRENT;
            }
            throw failures.mayNotMigrate(
                    permission == Permission.NONE ? "firn.migrate is false" : "this role does not own it");
        }
        if (holds(transaction, CAPTURES_SEARCH_PATH)) {
            throw failures.schemaNamedAsRole();
        }
        boolean existedBefore = state == SchemaState.NEEDS_REPAIR || consent.require(transaction);
        if (state == SchemaState.LACKS_TABLES && !existedBefore && permission != Permission.EXPLICIT) {
            List<String> publications =
                    transaction.query(PUBLICATIONS.formatted(quote(schema)), row -> row.getString(1));
            if (!publications.isEmpty()) {
                throw failures.wouldStallSubscribers(publications);
            }
        }
        return state;
    }

    private boolean holds(Transaction transaction, String question) throws StoreException {
        return transaction.queryOne(question.formatted(quote(schema)), row -> row.getBoolean(1));
    }

    private void run(Transactions transactions, Failures failures) throws StoreException {
        try {
            migrator.accept(MigrationFiles.readAll(schema));
        } catch (RuntimeException e) {
            throw failures.explain(e);
        }
        boolean ran = transactions.run(transaction -> {
            transaction.execute(LOCK);
            if (SchemaState.of(schema, transaction) == SchemaState.CURRENT) {
                return false;
            }
            for (String file : MigrationFiles.SCHEMA) {
                transaction.execute(MigrationFiles.read(file, schema));
            }
            return true;
        });
        if (ran) {
            transactions.run(transaction -> transaction.update(MigrationFiles.read(MigrationFiles.CLEAN_UP, schema)));
        }
    }
}
