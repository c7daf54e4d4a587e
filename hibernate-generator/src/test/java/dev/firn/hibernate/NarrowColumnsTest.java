package dev.firn.hibernate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.TypedId;
import dev.firn.testdb.TestDatabase;
import jakarta.persistence.AttributeConverter;
import jakarta.persistence.Column;
import jakarta.persistence.Convert;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MapsId;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OneToOne;
import jakarta.persistence.SecondaryTable;
import jakarta.persistence.Table;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.hibernate.annotations.JoinFormula;
import org.hibernate.annotations.Subselect;
import org.hibernate.envers.Audited;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The start stops where a column cannot hold the IDs that it would get. */
class NarrowColumnsTest {
    @AutoClose
    private final Factories factories = new Factories();

    private final TestDatabase database = factories.database;

    @Entity(name = "thing")
    static class Thing {
        @Id
        @GeneratedValue(generator = "snowflake")
        Long id;
    }

    @Entity(name = "customer")
    @Audited
    @Inheritance(strategy = InheritanceType.JOINED)
    @SecondaryTable(name = "details")
    static class Customer {
        @Id
        @GeneratedValue(generator = "snowflake")
        Long id;

        @Column(table = "details")
        Long points;

        @ElementCollection
        Set<Long> scores;

        @ManyToMany
        Set<Counted> favourites;

        @OneToMany
        @JoinColumn(name = "owner")
        Set<Counted> owned;
    }

    @Entity(name = "company")
    @Audited
    static class Company extends Customer {}

    @Entity(name = "counted")
    @Audited
    static class Counted {
        @Id
        Long id;

        @ManyToOne
        Company maker;
    }

    @Entity(name = "profile")
    static class Profile {
        @Id
        Long id;

        @MapsId
        @OneToOne
        Customer customer;
    }

    record NoteId(long value) implements TypedId {}

    @Entity(name = "note")
    @Table(name = "`Note`")
    @Inheritance(strategy = InheritanceType.TABLE_PER_CLASS)
    static class Note {
        @Id
        @SnowflakeId
        @Column(name = "`Key`")
        NoteId id;
    }

    @Entity(name = "memo")
    static class Memo extends Note {
        NoteId answers;

        @ManyToOne
        Profile profile;

        @ManyToOne
        Ticket ticket;
    }

    @Embeddable
    record TicketKey(Long tenant, @SnowflakeId Long id, Long area) implements Serializable {}

    @Entity(name = "ticket")
    static class Ticket {
        @EmbeddedId
        TicketKey key;
    }

    static class Base36 implements AttributeConverter<Long, String> {
        @Override
        public String convertToDatabaseColumn(Long id) {
            return Long.toString(id, 36);
        }

        @Override
        public Long convertToEntityAttribute(String text) {
            return Long.valueOf(text, 36);
        }
    }

    @Entity(name = "coded")
    static class Coded {
        @Id
        long id;

        @SnowflakeId
        @Convert(converter = Base36.class)
        @Column(length = 13)
        Long code;
    }

    @Entity(name = "account")
    static class Account {
        @Id
        Long id;

        @SnowflakeId
        @Column(unique = true)
        Long reference;

        @OneToOne(mappedBy = "account")
        Card card;

        @OneToOne(mappedBy = "key.account")
        Seal seal;

        @OneToMany
        @JoinColumn(name = "listed")
        Set<Summary> summaries;

        @ElementCollection
        Map<Thing, Long> counts;
    }

    @Entity(name = "card")
    @IdClass(CardKey.class)
    static class Card {
        @Id
        @OneToOne(fetch = FetchType.LAZY)
        Account account;

        @Id
        Long serial;

        @ManyToOne(fetch = FetchType.LAZY)
        @JoinColumn(name = "payer", referencedColumnName = "reference")
        Account payer;

        @ManyToOne
        @JoinFormula("serial + 1")
        Thing computed;
    }

    record CardKey(Long account, Long serial) implements Serializable {}

    @Embeddable
    static class SealKey implements Serializable {
        @OneToOne(fetch = FetchType.LAZY)
        Account account;

        @ManyToOne
        Thing thing;
    }

    @Entity(name = "seal")
    static class Seal {
        @EmbeddedId
        SealKey key;
    }

    @Entity(name = "summary")
    @Subselect("SELECT 1 AS id, 1 AS thing_id, 1 AS listed")
    static class Summary {
        @Id
        Long id;

        @ManyToOne
        Thing thing;
    }

