package dev.firn.hibernate;

import static dev.firn.hibernate.Factories.persist;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.TypedId;
import dev.firn.testdb.TestDatabase;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.MappedSuperclass;
import java.time.Instant;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.ColumnDefault;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("long")
class BulkInsertsTest {
    @AutoClose
    private final Factories factories = new Factories().with("firn.sql-minting", "true");

    record NoteId(long value) implements TypedId {}

    @MappedSuperclass
    abstract static class Note<K> {
        @Id
        @GeneratedValue(generator = "snowflake")
        K id;

        String text = "note";
    }

    @Entity(name = "Plain")
    static class Plain extends Note<Long> {}

    @Entity(name = "Typed")
    static class Typed extends Note<NoteId> {}

    @Entity(name = "Textual")
    static class Textual extends Note<String> {}

    @Entity(name = "Parent")
    @Inheritance(strategy = InheritanceType.JOINED)
    static class Parent extends Note<Long> {}

    @Entity(name = "Child")
    static class Child extends Parent {
        String extra;
    }

    private static void execute(SessionFactory factory, String hql) {
        factory.inTransaction(session -> session.createMutationQuery(hql).executeUpdate());
    }

    @ParameterizedTest
    @ValueSource(strings = {"Plain", "Typed", "Textual", "Child"})
    void insertSelectGivesEachRowAKey(String entity) {
        // The schema's name is a keyword.
        SessionFactory factory = factories
                .with("firn.schema", "order")
                .build(Plain.class, Typed.class, Textual.class, Parent.class, Child.class);
        long before = persist(factory, new Plain()).id;
        persist(factory, new Plain());

        execute(factory, "insert into " + entity + " (text) select text from Plain");

        assertThat(factories.database.rows(
                        "SELECT id FROM " + entity + " WHERE \"order\".id_worker(id::bigint) <> \"order\".id_worker("
                                + before + ") AND \"order\".id_time(id::bigint) > now() - interval '2 minutes'"))
                .hasSize(2);
    }

    @Test
    void insertValuesNeedsNoMintingEvenForSeveralTables() {
        SessionFactory factory = factories.with("firn.sql-minting", "false").build(Parent.class, Child.class);
        execute(factory, "insert into Child (text, extra) values ('a', 'b'), ('c', 'd')");

        assertThat(factories.database.rows("SELECT id FROM Child JOIN Parent USING (id)"))
                .hasSize(2)
                .allSatisfy(factories::assertLeased);
    }

    @Entity(name = "Defaulted")
    static class Defaulted {
        @Id
        @ColumnDefault("firn_ids.next_id()")
        Long id;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theSchemaToolCanUseTheFunctionWhereverTheLeasesAre(boolean leasesApart) {
        try (TestDatabase leases = factories.database.createSibling()) {
            if (leasesApart) {
                factories
                        .with("firn.datasource.url", leases.url())
                        .with("firn.datasource.username", leases.user())
                        .with("firn.datasource.password", leases.password());
            }
            factories.build(Defaulted.class).close();

            assertThat(factories.database.number("INSERT INTO Defaulted DEFAULT VALUES RETURNING id"))
                    .isGreaterThan(Integer.MAX_VALUE);
        }
    }

    @Entity(name = "Dated")
    static class Dated extends Note<Long> {
        @Column(insertable = false, columnDefinition = "timestamptz GENERATED ALWAYS AS (firn_ids.id_time(id)) STORED")
        Instant minted;
    }

    @Test
    void theOtherFunctionsPrecedeTheSchemaToolWithoutMintingToo() {
        long id = persist(factories.with("firn.sql-minting", "false").build(Dated.class), new Dated()).id;

        assertThat(factories.database.number("SELECT id FROM Dated WHERE minted > now() - interval '2 minutes'"))
                .isEqualTo(id);
    }

    @Test
    void insertSelectIsRefusedWithoutMintingEvenForSeveralTables() {
        SessionFactory factory = factories.with("firn.sql-minting", "false").build(Parent.class, Child.class);
        persist(factory, new Parent());

        assertThatThrownBy(() -> execute(factory, "insert into Child (text) select text from Parent"))
                .hasStackTraceContaining("Set firn.sql-minting=true");
        assertThat(factories.database.rows("SELECT id FROM Parent")).hasSize(1);
    }

    @Test
    void aFactoryThatFailsToStartGivesItsLeaseBack() {
        factories.build(Defaulted.class).close();
        long held = factories.database.heldWorkers();

        assertThat(factories.with("hibernate.hbm2ddl.auto", "validate").refusalOf(Plain.class))
                .contains("missing table");
        assertThat(factories.database.heldWorkers()).isEqualTo(held);
    }
}
