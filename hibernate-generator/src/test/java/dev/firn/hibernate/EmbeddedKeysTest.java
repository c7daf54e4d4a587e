package dev.firn.hibernate;

import static dev.firn.hibernate.Factories.persist;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.TypedId;
import jakarta.persistence.AttributeOverride;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.MapsId;
import jakarta.persistence.OneToOne;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An embeddable that is one entity's key, and a reference everywhere else. */
@Tag("long")
class EmbeddedKeysTest {
    @AutoClose
    private final Factories factories = new Factories();

    @Embeddable
    record OrderId(@SnowflakeId Long value) implements Serializable {}

    @Entity(name = "Purchase")
    static class Purchase {
        @EmbeddedId
        OrderId id = new OrderId(null);

        @Embedded
        @AttributeOverride(name = "value", column = @Column(name = "replaces"))
        OrderId replaces;
    }

    @Embeddable
    record LineKey(OrderId purchase, @SnowflakeId Long line) implements Serializable {}

    @Entity(name = "Line")
    static class Line {
        @EmbeddedId
        LineKey key;

        @ElementCollection
        @AttributeOverride(name = "value", column = @Column(name = "related"))
        List<OrderId> related;
    }

    @Entity(name = "Details")
    static class Details {
        @EmbeddedId
        OrderId id;

        @MapsId
        @OneToOne
        Purchase purchase;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReferenceIsStoredAsItIs(boolean keepPresets) {
        SessionFactory factory = factories
                .with("firn.keep-preset-ids", "" + keepPresets)
                .build(Purchase.class, Line.class, Details.class);
        Purchase first = persist(factory, new Purchase());
        Details details = new Details();
        details.purchase = new Purchase();
        details.purchase.replaces = first.id;
        Line line = new Line();
        line.key = new LineKey(first.id, null);
        line.related = List.of(first.id);
        factory.inTransaction(
                session -> Stream.of(details.purchase, details, line).forEach(session::persist));

        factories.assertLeased(first.id.value());
        factories.assertLeased(line.key.line());
        assertThat(details.id).isEqualTo(details.purchase.id);
        assertThat(factories.database.rows("SELECT coalesce(replaces, -1) FROM Purchase ORDER BY value"))
                .containsExactly("-1", "" + first.id.value());
        assertThat(factories.database.text("SELECT value, related FROM Line, Line_related"))
                .isEqualTo(first.id.value() + "|" + first.id.value());
    }

    @Embeddable
    record StrictId(@SnowflakeId long value) implements TypedId, Serializable {
        StrictId {
            if (value <= 0) {
                throw new IllegalArgumentException("made up: " + value);
            }
        }
    }

    @Entity(name = "Strict")
    static class Strict {
        @EmbeddedId
        StrictId id;

        @Embedded
        @AttributeOverride(name = "value", column = @Column(name = "replaces"))
        StrictId replaces;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRecordKeyIsBuiltOnlyAroundARealId(boolean keepPresets) {
        SessionFactory factory =
                factories.with("firn.keep-preset-ids", "" + keepPresets).build(Strict.class);
        Strict first = persist(factory, new Strict());
        factory.inTransaction(session -> session.merge(new Strict()));
        factory.inStatelessTransaction(session -> session.insert(new Strict()));
        first.replaces = new StrictId(5);
        factory.inTransaction(session -> session.merge(first));

        assertThat(factories.database.rows("SELECT value FROM Strict"))
                .hasSize(3)
                .allSatisfy(factories::assertLeased);
        assertThat(factories.database.number("SELECT sum(replaces) FROM Strict"))
                .isEqualTo(5);

        Strict imported = new Strict();
        imported.id = new StrictId(42);
        imported.replaces = first.id;
        if (keepPresets) {
            assertThat(persist(factory, imported).id.value()).isEqualTo(42);
        } else {
            assertThatThrownBy(() -> persist(factory, imported)).hasMessageContaining("Strict.id.value is already 42");
        }
    }

    @Test
    void hqlCanInsertARecordKeyByItsPart() {
        factories
                .build(Strict.class)
                .inTransaction(session -> session.createMutationQuery("insert into Strict (id.value) values (5)")
                        .executeUpdate());

        assertThat(factories.database.number("SELECT value FROM Strict")).isEqualTo(5);
    }

    @Entity(name = "Elsewhere")
    static class Elsewhere {
        @Id
        Long id = 1L;

        @Embedded
        StrictId other;
    }

    @Test
    void anEmbeddableTypedIdIsAReferenceEvenIfItsEntityIsInAnotherUnit() {
        persist(factories.build(Elsewhere.class), new Elsewhere());

        assertThat(factories.database.number("SELECT count(*) FROM Elsewhere WHERE value IS NULL"))
                .isOne();
    }

    record MarkedKey(Long tenant, @SnowflakeId Long id) implements Serializable {}

    @Entity(name = "Tenanted")
    @IdClass(MarkedKey.class)
    static class Tenanted {
        @Id
        Long tenant = 7L;

        @Id
        Long id;
    }

    @Test
    void theAnnotationMayBeOnTheIdClass() {
        factories.assertLeased(persist(factories.build(Tenanted.class), new Tenanted()).id);
    }
}
