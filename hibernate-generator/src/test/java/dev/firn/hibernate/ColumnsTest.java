package dev.firn.hibernate;

import static dev.firn.hibernate.Factories.persist;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.persistence.CascadeType;
import jakarta.persistence.CollectionTable;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.CollectionId;
import org.hibernate.annotations.CollectionIdJdbcTypeCode;
import org.hibernate.annotations.ColumnDefault;
import org.hibernate.annotations.DynamicUpdate;
import org.hibernate.annotations.NaturalId;
import org.hibernate.envers.Audited;
import org.hibernate.query.criteria.HibernateCriteriaBuilder;
import org.hibernate.query.criteria.JpaCriteriaInsertValues;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** IDs outside the key. */
@Tag("long")
class ColumnsTest {
    @AutoClose
    private final Factories factories = new Factories();

    @Embeddable
    static class Trace {
        @SnowflakeId
        @Column(nullable = false)
        Long trace;

        String origin = "web";
    }

    @Embeddable
    record Stamp(@SnowflakeId Long stamp, int weight) {}

    @MappedSuperclass
    abstract static class Document {
        @SnowflakeId
        @Column(nullable = false)
        Long reference;

        @Embedded
        Trace trace = new Trace();

        @Embedded
        Stamp stamp;

        String text = "draft";

        String ids() {
            return reference + "|" + trace.trace + "|" + stamp.stamp;
        }
    }

    @Entity(name = "Invoice")
    static class Invoice extends Document {
        @Id
        @GeneratedValue(generator = "snowflake")
        Long id;
    }

    @Entity(name = "CreditNote")
    static class CreditNote extends Invoice {}

    @Entity(name = "Counted")
    @DynamicUpdate
    static class Counted extends Document {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;
    }

    @Entity(name = "Assigned")
    static class Assigned extends Document {
        @Id
        Long id = 1L;
    }

    private String stored(String table) {
        String ids = factories.database.text("SELECT reference, trace, stamp FROM " + table);
        assertThat(ids.split("\\|")).hasSize(3).doesNotHaveDuplicates().allSatisfy(factories::assertLeased);
        return ids;
    }

    @ParameterizedTest
    @CsvSource({"persist, Invoice", "merge, Invoice", "persist, Counted", "merge, Counted"})
    void aChangeBeforeTheFlushLosesNothing(String way, String table) {
        SessionFactory factory = factories.build(Invoice.class, CreditNote.class, Counted.class);
        Document saved = factory.fromTransaction(session -> {
            Document document = table.equals("Invoice") ? new CreditNote() : new Counted();
            if (way.equals("merge")) {
                document = session.merge(document);
            } else {
                session.persist(document);
            }
            document.text = "final";
            document.trace.origin = "shop";
            session.flush();
            assertThat(session.isDirty()).isFalse();
            return document;
        });

        assertThat(stored(table)).isEqualTo(saved.ids());
        assertThat(factories.database.text("SELECT text, origin FROM " + table)).isEqualTo("final|shop");
    }

    @Test
    void anUpsertFillsWhatIsUnsetAndKeepsTheRest() {
        SessionFactory factory = factories.build(Assigned.class);
        Assigned document = new Assigned();
        factory.inStatelessTransaction(session -> session.upsert(document));
        String first = stored("Assigned");
        document.text = "final";
        factory.inStatelessTransaction(session -> session.upsert(document));

        assertThat(stored("Assigned")).isEqualTo(first).isEqualTo(document.ids());
    }

    @Test
    void aStatelessUpdateThatWouldClearAnIdIsRefused() {
        SessionFactory factory = factories.build(Assigned.class);
        Assigned saved = persist(factory, new Assigned());

        assertThatThrownBy(() -> factory.inStatelessTransaction(session -> session.update(new Assigned())))
                .hasMessageContainingAll("Assigned.", "is unset", "Load the entity");
        saved.text = "final";
        factory.inStatelessTransaction(session -> session.update(saved));

        assertThat(stored("Assigned")).isEqualTo(saved.ids());
    }

