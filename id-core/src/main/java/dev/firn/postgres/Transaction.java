package dev.firn.postgres;

import dev.firn.store.ClockReading;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** An open transaction, and the clock reading taken as it began. */
record Transaction(Statement statement, ClockReading clock) {
    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    <T> List<T> query(String sql, RowReader<T> reader) throws SQLException {
        try (ResultSet rows = statement.executeQuery(sql)) {
            List<T> values = new ArrayList<>();
            while (rows.next()) {
                values.add(reader.read(rows));
            }
            return values;
        }
    }

    <T> T queryOne(String sql, RowReader<T> reader) throws SQLException {
        return query(sql, reader).get(0);
    }

    int update(String sql) throws SQLException {
        return statement.executeUpdate(sql);
    }

    void execute(String sql) throws SQLException {
        statement.execute(sql);
    }
}
