package dev.firn.examples.schemes;

import dev.firn.testdb.TestDatabase;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Fresh databases with one table each, for one run of a scheme. */
final class Shards implements AutoCloseable {
    /** A stored row. The key is text that sorts as the key does. */
    record Key(String text, long created) {
        long number() {
            return Long.parseLong(text);
        }
    }

    final List<TestDatabase> databases = new ArrayList<>();
    private final AtomicInteger turns = new AtomicInteger();

    Shards(TestDatabase server, List<String> keyByShard) {
        for (String key : keyByShard) {
            TestDatabase database = server.createSibling();
            databases.add(database);
            database.execute("CREATE EXTENSION pgstattuple; CREATE SEQUENCE blocks INCREMENT 50;"
                    + "CREATE TABLE rows (id " + key + " PRIMARY KEY, created bigint NOT NULL, note text NOT NULL)");
        }
    }

    /** Returns the shard whose turn it is to take a transaction. */
    int nextTurn() {
        return turns.getAndIncrement() % databases.size();
    }

    /** Returns the rows of all shards, by key. */
    List<Key> keys() {
        return databases.stream()
                .flatMap(database ->
                        database.rows("SELECT lpad(id::text, 36, '0'), created FROM rows ORDER BY id").stream())
                .map(row -> new Key(row.substring(0, 36), Long.parseLong(row.substring(37))))
                .sorted(Comparator.comparing(Key::text))
                .toList();
    }

    static long duplicatesAmong(List<Key> sorted) {
        return IntStream.range(1, sorted.size())
                .filter(i -> sorted.get(i).text().equals(sorted.get(i - 1).text()))
                .count();
    }

    /** Adds up a column of {@code pgstatindex} for the primary key. */
    double sumOfIndex(String column) {
        return databases.stream()
                .mapToDouble(database ->
                        Double.parseDouble(database.text("SELECT " + column + " FROM pgstatindex('rows_pkey')")))
                .sum();
    }

    @Override
    public void close() {
        databases.forEach(TestDatabase::close);
    }
}