    @Entity(name = "Packet")
    static class Packet {
        @Id
        Long id;

        @SnowflakeId
        Long tracking;
    }

    @Entity(name = "Express")
    static class Express extends Packet {}

    @Entity(name = "Letter")
    static class Letter {
        @Id
        Long id;

        @SnowflakeId
        @ColumnDefault("firn_ids.next_id()")
        Long tracking;
    }

    @Test
    void anHqlInsertMustGiveEachIdOrLeaveItToADefault() {
        SessionFactory factory = factories
                .with("firn.sql-minting", "true")
                .build(Packet.class, Express.class, Letter.class, Assigned.class);
        Consumer<String> run = hql -> factory.inTransaction(
                session -> session.createMutationQuery(hql).executeUpdate());

        for (String hql : List.of(
                "insert into Packet (id) values (1)",
                "insert into Express (id) values (1)",
                "insert into Packet (id) select id from Letter",
                "insert into Assigned (id, reference, trace.origin, stamp.stamp) values (1, 2, 'a', 3)")) {
            assertThatThrownBy(() -> run.accept(hql)).as(hql).hasStackTraceContaining("@ColumnDefault");
        }
        run.accept("insert into Packet (id, tracking) values (1, 7)");
        run.accept(
                "insert into Assigned (id, reference, trace.trace, stamp.stamp, stamp.weight) values (1, 2, 3, 4, 0)");
        run.accept("insert into Letter (id) values (1)");

        assertThat(factories.database.rows("SELECT tracking FROM Packet")).containsExactly("7");
        assertThat(factories.database.number("SELECT tracking FROM Letter")).isGreaterThan(Integer.MAX_VALUE);
    }

    @Test
    void soMustAnInsertOfTheCriteriaApi() {
        SessionFactory factory = factories.build(Packet.class);
        HibernateCriteriaBuilder criteria = factory.getCriteriaBuilder();
        JpaCriteriaInsertValues<Packet> partial = criteria.createCriteriaInsertValues(Packet.class);
        partial.setInsertionTargetPaths(partial.getTarget().get("id"));
        partial.values(criteria.values(criteria.literal(1L)));
        JpaCriteriaInsertValues<Packet> whole = criteria.createCriteriaInsertValues(Packet.class);
        whole.setInsertionTargetPaths(
                whole.getTarget().get("id"), whole.getTarget().get("tracking"));
        whole.values(criteria.values(criteria.literal(2L), criteria.literal(7L)));

        assertThatThrownBy(() -> factory.inTransaction(
                        session -> session.createMutationQuery(partial).executeUpdate()))
                .hasStackTraceContaining("@ColumnDefault");
        factory.inTransaction(session -> session.createMutationQuery(whole).executeUpdate());

        assertThat(factories.database.rows("SELECT id, tracking FROM Packet")).containsExactly("2|7");
    }

    @Test
    void anUpdateMayChangeAnIdButNeverClearsIt() {
        SessionFactory factory = factories.build(Assigned.class);
        String ids = persist(factory, new Assigned()).ids();

        assertThat(factory.fromTransaction(session -> session.merge(new Assigned()))
                        .ids())
                .isEqualTo(ids);
        assertThat(stored("Assigned")).isEqualTo(ids);

        factory.inTransaction(session -> session.find(Assigned.class, 1L).reference = 42L);
        assertThat(factories.database.number("SELECT reference FROM Assigned")).isEqualTo(42);
    }

    @Test
    void aValueSetBeforeTheFlushIsAPreset() {
        SessionFactory factory = factories.build(Assigned.class);

        assertThatThrownBy(() -> factory.inTransaction(session -> {
                    Assigned document = new Assigned();
                    session.persist(document);
                    document.reference = 42L;
                }))
                .hasStackTraceContaining("Assigned.reference is already 42");
    }

    @Entity(name = "Natural")
    @Table(name = "naturals")
    @Audited
    static class Natural {
        @Id
        Long id = 1L;

        @NaturalId
        @SnowflakeId
        Long reference;

        String text;
    }

