package dev.firn.hibernate;

import static dev.firn.hibernate.Factories.persist;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MapsId;
import jakarta.persistence.OneToOne;
import java.io.Serializable;
import java.util.Objects;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompositeKeysTest {
    @AutoClose
    private final Factories factories = new Factories();

    record TenantKey(Long tenant, Long id) implements Serializable {}

    @Entity(name = "NamedPart")
    @IdClass(TenantKey.class)
    static class NamedPart {
        @Id
        Long tenant = 7L;

        @Id
        @GeneratedValue(generator = "snowflake")
        Long id;
    }

    @Entity(name = "MarkedPart")
    @IdClass(TenantKey.class)
    static class MarkedPart {
        @Id
        Long tenant = 7L;

        @Id
        @SnowflakeId
        Long id;
    }

    @Embeddable
    static class EmbeddedKey implements Serializable {
        Long tenant = 7L;

        @SnowflakeId
        Long id;

        @Override
        public boolean equals(Object other) {
            return other instanceof EmbeddedKey key && Objects.equals(tenant, key.tenant) && Objects.equals(id, key.id);
        }

        @Override
        public int hashCode() {
            return Objects.hash(tenant, id);
        }
    }

    @Entity(name = "Embedding")
    static class Embedding {
        @EmbeddedId
        EmbeddedKey key = new EmbeddedKey();
    }

    @Embeddable
    record RecordKey(
            Long tenant,
            @GeneratedValue(generator = "snowflake") Long id) implements Serializable {}

    @Entity(name = "Recording")
    static class Recording {
        @EmbeddedId
        RecordKey key = new RecordKey(7L, null);
    }

    @ParameterizedTest
    @ValueSource(classes = {NamedPart.class, MarkedPart.class, Embedding.class, Recording.class})
    void onlyTheMarkedPartIsGenerated(Class<?> type) throws ReflectiveOperationException {
        SessionFactory factory = factories.build(type);
        persist(factory, type.getDeclaredConstructor().newInstance());
        Object merged = type.getDeclaredConstructor().newInstance();
        factory.inTransaction(session -> session.merge(merged));
        Object inserted = type.getDeclaredConstructor().newInstance();
        factory.inStatelessTransaction(session -> session.insert(inserted));

        assertThat(factories.database.rows("SELECT id FROM " + type.getSimpleName() + " WHERE tenant = 7"))
                .hasSize(3)
                .allSatisfy(factories::assertLeased);
        assertThat(factories.sequences()).isEmpty();
    }

    @Test
    void aPresetPartIsNotReplaced() {
        SessionFactory factory = factories.build(Embedding.class);
        Embedding preset = new Embedding();
        preset.key.id = 42L;

        assertThatThrownBy(() -> persist(factory, preset)).hasMessageContaining("Embedding.key.id is already 42");
    }

    @Entity(name = "Parent")
    static class Parent {
        @Id
        @GeneratedValue(generator = "snowflake")
        Long id;
    }

    @Entity(name = "Child")
    static class Child {
        @Id
        Long id;

        @MapsId
        @OneToOne
        Parent parent = new Parent();
    }

    @Entity(name = "KeyedChild")
    static class KeyedChild {
        @EmbeddedId
        EmbeddedKey key = new EmbeddedKey();

        @MapsId("tenant")
        @ManyToOne
        Parent parent;
    }

    @Test
    void aChildTakesItsParentsKey() {
        SessionFactory factory = factories.build(Parent.class, Child.class, KeyedChild.class);
        Child child = new Child();
        KeyedChild keyed = new KeyedChild();
        keyed.parent = child.parent;
        factory.inTransaction(session -> Stream.of(child.parent, child, keyed).forEach(session::persist));

        factories.assertLeased(child.id);
        assertThat(child.id)
                .isEqualTo(child.parent.id)
                .isEqualTo(keyed.key.tenant)
                .isLessThan(keyed.key.id);
    }
}
