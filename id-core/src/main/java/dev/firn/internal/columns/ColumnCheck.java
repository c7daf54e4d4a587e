package dev.firn.internal.columns;

import static java.util.stream.Collectors.joining;

import dev.firn.IdGenerationException;
import dev.firn.IdLayout;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import javax.sql.DataSource;

/**
 * Stops a start where a column that gets IDs cannot hold them, or one that refers to it by a foreign key. It is one query of
 * PostgreSQL's catalog, and needs nothing of Firn's in that database.
 */
public final class ColumnCheck {
    /**
     * Gives the columns that refuse some ID of 63 bits. A type that is not named here is taken to be the mapping's business. The
     * arrays are in subqueries, so that their size does not lead the planner to compile the query.
     */
    private static final String QUERY = """
            WITH RECURSIVE mapped (attrelid, attnum) AS (
                SELECT attrelid, attnum
                FROM unnest((SELECT CAST(? AS text[])), (SELECT CAST(? AS text[]))) given (relation, name)
                JOIN pg_attribute ON attrelid = to_regclass(relation) AND attname = CAST((parse_ident(name))[1] AS name)
            ), holder (attrelid, attnum) AS (
                SELECT * FROM mapped
                UNION
                SELECT next.* FROM holder h, LATERAL (
                    SELECT k.conrelid, k.conkey[array_position(k.confkey, h.attnum)]
                    FROM pg_depend d JOIN pg_constraint k ON k.oid = d.objid
                    WHERE d.refclassid = 'pg_class'::regclass AND d.refobjid = h.attrelid AND d.refobjsubid = h.attnum
                      AND d.classid = 'pg_constraint'::regclass AND k.confrelid = h.attrelid AND h.attnum = ANY (k.confkey)
                      AND k.conparentid = 0
                    OFFSET 0
                ) next
            ), typed (attrelid, attname, attidentity, declared, type, modifier) AS (
                SELECT attrelid, attname, attidentity, format_type(atttypid, atttypmod), atttypid, atttypmod
                FROM holder, LATERAL (SELECT attname, attidentity, atttypid, atttypmod FROM pg_attribute
                                      WHERE attrelid = holder.attrelid AND attnum = holder.attnum OFFSET 0) a
                UNION ALL
                SELECT attrelid, attname, attidentity, declared, typbasetype, typtypmod
                FROM typed JOIN pg_type ON oid = type AND typtype = 'd'
            )
            SELECT attrelid::regclass || '.' || quote_ident(attname), fault, floor(highest)::bigint
            FROM typed, LATERAL (VALUES
                (declared, CASE
                    WHEN type = 'int2'::regtype THEN 2.0 ^ 15 - 1
                    WHEN type = 'int4'::regtype THEN 2.0 ^ 31 - 1
                    WHEN type = 'float4'::regtype THEN 2.0 ^ 24
                    WHEN type = 'float8'::regtype THEN 2.0 ^ 53
                    WHEN type = 'uuid'::regtype THEN 0
                    WHEN modifier = -1 THEN NULL
                    WHEN type = 'numeric'::regtype THEN 10.0 ^ least(19, greatest(0, (modifier - 4) / 65536 - (modifier - 4) % 65536)) - 1
                    WHEN type IN ('varchar'::regtype, 'bpchar'::regtype) THEN 10.0 ^ least(19, modifier - 4) - 1 END),
                ('GENERATED ALWAYS', CASE WHEN attidentity = 'a' THEN 0 END)) faults (fault, highest)
            WHERE highest < 2.0 ^ 63 - 1
            ORDER BY attrelid::regclass::text COLLATE "C", attname, highest DESC
            """;

    private record Finding(String column, String fault, long highestId) {}

    private ColumnCheck() {}

    /**
     * Lets a table pass that does not exist, and all if the catalog cannot be read.
     *
     * @param layout is asked only if some column is narrow
     * @param schema Firn's, for the message
     */
    public static void run(
            Collection<ColumnName> columns, DataSource database, Supplier<IdLayout> layout, String schema) {
        String faults = find(columns, database).stream()
                .filter(finding -> finding.highestId() < highestId(layout.get()))
                .map(finding -> finding.column() + " is " + finding.fault())
                .collect(joining(", "));
        if (!faults.isEmpty()) {
            throw new IdGenerationException(
                    "Some columns cannot hold the IDs that Firn gives them, or that they refer to: " + faults + ".",
                    "Make each a bigint that accepts a given value. SELECT * FROM " + schema
                            + ".readiness('the table') lists the statements.",
                    null);
        }
    }

    private static long highestId(IdLayout layout) {
        return layout.maxIdAt(layout.end());
    }

    private static List<Finding> find(Collection<ColumnName> columns, DataSource database) {
        if (columns.isEmpty()) {
            return List.of();
        }
        try (Connection connection = database.getConnection()) {
            return connection.getMetaData().getDatabaseProductName().equals("PostgreSQL")
                    ? query(columns, connection)
                    : List.of();
        } catch (SQLException | RuntimeException e) {
            System.getLogger("dev.firn")
                    .log(Level.INFO, "Could not check that the application's columns can hold IDs: " + e);
            return List.of();
        }
    }

    private static List<Finding> query(Collection<ColumnName> columns, Connection connection) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(QUERY)) {
            statement.setObject(1, columns.stream().map(ColumnName::table).toArray(String[]::new));
            statement.setObject(2, columns.stream().map(ColumnName::column).toArray(String[]::new));
            List<Finding> findings = new ArrayList<>();
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    findings.add(new Finding(rows.getString(1), rows.getString(2), rows.getLong(3)));
                }
            }
            return findings;
        } catch (SQLException e) {
            // Some pools would hand the connection on in its aborted transaction.
            if (!connection.getAutoCommit()) {
                connection.rollback();
            }
            throw e;
        }
    }
}
