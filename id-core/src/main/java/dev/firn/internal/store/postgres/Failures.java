package dev.firn.internal.store.postgres;

import dev.firn.internal.connect.OtherProduct;
import dev.firn.internal.store.StoreException;
import dev.firn.internal.store.StoreException.Kind;
import java.sql.SQLTimeoutException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns what the driver reports into what happened and what to do. No password passes through. */
final class Failures {
    private static final String CONNECTION_SETTINGS =
            "the application's connection settings, or firn.datasource.url, username and password";

    private static final String RUN_FILES = "Have the schema's owner run " + MigrationFiles.WHERE
            + ", or start with firn.migrate=true and a role that may.";

    private final String schema;

    Failures(String schema) {
        this.schema = schema;
    }

    /** Explains why no connection came. Some states mean something else here than in a transaction. */
    StoreException explainLogin(Throwable failure) {
        DriverError error = DriverError.of(failure);
        if (failure instanceof OtherProduct) {
            return notPostgres(failure);
        }
        if (error.state().equals("42501") && error.mentions("FATAL", "CONNECT")) {
            return misconfigured(
                    "The database role may not connect to the lease database",
                    error,
                    "Run: GRANT CONNECT ON DATABASE <database> TO <role>;");
        }
        // A pool's own timeout carries the driver's error, if there was one.
        if (failure instanceof SQLTimeoutException
                || (error.state().isEmpty() && error.mentions("not available", "Pool empty", "idle object"))) {
            return busy(
                    "No connection to the lease database came in time",
                    error,
                    "The pool may be exhausted, or the server is waking up, overrun by logins, or cut off. Give Firn connections"
                            + " that the application cannot use up, and give any other DataSource a socketTimeout.");
        }
        return explain(failure);
    }

    StoreException explain(Throwable failure) {
        DriverError error = DriverError.of(failure);
        StoreException refusedLogin = refusedLogin(error);
        if (refusedLogin != null) {
            return refusedLogin;
        }
        if (error.state().equals("53300") || error.mentions("max_client_conn")) {
            return busy(
                    "The lease database has no free connection slot",
                    error,
                    "Raise max_connections or the limit that is named, make the pools smaller, or put a pooler in front.");
        }
        if (error.mentions("query_wait_timeout", "Read timed out")) {
            return busy(
                    "The lease database is unavailable, or too slow to answer",
                    error,
                    "Look for a full queue in a pooler, a broken link, or an absent synchronous standby. Over a slow link, raise firn.lease-duration.");
        }
        return switch (error.state()) {
            case "42501" ->
                misconfigured(
                        "The database role lacks a right that firn.schema '" + schema + "' needs",
                        error,
                        "Have the schema's owner run " + MigrationFiles.WHERE
                                + " if that is not done, and then: GRANT USAGE ON SCHEMA " + schema
                                + " TO <role>; GRANT SELECT, INSERT, UPDATE ON ALL TABLES IN SCHEMA " + schema
                                + " TO <role>;"
                                + (error.mentions("for function")
                                        ? " GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA " + schema + " TO <role>;"
                                        : ""));
            case "42P01", "3F000", "42883" ->
                error.mentions(schema + ".", '"' + schema + '"', '"' + schema + "\".")
                        ? refusal(
                                Kind.NO_SCHEMA, "firn.schema '" + schema + "' is missing or outdated", error, RUN_FILES)
                        : unexpected(error);
            case "FI001" ->
                refusal(
                        Kind.OTHER_LAYOUT,
                        "IDs, an index or a generated column rely on another layout",
                        error,
                        "Keep that layout. For an unrelated set of IDs, use another firn.schema.");
            case "FI002" ->
                misconfigured(
                        "The database is not meant to hold leases",
                        error,
                        "Set firn.datasource.url to the lease database. To keep leases here instead, call stop_minting() here first.");
            case "FI003" ->
                misconfigured(
                        "Processes with firn.sql-minting=true disagree on the range of the database's worker",
                        error,
                        "Give them ranges that overlap, or set firn.sql-minting in only one service. If the range has changed back for good,"
                                + " call start_minting with it, or stop_minting() where the leases are elsewhere.");
            case "25006" -> readOnly(false);
            case "55P03", "40P01" ->
                busy(
                        "Another transaction holds a lock that the lease needs",
                        error,
                        "Find it in pg_locks, among those on firn.schema '" + schema + "', and end it or wait for it.");
            case "57014", "25P03" ->
                busy(
                        "A lease transaction took too long",
                        error,
                        "Look for an overloaded server or host. Over a slow link, raise firn.lease-duration.");
            case "42P10" ->
                busy(
                        "The lease tables have no primary keys, as while a restore is in progress",
                        error,
                        "Let the restore finish. If none is running, the last one was incomplete: repeat it.");
            case "57P03" ->
                busy(
                        "The lease database is unavailable while it starts, stops or recovers",
                        error,
                        "Wait until it accepts connections. A restore or a standby must first be promoted.");
            case "53100", "53200" ->
                refusal(
                        Kind.UNAVAILABLE,
                        "The lease database has run out of disk space or memory",
                        error,
                        "Free some on its server.");
            default -> error.isAnAnswer() ? unexpected(error) : unavailable(error);
        };
    }

