package dev.firn.hibernate;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.MapsId;
import jakarta.persistence.OneToOne;
import jakarta.persistence.SequenceGenerator;
import java.io.Serializable;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.hibernate.annotations.UuidGenerator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class BadMappingsTest {
    @AutoClose
    private final Factories factories = new Factories();

    @Entity(name = "Narrow")
    static class Narrow {
        @Id
        @GeneratedValue(generator = "snowflake")
        Integer id;
    }

    @Entity(name = "Uuid")
    static class Uuid {
        @Id
        @SnowflakeId
        UUID id;
    }

    @Entity(name = "NarrowColumn")
    static class NarrowColumn {
        @Id
        Long id;

        @SnowflakeId
        int serial;
    }

    @Entity(name = "Identity")
    static class Identity {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY, generator = "snowflake")
        Long id;
    }

    @Entity(name = "Sequence")
    static class Sequence {
        @Id
        @GeneratedValue(strategy = GenerationType.SEQUENCE)
        @SnowflakeId
        Long id;
    }

    @Entity(name = "Both")
    static class Both {
        @Id
        @UuidGenerator
        @SnowflakeId
        String id;
    }

    @Entity(name = "Misspelt")
    static class Misspelt {
        @Id
        @GeneratedValue(generator = "snowflaek")
        Long id;
    }

    @Entity(name = "Shadowed")
    static class Shadowed {
        @Id
        @GeneratedValue(generator = "snowflake")
        @SequenceGenerator(name = "snowflake")
        Long id;
    }

    @Embeddable
    record Pair(Long tenant, Long id) implements Serializable {}

    @Entity(name = "WholeKey")
    static class WholeKey {
        @EmbeddedId
        @SnowflakeId
        Pair key;
    }

    @Embeddable
    static class Line {
        @SnowflakeId
        Long serial;
    }

    @Entity(name = "Lines")
    static class Lines {
        @Id
        Long id;

        @ElementCollection
        List<Line> lines;
    }

    @Entity(name = "Derived")
    static class Derived {
        @Id
        @GeneratedValue(generator = "snowflake")
        Long id;

        @MapsId
        @OneToOne
        Fine parent;
    }

    @Entity(name = "Fine")
    static class Fine {
        @Id
        @SnowflakeId
        Long id;
    }

    static Stream<Arguments> mappings() {
        return Stream.of(
                Arguments.of(Narrow.class, "id is of type Integer"),
                Arguments.of(Uuid.class, "id is of type UUID"),
                Arguments.of(NarrowColumn.class, "serial is of type Integer"),
                Arguments.of(Identity.class, "id asks for a Snowflake ID and for strategy IDENTITY"),
                Arguments.of(Sequence.class, "id asks for a Snowflake ID and for strategy SEQUENCE"),
                Arguments.of(Both.class, "id asks for a Snowflake ID and for another generator"),
                Arguments.of(Misspelt.class, "id names the generator \"snowflaek\""),
                Arguments.of(
                        Shadowed.class, "id names the generator \"snowflake\", which the application also declares"),
                Arguments.of(WholeKey.class, "key is of type Pair"),
                Arguments.of(Lines.class, "lines.serial is in an element collection"),
                Arguments.of(Derived.class, "id takes its value from"));
    }

    @ParameterizedTest
    @MethodSource("mappings")
    void failsAtStartUpNamingEntityAndFieldBeforeAnythingIsCreated(Class<?> entity, String problem) {
        assertThat(factories.refusalOf(entity, Fine.class)).contains(entity.getName() + "." + problem);
        assertThat(factories.database.rows(
                        "SELECT tablename FROM pg_tables WHERE schemaname IN ('public', 'firn_ids')"))
                .isEmpty();
    }

    @Test
    void anEntityThatNeedsFirnFailsWhenFirnIsOff() {
        assertThat(factories.with("firn.enabled", "false").refusalOf(Fine.class))
                .contains("Fine.id needs Firn, but firn.enabled is false");
    }
}
