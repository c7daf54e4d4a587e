package dev.firn.internal.store.postgres;

import static dev.firn.internal.store.postgres.LeaseSql.quote;

import dev.firn.internal.store.SqlWorkers;
import org.jspecify.annotations.Nullable;

/** The statements that give a database a worker to mint with. {@code V9_10__minting_switch.sql} describes the functions. */
record MinterSql(String schema) {
    static final String DATABASE = "SELECT " + LeaseSql.DATABASE;

    String read() {
        return "SELECT * FROM \"%s\"._read_minter()".formatted(schema);
    }

    String plan(boolean leasesElsewhere, SqlWorkers workers, int address) {
        return "SELECT plan::text, holder, lower(chosen_from), upper(chosen_from) - 1 FROM \"%s\"._plan_minter(%s, %s, (%s)::integer, false) plan"
                .formatted(schema, leasesElsewhere, range(workers.firstRowKey(), workers.lastRowKey()), address);
    }

    String reserve(String name, int first, int last, int spare, @Nullable Integer preferred) {
        return "SELECT worker, mark_ms FROM \"%s\"._reserve_worker(%s, %s, %s, %s)"
                .formatted(schema, quote(name), range(first, last), spare, preferred);
    }

    String constants() {
        return "SELECT \"%s\".constants()::text".formatted(schema);
    }

    String mintAs(@Nullable String former, String plan, int worker, long markMillis, String constants) {
        return "SELECT \"%s\"._mint_as(%s, %s, %s, %s, %s)"
                .formatted(schema, quote(former), quote(plan), worker, markMillis, quote(constants));
    }

    /** Reserves a worker in its row alone, which needs no DDL, unless it has been released or gone to another database. */
    String holdRow(Minter minter) {
        return """
            UPDATE "%1$s".worker_leases SET holder = %2$s, expires_at = '9999-01-01Z'
            WHERE worker_id = %3$s AND (holder IS NULL OR expires_at < '9999-01-01Z')
              AND NOT EXISTS (SELECT FROM "%1$s".reserved_workers WHERE worker_id = %3$s AND last_seen_ms > %4$s)
            """.formatted(schema, quote(minter.name()), minter.worker(), minter.markMillis());
    }

    String holders(SqlWorkers workers) {
        return "SELECT holder FROM \"%s\".reserved_workers WHERE holder IS NOT NULL AND worker_id BETWEEN %s AND %s"
                .formatted(schema, workers.firstRowKey(), workers.lastRowKey());
    }

    private static String range(int first, int last) {
        return "'[%s,%s]'".formatted(first, last);
    }
}
