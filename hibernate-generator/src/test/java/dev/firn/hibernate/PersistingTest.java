package dev.firn.hibernate;

import static dev.firn.hibernate.Factories.persist;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.PersistenceException;
import jakarta.persistence.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.hibernate.SessionEventListener;
import org.hibernate.SessionFactory;
import org.hibernate.resource.jdbc.spi.StatementInspector;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PersistingTest {
    @AutoClose
    private final Factories factories = new Factories();

    @MappedSuperclass
    abstract static class Note {
        String text = "note";

        abstract Note withId(long id);
    }

    @Entity(name = "Plain")
    static class Plain extends Note {
        @Id
        @GeneratedValue(generator = "snowflake")
        Long id;

        @Override
        Note withId(long id) {
            this.id = id;
            return this;
        }
    }

    @Entity(name = "Marked")
    static class Marked extends Note {
        @Id
        @SnowflakeId
        long id;

        @Override
        Note withId(long id) {
            this.id = id;
            return this;
        }
    }

    @Entity(name = "Versioned")
    static class Versioned extends Note {
        @Id
        @GeneratedValue(generator = "snowflake")
        Long id;

        @Version
        Integer version;

        @Override
        Note withId(long id) {
            this.id = id;
            return this;
        }
    }

    @Entity(name = "Imported")
    static class Imported {
        @Id
        @SnowflakeId(keepPreset = true)
        Long id;

        @SnowflakeId(keepPreset = true)
        Long serial;
    }

    private static final List<Supplier<Note>> NOTES = List.of(Plain::new, Marked::new, Versioned::new);
    private static final String ALL_IDS =
            "SELECT id FROM Plain UNION ALL SELECT id FROM Marked UNION ALL SELECT id FROM Versioned";

    private SessionFactory notes() {
        return factories.build(Plain.class, Marked.class, Versioned.class);
    }

    private static void save(SessionFactory factory, String way, Note note) {
        switch (way) {
            case "persist" -> persist(factory, note);
            case "merge" -> factory.inTransaction(session -> session.merge(note));
            default -> factory.inStatelessTransaction(session -> session.insert(note));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"persist", "merge", "insert"})
    void aPresetIdIsAnErrorAndNothingIsWritten(String way) {
        SessionFactory factory = notes();

        NOTES.forEach(note -> assertThatThrownBy(
                        () -> save(factory, way, note.get().withId(42)))
                .isInstanceOf(PersistenceException.class));
        assertThat(factories.database.rows(ALL_IDS)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"persist", "merge", "insert"})
    void aPresetIdIsKeptWhenAskedFor(String way) {
        factories.with("firn.keep-preset-ids", "true");
        SessionFactory factory = notes();

        NOTES.forEach(note -> save(factory, way, note.get().withId(42)));
        assertThat(factories.database.rows(ALL_IDS)).containsExactly("42", "42", "42");
    }

    @Test
    void oneAttributeCanKeepPresetValues() {
        SessionFactory factory = factories.build(Imported.class);
        Imported old = new Imported();
        old.id = 42L;
        old.serial = 43L;
        persist(factory, old);

        assertThat(factories.database.text("SELECT id, serial FROM Imported")).isEqualTo("42|43");
        factories.assertLeased(persist(factory, new Imported()).id);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aNullIdCostsOneInsertAndNoSelect(boolean keep) {
        List<String> verbs = new ArrayList<>();
        factories
                .with("firn.keep-preset-ids", "" + keep)
                .with("hibernate.session_factory.statement_inspector", (StatementInspector) sql -> {
                    verbs.add(sql.split(" ")[0]);
                    return sql;
                });
        SessionFactory factory = notes();

        for (String way : List.of("persist", "merge", "insert")) {
            save(factory, way, new Plain());
            save(factory, way, new Versioned());
        }

        assertThat(verbs).hasSize(6).containsOnly("insert");
        assertThat(factories.database.rows(ALL_IDS)).hasSize(6).allSatisfy(factories::assertLeased);
    }

    @Test
    void tenThousandInsertsTakeTwoHundredBatches() {
        SessionFactory factory =
                factories.with("hibernate.jdbc.batch_size", "50").build(Plain.class);
        AtomicInteger batches = new AtomicInteger();
        factory.inTransaction(session -> {
            session.addEventListeners(new SessionEventListener() {
                @Override
                public void jdbcExecuteBatchStart() {
                    batches.incrementAndGet();
                }
            });
            IntStream.range(0, 10_000).forEach(i -> session.persist(new Plain()));
        });

        assertThat(batches).hasValue(200);
        assertThat(factories.database.number("SELECT count(DISTINCT id) FROM Plain"))
                .isEqualTo(10_000);
    }

    @Test
    void hqlInsertsValuesButRefusesASelectWithNothingWritten() {
        SessionFactory factory = notes();
        factory.inTransaction(session -> session.createMutationQuery("insert into Plain (text) values ('a'), ('b')")
                .executeUpdate());
        assertThat(factories.database.rows(ALL_IDS))
                .hasSize(2)
                .doesNotHaveDuplicates()
                .allSatisfy(factories::assertLeased);

        assertThatThrownBy(() -> factory.inTransaction(
                        session -> session.createMutationQuery("insert into Marked (text) select text from Plain")
                                .executeUpdate()))
                .hasStackTraceContaining("firn.sql-minting");
        assertThat(factories.database.rows(ALL_IDS)).hasSize(2);
    }
}
