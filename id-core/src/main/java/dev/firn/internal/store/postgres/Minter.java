package dev.firn.internal.store.postgres;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * What a database mints as in SQL.
 *
 * @param name the holder of its reservation among the leases
 * @param worker null while minting is off
 * @param markMillis its IDs are dated after this
 * @param inherited whether the database is a logical copy of the one that the worker was reserved for
 */
record Minter(
        @Nullable String name, @Nullable Integer worker, long markMillis, boolean leasesElsewhere, boolean inherited) {
    static Minter of(ResultSet row) throws SQLException {
        return new Minter(
                row.getString("holder"),
                row.getObject("worker", Integer.class),
                row.getLong("mark_ms"),
                row.getBoolean("leases_elsewhere"),
                row.getBoolean("inherited"));
    }
}
