package dev.firn.examples.schemes;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.SequenceGenerator;
import jakarta.persistence.Table;
import java.util.UUID;
import org.hibernate.annotations.UuidGenerator;
import org.jspecify.annotations.Nullable;

/** What every scheme stores. The subclasses differ only in how Hibernate gets the key. */
@MappedSuperclass
abstract class Row {
    /** The row's place in the order of creation, over all writers. */
    long created;

    String note = "a short text";

    @Entity
    @Table(name = "rows")
    static class AutoIncrement extends Row {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        long id;
    }

    @Entity
    @Table(name = "rows")
    static class Block extends Row {
        @Id
        @GeneratedValue(strategy = GenerationType.SEQUENCE)
        @SequenceGenerator(sequenceName = "blocks", allocationSize = 50)
        long id;
    }

    @Entity
    @Table(name = "rows")
    static class Ticket extends Row {
        @Id
        long id;
    }

    @Entity
    @Table(name = "rows")
    static class Uuid4 extends Row {
        @Id
        @UuidGenerator(style = UuidGenerator.Style.RANDOM)
        @Nullable
        UUID id;
    }

    @Entity
    @Table(name = "rows")
    static class Uuid7 extends Row {
        @Id
        @UuidGenerator(style = UuidGenerator.Style.VERSION_7)
        @Nullable
        UUID id;
    }

    @Entity
    @Table(name = "rows")
    static class Snowflake extends Row {
        @Id
        @GeneratedValue(generator = "snowflake")
        long id;
    }
}
