package dev.firn.hibernate;

import static dev.firn.hibernate.Factories.persist;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.SequenceGenerator;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.envers.AuditReaderFactory;
import org.hibernate.envers.Audited;
import org.hibernate.envers.RevisionEntity;
import org.hibernate.envers.RevisionNumber;
import org.hibernate.envers.RevisionTimestamp;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyMappingsTest {
    @AutoClose
    private final Factories factories = new Factories();

    @Entity(name = "OnField")
    static class OnField {
        @Id
        @GeneratedValue(generator = "snowflake")
        Long id;
    }

    @Entity(name = "OnGetter")
    static class OnGetter {
        private long key;

        @Id
        @GeneratedValue(generator = "snowflake")
        long getId() {
            return key;
        }

        void setId(long id) {
            key = id;
        }
    }

    @MappedSuperclass
    abstract static class Keyed<K> {
        @Id
        @GeneratedValue(generator = "snowflake")
        K id;
    }

    @Entity(name = "NumberKeyed")
    static class NumberKeyed extends Keyed<Long> {}

    @Entity(name = "TextKeyed")
    static class TextKeyed extends Keyed<String> {}

    @Entity(name = "Marked")
    static class Marked {
        @Id
        @SnowflakeId
        Long id;
    }

    @Entity(name = "MarkedTwice")
    static class MarkedTwice {
        @Id
        @GeneratedValue
        @SnowflakeId
        String id;
    }

    @Test
    void fieldsGettersAndSuperclassesGetLeasedIdsWithNoSequenceOrDeprecationWarning() {
        Class<?>[] entities = {
            OnField.class, OnGetter.class, NumberKeyed.class, TextKeyed.class, Marked.class, MarkedTwice.class
        };
        List<String> warnings =
                deprecationWarningsOf(() -> factories.build(entities).close());
        SessionFactory factory =
                factories.with("hibernate.hbm2ddl.auto", "validate").build(entities);

        List<Object> ids = List.of(
                persist(factory, new OnField()).id,
                persist(factory, new OnGetter()).getId(),
                persist(factory, new NumberKeyed()).id,
                persist(factory, new TextKeyed()).id,
                persist(factory, new Marked()).id,
                persist(factory, new MarkedTwice()).id);

        assertThat(ids)
                .allSatisfy(factories::assertLeased)
                .map(id -> Long.valueOf(id.toString()))
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(factories.database.text("SELECT id FROM TextKeyed")).isEqualTo(ids.get(3));
        assertThat(factories.sequences()).isEmpty();
        assertThat(warnings).isEmpty();
    }

    private static List<String> deprecationWarningsOf(Runnable work) {
        List<String> warnings = new ArrayList<>();
        java.util.logging.Logger log = java.util.logging.Logger.getLogger("org.hibernate.orm.deprecation");
        log.setFilter(record -> warnings.add(record.getMessage()));
        work.run();
        log.setFilter(null);
        return warnings;
    }

    @Entity(name = "Single")
    @Inheritance(strategy = InheritanceType.SINGLE_TABLE)
    static class Single extends Keyed<Long> {}

    @Entity(name = "SingleChild")
    static class SingleChild extends Single {
        @SnowflakeId
        Long extra;
    }

    @Entity(name = "Joined")
    @Inheritance(strategy = InheritanceType.JOINED)
    static class Joined extends Keyed<Long> {}

    @Entity(name = "JoinedChild")
    static class JoinedChild extends Joined {}

    @Entity(name = "PerClass")
    @Inheritance(strategy = InheritanceType.TABLE_PER_CLASS)
    abstract static class PerClass extends Keyed<Long> {}

    @Entity(name = "PerClassChild")
    static class PerClassChild extends PerClass {}

    @Test
    void everyInheritanceStrategyWorks() {
        SessionFactory factory = factories.build(
                Single.class, SingleChild.class, Joined.class, JoinedChild.class, PerClass.class, PerClassChild.class);

        for (Keyed<Long> entity : List.of(new Single(), new SingleChild(), new JoinedChild(), new PerClassChild())) {
            factories.assertLeased(persist(factory, entity).id);
        }
        factories.assertLeased(factories.database.text("SELECT max(extra) FROM Single"));
        assertThat(factories.sequences()).isEmpty();
    }

    @Embeddable
    static class Trace {
        @SnowflakeId
        String traceId;

        String origin = "web";
    }

    @Entity(name = "Event")
    static class Event {
        @Id
        String name = "created";

        @SnowflakeId
        long serial;

        @Embedded
        Trace trace = new Trace();

        int views;
    }

    @Test
    void aColumnThatIsNotTheKeyIsFilledOnceAtInsert() {
        SessionFactory factory = factories.build(Event.class);
        Event event = persist(factory, new Event());
        factory.inTransaction(session -> session.find(Event.class, "created").views++);

        factories.assertLeased(event.serial);
        factories.assertLeased(event.trace.traceId);
        assertThat(factories.database.text("SELECT serial, traceId, views FROM Event"))
                .isEqualTo(event.serial + "|" + event.trace.traceId + "|1");
    }

    @Entity(name = "Auto")
    @Audited
    static class Auto {
        @Id
        @GeneratedValue
        Long id;

        String note;
    }

    @Entity(name = "AutoInteger")
    static class AutoInteger {
        @Id
        @GeneratedValue
        Integer id;
    }

    @Entity(name = "AutoUuid")
    static class AutoUuid {
        @Id
        @GeneratedValue
        UUID id;
    }

    @Entity(name = "Sequenced")
    static class Sequenced {
        @Id
        @GeneratedValue(strategy = GenerationType.SEQUENCE)
        Long id;
    }

    @Entity(name = "Named")
    static class Named {
        @Id
        @GeneratedValue(generator = "own")
        @SequenceGenerator(name = "own")
        Long id;
    }

    @Entity(name = "Counted")
    static class Counted {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;
    }

    @Entity(name = "Revision")
    @RevisionEntity
    static class Revision {
        @Id
        @GeneratedValue
        @RevisionNumber
        long id;

        @RevisionTimestamp
        long stamp;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void onlyAPlainLongIsReplacedAndOnlyWhenAskedFor(boolean replace) {
        SessionFactory factory = factories
                .with("firn.replace-auto", "" + replace)
                .build(
                        OnField.class,
                        Auto.class,
                        AutoInteger.class,
                        AutoUuid.class,
                        Sequenced.class,
                        Named.class,
                        Counted.class,
                        Revision.class);

        assertThat(persist(factory, new Auto()).id > Integer.MAX_VALUE).isEqualTo(replace);
        assertThat(factories.sequences().contains("auto_seq")).isNotEqualTo(replace);
        assertThat(List.of(
                        persist(factory, new AutoInteger()).id.longValue(),
                        persist(factory, new Sequenced()).id,
                        persist(factory, new Named()).id,
                        persist(factory, new Counted()).id,
                        factories.database.number("SELECT id FROM Revision")))
                .containsOnly(1L);
        assertThat(persist(factory, new AutoUuid()).id.version()).isEqualTo(4);
    }

    @Entity(name = "Contract")
    @Audited
    static class Contract {
        @Id
        @SnowflakeId
        Long id;

        String terms = "draft";
    }

    @Test
    void anAuditedEntityKeepsItsKeyInItsHistory() {
        SessionFactory factory = factories.build(Contract.class);
        long id = persist(factory, new Contract()).id;
        factory.inTransaction(session -> session.find(Contract.class, id).terms = "signed");

        factories.assertLeased(id);
        factory.inSession(session -> assertThat(Stream.of(1, 2)
                        .map(revision -> AuditReaderFactory.get(session).find(Contract.class, id, revision).terms))
                .containsExactly("draft", "signed"));
    }
}