    private static StoreException unavailable(DriverError error) {
        return refusal(
                Kind.UNAVAILABLE,
                "The lease database is unavailable",
                error,
                "Check that it is up and reachable with " + CONNECTION_SETTINGS + ".");
    }

    private StoreException unexpected(DriverError error) {
        return refusal(
                error.willRecur() ? Kind.MISCONFIGURED : Kind.UNAVAILABLE,
                "The lease database answered with the error " + error.state(),
                error,
                "The server's log has the statement. Look for an event trigger, or for a trigger, a constraint or another change to firn.schema '"
                        + schema + "' that Firn's migrations did not make.");
    }

    /** The driver says 08004 for a missing password and for much else, and PgBouncer has one state for everything. */
    private static @Nullable StoreException refusedLogin(DriverError error) {
        String state = error.state();
        if (error.mentions("pg_hba.conf") && state.equals("28000")) {
            return misconfigured(
                    "The lease database's pg_hba.conf does not admit this host, role or kind of encryption",
                    error,
                    "Add a line for them there, or set the sslmode that it asks for.");
        }
        if ((state.equals("08004") && error.mentions("SSL", "GSS", "hannel"))
                || (state.startsWith("08")
                        && error.mentions("certificate", "PKIX", "hostnameverifier", "SSL required"))) {
            return misconfigured(
                    "The lease database and the driver do not agree on encryption",
                    error,
                    "Set up SSL on the server, or correct sslmode, sslrootcert, gssEncMode or channelBinding in the URL.");
        }
        if (state.equals("28000") && error.mentions("not permitted to log in")) {
            return misconfigured("The database role may not log in", error, "Run: ALTER ROLE <role> LOGIN;");
        }
        if (state.startsWith("28") || state.equals("08004") || error.mentions("authentication failed")) {
            return misconfigured(
                    "The lease database rejected the login",
                    error,
                    "Correct the user name or password in " + CONNECTION_SETTINGS + ".");
        }
        if (state.equals("3D000") || error.mentions("No suitable driver", "Unable to parse URL", "no such database")) {
            return misconfigured(
                    "The lease database was not found",
                    error,
                    "Correct the URL in " + CONNECTION_SETTINGS
                            + ", and check that the PostgreSQL driver is on the class path.");
        }
        if (error.mentions("unsupported startup parameter")) {
            return misconfigured(
                    "The pooler in front of the lease database rejected a parameter of the driver",
                    error,
                    "Add it to PgBouncer's ignore_startup_parameters.");
        }
        return null;
    }

