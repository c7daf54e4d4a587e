package dev.firn.internal.store.postgres;

import dev.firn.internal.store.ClockReading;
import dev.firn.internal.store.StoreException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** An open transaction, and the clock reading taken as it began. */
final class Transaction {
    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final Statement statement;
    private final ClockReading clock;
    private final Failures failures;

    Transaction(Statement statement, ClockReading clock, Failures failures) {
        this.statement = statement;
        this.clock = clock;
        this.failures = failures;
    }

    ClockReading clock() {
        return clock;
    }

    <T> List<T> query(String sql, RowReader<T> reader) throws StoreException {
        try (ResultSet rows = firstResult(sql)) {
            List<T> values = new ArrayList<>();
            while (rows.next()) {
                values.add(reader.read(rows));
            }
            return values;
        } catch (SQLException e) {
            throw failures.explain(e);
        }
    }

    /** Statements that return no rows may go first. */
    private ResultSet firstResult(String sql) throws SQLException {
        boolean hasRows = statement.execute(sql);
        while (!hasRows && statement.getUpdateCount() != -1) {
            hasRows = statement.getMoreResults();
        }
        return statement.getResultSet();
    }

    <T> T queryOne(String sql, RowReader<T> reader) throws StoreException {
        return query(sql, reader).get(0);
    }

    int update(String sql) throws StoreException {
        try {
            statement.execute(sql);
            return statement.getUpdateCount();
        } catch (SQLException e) {
            throw failures.explain(e);
        }
    }

    void execute(String sql) throws StoreException {
        update(sql);
    }

    /** Returns the hosts and the database that the driver was given, without its parameters. */
    String address() throws StoreException {
        try {
            return String.valueOf(statement.getConnection().getMetaData().getURL())
                    .split("\\?", 2)[0];
        } catch (SQLException e) {
            throw failures.explain(e);
        }
    }
}
