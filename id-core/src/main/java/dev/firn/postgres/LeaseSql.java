package dev.firn.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.firn.store.Mark;
import dev.firn.store.StoredLayout;
import dev.firn.store.Terms;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Every statement of the lease store. Values are written into the text, because {@link Transactions} prepares nothing.
 * All are numbers, apart from the schema, which the builder has checked, and the holder, which is quoted here.
 */
final class LeaseSql {
    /** The migration files take this lock too, so that they also exclude each other under Flyway. */
    static final String LOCK_MIGRATIONS = "SELECT pg_advisory_xact_lock(1718186606)";

    /** With the cluster's identity, because clusters that are built alike have the same timeline and filenodes. */
    static final String TIMELINE =
            "((pg_control_system()).system_identifier || '/' || left(pg_walfile_name(pg_current_wal_lsn()), 8))";

    private static final String NOW_MS = "floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint";
    private static final String EXPIRES_MS = "floor(extract(epoch FROM expires_at) * 1000)::bigint";
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)}");

    private final Map<String, Object> values = new HashMap<>();

    /**
     * Binds the statements to one generator.
     *
     * @param hasTimeline whether this role may read the WAL timeline; if not, a server restart counts as a failover
     */
    LeaseSql(String schema, Terms terms, boolean hasTimeline) {
        StoredLayout layout = terms.layout();
        values.put("layout", '"' + schema + "\".layout");
        values.put("leases", '"' + schema + "\".worker_leases");
        values.put(
                "layoutValues",
                LongStream.of(
                                layout.epochMillis(),
                                layout.tickMillis(),
                                layout.timestampBits(),
                                layout.datacenterBits(),
                                layout.workerBits(),
                                layout.sequenceBits())
                        .mapToObj(Long::toString)
                        .collect(joining(", ")));
        values.put("first", terms.firstRowKey());
        values.put("last", terms.lastRowKey());
        values.put("workers", terms.workers());
        values.put("lease", terms.leaseMillis());
        values.put("quarantine", terms.quarantineMillis());
        values.put("maxWait", terms.maxWaitMillis());
        values.put("guard", terms.failoverGuard());
        values.put("margin", Terms.GUARD_MARGIN_MILLIS);
        values.put("nowMs", NOW_MS);
        values.put("expiresMs", EXPIRES_MS);
        values.put("timeline", hasTimeline ? TIMELINE : "NULL::text");
        values.put("filenode", sql("pg_relation_filenode('{leases}')::bigint"));
        values.put("inRange", sql("worker_id BETWEEN {first} AND {last}"));
        values.put(
                "free", sql("(holder IS NULL OR expires_at < statement_timestamp() - {quarantine} * interval '1 ms')"));
        // Roles with and without a timeline may share a table, and must not take each other's stamp for a failover.
        values.put(
                "stampDiffers",
                sql(
                        "(filenode <> {filenode} OR coalesce(timeline <> {timeline}, server_started <> pg_postmaster_start_time()))"));
    }

    static String begin(int patienceMillis) {
        return fill(
                """
                BEGIN ISOLATION LEVEL READ COMMITTED;
                SELECT {nowMs} AS now_ms,
                       pg_is_in_recovery() AS replica,
                       current_setting('transaction_read_only')::boolean AS read_only,
                       set_config('synchronous_commit',
                                  CASE current_setting('synchronous_commit') WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, true),
                       set_config('client_min_messages', 'warning', true),
                       set_config('idle_in_transaction_session_timeout', '{idle}', true),
                       set_config('statement_timeout', '{statement}', true),
                       set_config('lock_timeout', '{lock}', true)
                """,
                Map.of(
                        "nowMs",
                        NOW_MS,
                        "idle",
                        patienceMillis,
                        "statement",
                        patienceMillis * 4 / 5,
                        "lock",
                        patienceMillis * 3 / 5)::get);
    }

    static String relations(String schema) {
        return "SELECT relname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = "
                + quote(schema);
    }

    /** A new schema with the role's name takes over from {@code public}, through {@code "$user"} on the search path. */
    static String wouldCaptureSearchPath(String schema) {
        return fill(
                "SELECT current_user = {schema} AND NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = {schema})",
                name -> quote(schema));
    }

    static String rows(String schema) {
        return "SELECT worker_id, state, holder, " + EXPIRES_MS + ", last_seen_ms FROM \"" + schema
                + "\".lease_states ORDER BY worker_id";
    }

    /** The conflict targets fail while a restore has not yet rebuilt the primary keys, which keeps writes out of it. */
    String insertLayout() {
        return sql("""
                INSERT INTO {layout} (epoch_ms, tick_ms, timestamp_bits, datacenter_bits, worker_bits, sequence_bits,
                                      longest_lease_ms, shortest_quarantine_ms, timeline, server_started, filenode)
                SELECT {layoutValues}, {lease}, {quarantine}, {timeline}, pg_postmaster_start_time(), {filenode}
                WHERE NOT EXISTS (SELECT FROM {layout})
                ON CONFLICT (only_row) DO NOTHING
                """);
    }

    /** A table keeps its first filenode until it is truncated, and its pages for a while after a delete. */
    String tableWasUsed() {
        return sql("SELECT {filenode} <> '{leases}'::regclass::oid::bigint OR pg_relation_size('{leases}') > 0");
    }

    String readLayout() {
        return sql("""
                SELECT epoch_ms, tick_ms, timestamp_bits, datacenter_bits, worker_bits, sequence_bits,
                       {guard} AND {stampDiffers} AS stamp_differs,
                       longest_lease_ms < {lease} OR shortest_quarantine_ms > {quarantine} AS terms_unknown,
                       restamped_us, shortest_quarantine_ms, CASE WHEN {guard} THEN not_before_ms ELSE 0 END AS not_before_ms
                FROM {layout}
                """);
    }

    String recordTerms() {
        return sql("""
                UPDATE {layout}
                SET longest_lease_ms = greatest(longest_lease_ms, {lease}),
                    shortest_quarantine_ms = least(shortest_quarantine_ms, {quarantine})
                """);
    }

    String restamp(boolean evenIfStampMatches) {
        return sql("""
                UPDATE {layout}
                SET timeline = {timeline}, server_started = pg_postmaster_start_time(), filenode = {filenode},
                    restamped_us = extract(epoch FROM clock_timestamp()) * 1000000,
                    not_before_ms = greatest(not_before_ms, {nowMs} + greatest(longest_lease_ms, {lease}) + {margin})
                WHERE {force} OR {stampDiffers}
                """, Map.of("force", evenIfStampMatches));
    }

    String rowsAreComplete() {
        return sql("""
                SELECT count(*) FILTER (WHERE {inRange}) = {last} - {first} + 1 AND count(*) = (SELECT worker_rows FROM {layout})
                FROM {leases}
                """);
    }

    String lockLayout() {
        return sql("SELECT worker_rows FROM {layout} FOR UPDATE");
    }

    /** {@code NOT EXISTS} keeps this from waiting on rows that others are updating. */
    String insertMissingRows() {
        return sql("""
                INSERT INTO {leases} (worker_id)
                SELECT id FROM generate_series({first}, {last}) id
                WHERE NOT EXISTS (SELECT FROM {leases} WHERE worker_id = id)
                ORDER BY id
                ON CONFLICT (worker_id) DO NOTHING
                """);
    }

    String recordRowCount() {
        return sql("UPDATE {layout} SET worker_rows = (SELECT count(*) FROM {leases}) RETURNING worker_rows");
    }

    /** The guard's bound is read in the same snapshot as the rows: rows that were just recreated come with theirs. */
    String lockFreeWorkers(long localMillis) {
        return sql("""
                SELECT worker_id, last_seen_ms, bound.ms
                FROM {leases} AS lease, (SELECT CASE WHEN {guard} THEN not_before_ms ELSE 0 END AS ms FROM {layout}) AS bound
                WHERE {inRange} AND {free} AND greatest(last_seen_ms, bound.ms) < {local} + {maxWait}
                  AND bound.ms < {nowMs}
                ORDER BY last_seen_ms >= {local}, random()
                LIMIT {workers}
                FOR UPDATE OF lease SKIP LOCKED
                """, Map.of("local", localMillis));
    }

    String take(String holder, List<Integer> rowKeys, long ceilingMillis) {
        return extend(holder, rowKeys, ceilingMillis, "true");
    }

    String renew(String holder, List<Integer> rowKeys, long ceilingMillis, long expiresAfterMillis) {
        return extend(
                holder,
                rowKeys,
                ceilingMillis,
                sql(
                        "holder = {holder} AND NOT {free} AND {expiresMs} > {after}",
                        Map.of("holder", quote(holder), "after", expiresAfterMillis)));
    }

    private String extend(String holder, List<Integer> rowKeys, long ceilingMillis, String condition) {
        return sql(
                """
                UPDATE {leases}
                SET holder = {holder}, expires_at = clock_timestamp() + {lease} * interval '1 ms',
                    quarantine_ms = {quarantine}, last_seen_ms = greatest(last_seen_ms, {ceiling})
                WHERE worker_id IN ({keys}) AND {condition}
                """,
                Map.of(
                        "holder",
                        quote(holder),
                        "keys",
                        rowKeys.stream().map(String::valueOf).collect(joining(", ")),
                        "ceiling",
                        ceilingMillis,
                        "condition",
                        condition));
    }

    String release(String holder, List<Mark> marks) {
        return sql(
                """
                UPDATE {leases}
                SET holder = NULL, expires_at = NULL, last_seen_ms = mark.ms
                FROM (VALUES {marks}) AS mark (id, ms)
                WHERE worker_id = mark.id AND holder = {holder}
                """,
                Map.of(
                        "holder",
                        quote(holder),
                        "marks",
                        marks.stream()
                                .map(mark -> "(" + mark.rowKey() + ", " + mark.millis() + ")")
                                .collect(joining(", "))));
    }

    String countFree() {
        return sql("SELECT count(*) FROM {leases} WHERE {inRange} AND {free}");
    }

    String census(long localMillis) {
        return sql("""
                SELECT count(*) FILTER (WHERE NOT free AND NOT expired) AS held,
                       count(*) FILTER (WHERE NOT free AND expired) AS quarantined,
                       count(*) FILTER (WHERE free AND mark_wait_ms >= 0) AS marked_ahead,
                       count(*) FILTER (WHERE free) AS free,
                       min(greatest(mark_wait_ms, lease_wait_ms)) FILTER (WHERE NOT free OR mark_wait_ms >= 0) AS next_free_ms
                FROM (SELECT {free} AS free, expires_at <= statement_timestamp() AS expired,
                             last_seen_ms - {local} - {maxWait} AS mark_wait_ms,
                             {expiresMs} + {quarantine} - {nowMs} AS lease_wait_ms
                      FROM {leases} WHERE {inRange}) AS worker
                """, Map.of("local", localMillis));
    }

    private String sql(String template) {
        return fill(template, values::get);
    }

    private String sql(String template, Map<String, ?> more) {
        return fill(template, name -> more.containsKey(name) ? more.get(name) : values.get(name));
    }

    private static String fill(String template, Function<String, @Nullable Object> values) {
        return PLACEHOLDER
                .matcher(template)
                .replaceAll(name -> Matcher.quoteReplacement(requireNonNull(values.apply(name.group(1)), name.group())
                        .toString()));
    }

    /** The E form reads the same whatever {@code standard_conforming_strings} is. */
    private static String quote(String text) {
        return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }
}