    static StoreException lacksFeature(String server, DriverError error) {
        return misconfigured(
                "The lease database, " + server + ", lacks a feature of PostgreSQL that Firn needs",
                error,
                "Set firn.datasource.url to a real PostgreSQL, of version 14 or later.");
    }

    private static StoreException misconfigured(String problem, DriverError error, String cure) {
        return refusal(Kind.MISCONFIGURED, problem, error, cure);
    }

    private static StoreException busy(String problem, DriverError error, String cure) {
        return refusal(Kind.BUSY, problem, error, cure);
    }

    private static StoreException refusal(Kind kind, String problem, DriverError error, String cure) {
        return new StoreException(kind, problem + ": " + error.said(), cure, error.cause());
    }

    StoreException mayNotMigrate(String reason) {
        return new StoreException(
                Kind.NO_SCHEMA,
                "firn.schema '" + schema + "' is missing or outdated, and " + reason + ".",
                RUN_FILES,
                null);
    }

    StoreException wouldStallSubscribers(List<String> publications) {
        return new StoreException(
                Kind.MISCONFIGURED,
                "The tables of firn.schema '" + schema + "' would join the publication "
                        + String.join(", ", publications)
                        + ", and stall every subscriber that lacks them. None has been created.",
                "On each subscriber, run " + MigrationFiles.WHERE
                        + ", and start no generator there. Then start once with firn.migrate=true, and on each subscriber run ALTER SUBSCRIPTION ... REFRESH PUBLICATION.",
                null);
    }

    /** Rewords what has gone wrong in a database that is to mint in SQL, which need not be the lease database. */
    StoreException ofMintingDatabase(StoreException e) {
        String problem = "A database that is to mint in SQL cannot be set up. ";
        if (e.getCause() instanceof OtherProduct product) {
            return new StoreException(
                    Kind.MISCONFIGURED,
                    problem + "firn.sql-minting needs PostgreSQL, but the application's database is "
                            + product.getMessage() + ".",
                    "Remove firn.sql-minting. The generator works without it.",
                    null);
        }
        return new StoreException(
                e.kind() == Kind.NO_SCHEMA ? Kind.MISCONFIGURED : e.kind(),
                problem + e.problem(),
                e.cure(),
                e.getCause());
    }

    static StoreException tooOld(int majorVersion) {
        return new StoreException(
                Kind.MISCONFIGURED,
                "Firn needs PostgreSQL 14 or later, but the database is PostgreSQL " + majorVersion + ".",
                "Upgrade it, or set firn.datasource.url to a newer one.",
                null);
    }

    StoreException awaitingRestore() {
        return new StoreException(
                Kind.NO_SCHEMA,
                "firn.schema '" + schema
                        + "' has lost its lease tables. They are not recreated while pg_restore runs, or in a new database that is still empty, where that would make a restore fail.",
                "Finish the restore. If none is coming, start any generator, or run " + MigrationFiles.WHERE + ".",
                null);
    }

    StoreException schemaNamedAsRole() {
        return new StoreException(
                Kind.MISCONFIGURED,
                "firn.schema '" + schema
                        + "' is also the database role's name, so creating it would change where the application's own tables go.",
                "Set firn.schema to another name.",
                null);
    }

    static StoreException readOnly(boolean replica) {
        return new StoreException(
                Kind.MISCONFIGURED,
                replica
                        ? "The lease database is a read-only replica."
                        : "The lease database is read-only, as a replica is.",
                "Point firn.datasource.url at the primary, or add targetServerType=primary to a URL with several hosts.",
                null);
    }

    private static StoreException notPostgres(Throwable product) {
        return new StoreException(
                Kind.MISCONFIGURED,
                "Firn leases workers from PostgreSQL, but the database is " + product.getMessage() + ".",
                "Set firn.datasource.url to a PostgreSQL database. In a test, set firn.unsafe-fixed-worker=0 instead.",
                product);
    }
}
