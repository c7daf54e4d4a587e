package dev.firn.internal.store.postgres;

import static java.util.stream.Collectors.joining;

import dev.firn.internal.store.Guard;
import dev.firn.internal.store.Member;
import dev.firn.internal.store.StoredLayout;
import dev.firn.internal.store.WorkerRow;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The statements of the lease. Values are written into the text, because {@link Transactions} prepares nothing. All are
 * numbers, apart from the schema, which its setting has checked, and the texts that are quoted here.
 */
final class LeaseSql {
    /** Identifies the database and the running server. {@code _read_guard()} returns the same value. */
    static final String DATABASE =
            "concat((SELECT oid FROM pg_database WHERE datname = current_database()), '/', date_part('epoch', pg_postmaster_start_time()))";

    /** Neon's compute does without, because its storage is durable by other means. */
    static final String LACKS_FSYNC =
            "SELECT current_setting('fsync') = 'off' AND current_setting('neon.timeline_id', true) IS NULL";

    /**
     * For a transaction that holds workers' rows and now needs the layout row. A script that empties the tables may hold
     * the layout row and be waiting for the workers. This short timeout ends that deadlock on Firn's side, before the
     * server would end the script.
     */
    static final String GIVE_WAY = "SET LOCAL lock_timeout = 300; ";

    private static final String NOW_MS = "floor(date_part('epoch', clock_timestamp()) * 1000)::bigint";
    private static final String EXPIRES_MS = "(date_part('epoch', expires_at) * 1000)::bigint";

    private final String schema;
    private final String layout;
    private final String leases;
    private final String workerRows;

    LeaseSql(String schemaName) {
        schema = '"' + schemaName + '"';
        layout = schema + ".layout";
        leases = schema + ".worker_leases";
        workerRows = "SELECT worker_id, holder, " + EXPIRES_MS + ", quarantine_ms, last_seen_ms FROM " + leases;
    }

    /** {@code firn.keeps_memory} tells the triggers that a generator, and no person, is writing. */
    static String begin(int patienceMillis) {
        return """
                BEGIN ISOLATION LEVEL READ COMMITTED;
                SELECT %s AS now_ms,
                       current_setting('server_version_num') AS version,
                       pg_is_in_recovery() AS replica,
                       current_setting('transaction_read_only')::boolean AS read_only,
                       set_config('synchronous_commit',
                                  CASE current_setting('synchronous_commit') WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, true),
                       set_config('firn.keeps_memory', 'on', true),
                       set_config('client_min_messages', 'warning', true),
                       set_config('idle_in_transaction_session_timeout', '%s', true),
                       set_config('statement_timeout', '%s', true),
                       set_config('lock_timeout', '%s', true)
                """.formatted(NOW_MS, patienceMillis, patienceMillis * 4 / 5, patienceMillis * 3 / 5);
    }

    String mintedBy(long id) {
        return "SELECT %s.minted_by(%s)".formatted(schema, id);
    }

    String firstLease() {
        return "SELECT first_lease_ms FROM %s.constants()".formatted(schema);
    }

    String rows() {
        return "SELECT worker_id, state, holder, %s, last_seen_ms FROM %s.lease_states ORDER BY worker_id"
                .formatted(EXPIRES_MS, schema);
    }

    /** Keeps a TRUNCATE out of the transaction. Never waiting for the second table rules out a deadlock with it. */
    String lockTables() {
        return "LOCK %s IN ROW EXCLUSIVE MODE; LOCK %s IN ROW EXCLUSIVE MODE NOWAIT; ".formatted(layout, leases);
    }

    String read() {
        return "SELECT *, %s AS now_ms FROM %s._read_guard()".formatted(NOW_MS, schema);
    }

    String lockLayout() {
        return "SELECT FROM " + layout + " FOR UPDATE";
    }

    String register(Member member, boolean hadLease) {
        StoredLayout bits = member.layout();
        return call(
                "_register",
                bits.epochMillis(),
                bits.tickMillis(),
                bits.timestampBits(),
                bits.datacenterBits(),
                bits.workerBits(),
                bits.sequenceBits(),
                member.leaseMillis(),
                member.quarantineMillis(),
                hadLease);
    }

    String addRows(Member member) {
        return call(
                "_add_rows",
                member.firstRowKey(),
                member.lastRowKey(),
                member.leaseMillis(),
                member.quarantineMillis());
    }

    String recordLoss(Guard guard, long nowMillis) {
        return call("_record_loss", guard.notBeforeMillis(), guard.longestLeaseMillis(), nowMillis);
    }

    /** One plain statement for each row is cheaper for the server than a join, since nearly every lease has one row. */
    String update(List<WorkerRow> rows) {
        return rows.stream()
                .map(row ->
                        "UPDATE %s SET holder = %s, expires_at = %s, quarantine_ms = %s, last_seen_ms = %s WHERE worker_id = %s"
                                .formatted(
                                        leases,
                                        quote(row.holder()),
                                        row.holder() == null ? "NULL" : time(row.expiresMillis()),
                                        row.quarantineMillis(),
                                        row.markMillis(),
                                        row.rowKey()))
                .collect(joining("; "));
    }

    /** Counts the workers that are not free, and those of them that are held. The first expression is that of their index. */
    String census(int first, int last, long nowMillis) {
        return """
                SELECT count(*), count(*) FILTER (WHERE expires_at > %2$s),
                       (date_part('epoch', clock_timestamp() - statement_timestamp()) * 1000)::bigint
                FROM %1$s WHERE worker_id + 0 BETWEEN %3$s AND %4$s AND holder IS NOT NULL AND expires_at >= %2$s - quarantine_ms * interval '1 ms'
                """.formatted(leases, time(nowMillis), first, last);
    }

    String scan(int first, int last) {
        return "%s WHERE worker_id BETWEEN %s AND %s".formatted(workerRows, first, last);
    }

    String lock(List<Integer> rowKeys) {
        return "%s WHERE worker_id IN (%s) ORDER BY worker_id FOR UPDATE"
                .formatted(workerRows, list(rowKeys.toArray()));
    }

    String lockUnlessLocked(List<Integer> rowKeys, int most) {
        return """
                %s AS lease JOIN unnest(ARRAY[%s]) WITH ORDINALITY AS wanted (worker_id, rank) USING (worker_id)
                ORDER BY rank LIMIT %s FOR UPDATE OF lease SKIP LOCKED
                """.formatted(workerRows, list(rowKeys.toArray()), most);
    }

    private String call(String function, Object... arguments) {
        return "SELECT %s.%s(%s)".formatted(schema, function, list(arguments));
    }

    private static String time(long millis) {
        return "timestamptz '" + Instant.ofEpochMilli(millis) + "'";
    }

    private static String list(Object... values) {
        return Stream.of(values).map(String::valueOf).collect(joining(", "));
    }

    /** The E form reads the same whatever {@code standard_conforming_strings} is. */
    static String quote(@Nullable String text) {
        return text == null ? "NULL" : "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }
}