    @Test
    @SuppressWarnings({"deprecation", "removal"}) // The one way to load by natural ID that both versions have.
    void aNaturalIdIsFoundAndAudited() {
        SessionFactory factory = factories.build(Natural.class);
        Natural natural = new Natural();
        factory.inTransaction(session -> {
            session.persist(natural);
            natural.text = "final";
            session.flush();
            assertThat(session.bySimpleNaturalId(Natural.class).load(natural.reference))
                    .isSameAs(natural);
        });

        factories.assertLeased(natural.reference);
        assertThat(factories.database.rows(
                        "SELECT reference FROM naturals UNION ALL SELECT reference FROM naturals_aud"))
                .containsExactly("" + natural.reference, "" + natural.reference);
    }

    interface Referenced {
        @SnowflakeId
        Long getReference();
    }

    interface Billed extends Referenced {}

    @Entity(name = "Bill")
    static class Bill implements Billed {
        @Id
        Long id = 1L;

        Long reference;

        @Override
        public Long getReference() {
            return reference;
        }
    }

    @Test
    void theAnnotationMayBeOnTheGetterOfAnInterface() {
        persist(factories.build(Bill.class), new Bill());

        factories.assertLeased(factories.database.text("SELECT reference FROM Bill"));
    }

    @Entity(name = "Shipment")
    static class Shipment {
        @Id
        @SnowflakeId
        Long id;

        @SnowflakeId
        @Column(unique = true)
        Long tracking;

        @OneToMany(mappedBy = "shipment", cascade = CascadeType.ALL)
        List<Parcel> parcels = new ArrayList<>(List.of(new Parcel()));
    }

    @Entity(name = "Parcel")
    static class Parcel {
        @Id
        @SnowflakeId
        Long id;

        @ManyToOne
        @JoinColumn(name = "shipment", referencedColumnName = "tracking")
        Shipment shipment;
    }

    @Test
    void foreignKeysMayPointAtIt() {
        Shipment shipment = new Shipment();
        shipment.parcels.get(0).shipment = shipment;
        persist(factories.with("hibernate.jdbc.batch_size", "10").build(Shipment.class, Parcel.class), shipment);

        assertThat(factories.database.number("SELECT shipment FROM Parcel")).isEqualTo(shipment.tracking);
    }

    @MappedSuperclass
    abstract static class Route {
        @SnowflakeId
        @Column(unique = true)
        Long tracking;

        @ElementCollection
        @CollectionTable(
                name = "stops",
                joinColumns = @JoinColumn(name = "tracking", referencedColumnName = "tracking"))
        List<String> stops = new ArrayList<>(List.of("Bern"));
    }

    @Entity(name = "Flushed")
    static class Flushed extends Route {
        @Id
        @SnowflakeId
        Long id;
    }

    @Entity(name = "Immediate")
    static class Immediate extends Route {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;
    }

    @Test
    void aCollectionMayJoinOnItOnlyIfTheInsertPrecedesTheFlush() {
        assertThat(factories.refusalOf(Flushed.class))
                .contains("Flushed.tracking is filled at the insert", "Flushed.stops");

        long tracking = persist(factories.build(Immediate.class), new Immediate()).tracking;
        assertThat(factories.database.number("SELECT tracking FROM stops")).isEqualTo(tracking);
    }

    @Entity(name = "Bag")
    static class Bag {
        @Id
        @GeneratedValue(generator = "snowflake")
        Long id;

        @ElementCollection
        @CollectionId(column = @Column(name = "row_id"), generator = "snowflake")
        @CollectionIdJdbcTypeCode(Types.BIGINT)
        Collection<String> words = new ArrayList<>(List.of("a", "a"));
    }

    @Test
    void theRowsOfACollectionGetKeys() {
        SessionFactory factory = factories.build(Bag.class);
        long id = persist(factory, new Bag()).id;
        factory.inTransaction(session -> session.find(Bag.class, id).words.add("b"));

        assertThat(factories.database.rows("SELECT row_id FROM Bag_words"))
                .hasSize(3)
                .allSatisfy(factories::assertLeased);
        assertThat(factories.sequences()).isEmpty();
    }
}
