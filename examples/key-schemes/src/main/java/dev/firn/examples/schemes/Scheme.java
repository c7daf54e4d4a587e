package dev.firn.examples.schemes;

import java.util.List;
import java.util.function.Supplier;

/** A way to make keys: an entity, and the key column of each shard. */
enum Scheme {
    AUTO_INCREMENT("Auto-increment", Row.AutoIncrement::new, "bigint GENERATED ALWAYS AS IDENTITY"),
    STRIDE(
            "Stride, 2 shards",
            Row.AutoIncrement::new,
            "bigint GENERATED ALWAYS AS IDENTITY (START 1 INCREMENT 2)",
            "bigint GENERATED ALWAYS AS IDENTITY (START 2 INCREMENT 2)"),
    BLOCKS("Blocks of 50", Row.Block::new, "bigint"),
    TICKETS("Ticket servers", Row.Ticket::new, "bigint"),
    UUID_V4("UUIDv4", Row.Uuid4::new, "uuid"),
    UUID_V7("UUIDv7", Row.Uuid7::new, "uuid"),
    FIRN("Firn", Row.Snowflake::new, "bigint");

    final String title;

    @SuppressWarnings("ImmutableEnumChecker") // A constructor reference.
    final Supplier<Row> newRow;

    @SuppressWarnings("ImmutableEnumChecker") // From List.of.
    final List<String> keyByShard;

    Scheme(String title, Supplier<Row> newRow, String... keyByShard) {
        this.title = title;
        this.newRow = newRow;
        this.keyByShard = List.of(keyByShard);
    }
}