    /** Creates the tables, and then takes away their foreign keys and makes every number an integer. */
    private List<String> namedWhenNarrow(Class<?>... entities) {
        factories.build(entities).close();
        database.rows("""
                SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) FROM pg_constraint WHERE contype = 'f'
                UNION ALL SELECT format('ALTER TABLE %I ALTER %I TYPE integer', table_name, column_name)
                FROM information_schema.columns WHERE table_schema = 'public' AND data_type = 'bigint'
                """).forEach(database::execute);
        return faultsIn(factories.with("hibernate.hbm2ddl.auto", "none").refusalOf(entities)).stream()
                .map(fault -> fault.replace(" is integer", "").toLowerCase(Locale.ROOT))
                .toList();
    }

    @Test
    void unusualAssociationsAreFollowedOrPassedOver() {
        assertThat(namedWhenNarrow(Thing.class, Account.class, Card.class, Seal.class, Summary.class))
                .containsExactlyInAnyOrder(
                        "thing.id", "account.reference", "account_counts.counts_key", "card.payer", "seal.thing_id");
    }

    private static List<String> faultsIn(String refusal) {
        return Pattern.compile("(?<= )\\S+\\.\\S+ is [^,.]+")
                .matcher(refusal.lines().findFirst().orElse(""))
                .results()
                .map(match -> match.group())
                .toList();
    }

    @Test
    void everyColumnThatTheMappingCopiesAnIdToIsNamedThoughNoneHasAForeignKey() {
        assertThat(namedWhenNarrow(
                        Customer.class,
                        Company.class,
                        Counted.class,
                        Profile.class,
                        Note.class,
                        Memo.class,
                        Ticket.class))
                .containsExactlyInAnyOrder(
                        "customer.id",
                        "customer_aud.id",
                        "details.id",
                        "details_aud.id",
                        "company.id",
                        "company_aud.id",
                        "customer_scores.customer_id",
                        "customer_scores_aud.customer_id",
                        "customer_counted.customer_id",
                        "customer_counted_aud.customer_id",
                        "counted.owner",
                        "counted.maker_id",
                        "counted_aud.maker_id",
                        "\"narrowcolumnstest$customer_narrowcolumnstest$counted_aud\".owner",
                        "profile.customer_id",
                        "\"note\".\"key\"",
                        "memo.\"key\"",
                        "memo.answers",
                        "memo.profile_customer_id",
                        "memo.ticket_id",
                        "ticket.id");
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "validate", "update"})
    void columnsThatOnlyTheDatabaseKnowsOfAreNamedTooAndTheLeaseIsReleased(String action) {
        database.execute("""
                CREATE TABLE thing (id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY);
                CREATE TABLE wide (thing bigint PRIMARY KEY REFERENCES thing);
                CREATE SCHEMA other; CREATE TABLE other.far (n integer, wide smallint REFERENCES wide);
                """);

        String refusal = factories.with("hibernate.hbm2ddl.auto", action).refusalOf(Thing.class);

        assertThat(faultsIn(refusal)).contains("other.far.wide is smallint", "thing.id is GENERATED ALWAYS");
        assertThat(refusal).contains("firn_ids.readiness").doesNotContain("wide.thing", "far.n");
        assertThat(database.heldWorkers()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            integer      | default         | false
            narrow       | default         | false
            numeric(18)  | default         | false
            varchar(18)  | default         | false
            float8       | default         | false
            uuid         | default         | false
            integer      | javascript-safe | false
            numeric(16)  | javascript-safe | true
            float8       | javascript-safe | true
            numeric(19)  | default         | true
            numeric      | default         | true
            varchar(255) | default         | true
            bigserial    | default         | true
            """)
    void aTypeMustHoldTheHighestIdOfTheLayout(String type, String layout, boolean starts) {
        database.execute("CREATE DOMAIN narrow AS integer; CREATE TABLE thing (id " + type + ")");
        factories.with("hibernate.hbm2ddl.auto", "none").with("firn.layout", layout);

        assertThat(faultsIn(factories.refusalOf(Thing.class))).hasSize(starts ? 0 : 1);
    }

    @Test
    void whatTheSchemaToolReplacesOrAConverterStoresStopsNothing() {
        database.execute("CREATE TABLE thing (id integer)");
        factories.with("hibernate.hbm2ddl.auto", "create");

        factories.assertLeased(Factories.persist(factories.build(Thing.class, Coded.class), new Thing()).id);
    }

    @Test
    void aMissingTableOrAClosedCatalogStopsNothing() {
        factories.with("hibernate.hbm2ddl.auto", "none").with("firn.unsafe-fixed-worker", "0");
        assertThat(factories.refusalOf(Thing.class)).isEmpty();

        TestDatabase role = database.asNewRole();
        database.execute("CREATE TABLE thing (id integer); REVOKE SELECT ON pg_depend FROM PUBLIC");
        factories.with("hibernate.connection.username", role.user());
        factories.with("hibernate.connection.password", role.password());
        assertThat(factories.refusalOf(Thing.class)).isEmpty();
    }
}
