package dev.firn.apps.typed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.firn.TypedId;
import dev.firn.hibernate.SnowflakeId;
import dev.firn.spring.Apps;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.data.domain.Example;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Sort;
import org.springframework.data.domain.Window;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.jpa.repository.QueryRewriter;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.transaction.support.TransactionTemplate;

@Tag("long")
class TypedRepositoryTest {
    @AutoClose
    private final Apps apps = new Apps();

    @EnableAutoConfiguration
    @EnableJpaRepositories(considerNestedRepositories = true)
    static class Application {}

    /** Being comparable, it stands in a keyset position as itself. */
    record InvoiceId(long value) implements TypedId, Comparable<InvoiceId> {
        @Override
        public int compareTo(InvoiceId other) {
            return Long.compare(value, other.value);
        }

        InvoiceId {
            if (value <= 0) {
                throw new IllegalArgumentException("made up: " + value);
            }
        }
    }

    @Entity(name = "Invoice")
    static class Invoice {
        @Id
        @GeneratedValue(generator = "snowflake")
        InvoiceId id;

        InvoiceId replaces;

        @ManyToOne
        Invoice parent;

        @SnowflakeId
        Long reference;
    }

    record Link(InvoiceId id, InvoiceId replaces) {}

    interface Keyed {
        InvoiceId getId();
    }

    /** No entity has it. */
    record ReferenceId(long value) implements TypedId {}

    static class Widening implements QueryRewriter {
        @Override
        public String rewrite(String query, Sort sort) {
            return query.replace("1 = 0", "1 = 1");
        }
    }

    /** Only the mapping file makes it an entity. */
    static class Memo {
        MemoId id;
    }

    record MemoId(long value) implements TypedId {}

    interface Invoices extends JpaRepository<Invoice, InvoiceId> {
        List<Link> findByReplaces(InvoiceId replaces);

        List<Link> findByParentId(InvoiceId parent);

        List<Link> findByIdInAndIdLessThanOrderByIdDesc(List<InvoiceId> ids, InvoiceId before, Limit limit);

        Window<Invoice> findFirst1ByOrderById(ScrollPosition position);

        @Query("select i.id from Invoice i where i.replaces = :id")
        InvoiceId successorOf(InvoiceId id);

        @Query("select distinct i.replaces from Invoice i order by i.replaces")
        List<InvoiceId> replaced();

        @Query("select id from Invoice")
        Page<InvoiceId> ids(Pageable page);

        @Query("select (select max(o.id) from Invoice o where ')' <> '') as newest from Invoice i where i.id = :id")
        InvoiceId newest(InvoiceId id);

        @Query("select max(i.id) from Invoice i where i.replaces = :id")
        Optional<InvoiceId> lastSuccessorOf(InvoiceId id);

        @Query("select i.reference from Invoice i where i.id = :id")
        InvoiceId referenceAsId(InvoiceId id);

        @Query("select i.reference from Invoice i where i.id = :id")
        ReferenceId referenceOf(InvoiceId id);

        @Query(value = "select i.id from Invoice i where 1 = 0", queryRewriter = Widening.class)
        List<InvoiceId> rewritten();

        @Query(value = "SELECT replaces FROM invoice ORDER BY id", nativeQuery = true)
        List<InvoiceId> replacedNatively();

        @Query("select i.id as id from Invoice i where i.id = :id")
        Keyed keyed(InvoiceId id);

        @Query(value = "SELECT count(*) FROM invoice WHERE replaces IN (:ids)", nativeQuery = true)
        long countSuccessors(List<InvoiceId> ids);

        @Modifying
        @Query("insert into Invoice (replaces, reference) select i.id, i.reference from Invoice i")
        int replaceAll();
    }

    @Test
    void repositoryMethodsTakeAndReturnTypedIds() {
        ApplicationContext context = apps.start(List.of(Application.class), "firn.sql-minting=true", "firn.schema=ids");
        Invoices invoices = context.getBean(Invoices.class);
        TransactionTemplate transaction = context.getBean(TransactionTemplate.class);
        Invoice old = invoices.save(new Invoice());
        Invoice next = transaction.execute(status -> {
            Invoice saved = invoices.save(new Invoice());
            saved.replaces = old.id;
            saved.parent = invoices.getReferenceById(old.id);
            return saved;
        });
        Link link = new Link(next.id, old.id);

        assertThat(invoices.findById(next.id).orElseThrow().reference)
                .isNotNull()
                .isEqualTo(next.reference);
        assertThat(invoices.findAllById(List.of(old.id, next.id))).hasSize(2);
        assertThat(invoices.findByReplaces(old.id)).containsExactly(link);
        assertThat(invoices.findByParentId(old.id)).containsExactly(link);
        assertThat(invoices.findByIdInAndIdLessThanOrderByIdDesc(List.of(old.id, next.id), next.id, Limit.of(5)))
                .containsExactly(new Link(old.id, null));
        assertThat(invoices.successorOf(old.id)).isEqualTo(next.id);
        assertThat(invoices.countSuccessors(List.of(old.id))).isOne();
        assertThat(invoices.findFirst1ByOrderById(
                        invoices.findFirst1ByOrderById(ScrollPosition.keyset()).positionAt(0)))
                .map(invoice -> invoice.id)
                .containsExactly(next.id);

        invoices.deleteAllByIdInBatch(List.of(next.id));
        assertThat(invoices.existsById(next.id)).isFalse();

        transaction.executeWithoutResult(status -> invoices.replaceAll());
        assertThat(invoices.successorOf(old.id).value()).isGreaterThan(Integer.MAX_VALUE);
    }

    @Test
    void aDeclaredQueryReturnsTypedIds() {
        Invoices invoices = apps.start(List.of(Application.class)).getBean(Invoices.class);
        Invoice old = invoices.save(new Invoice());
        Invoice draft = new Invoice();
        draft.replaces = old.id;
        InvoiceId next = invoices.save(draft).id;

        assertAll(
                () -> assertThat(invoices.replaced()).containsExactly(old.id, null),
                () -> assertThat(invoices.replacedNatively()).containsExactly(null, old.id),
                () -> assertThat(invoices.ids(PageRequest.of(1, 1, Sort.by("id"))))
                        .containsExactly(next),
                () -> assertThat(invoices.lastSuccessorOf(old.id)).contains(next),
                () -> assertThat(invoices.newest(old.id)).isEqualTo(next),
                () -> assertThat(invoices.lastSuccessorOf(next)).isEmpty(),
                () -> assertThat(invoices.referenceAsId(old.id).value()).isEqualTo(old.reference),
                () -> assertThat(invoices.referenceOf(old.id).value()).isEqualTo(old.reference),
                () -> assertThat(invoices.rewritten()).containsExactlyInAnyOrder(old.id, next),
                () -> assertThat(invoices.keyed(next).getId()).isEqualTo(next),
                () -> assertThat(invoices.findAll(Example.of(draft)))
                        .map(it -> it.id)
                        .containsExactly(next));
    }

    @Test
    void insertSelectNamesItsCureWhenMintingIsOff() {
        ApplicationContext context = apps.start(List.of(Application.class));
        Invoices invoices = context.getBean(Invoices.class);
        invoices.save(new Invoice());

        assertThatThrownBy(() -> context.getBean(TransactionTemplate.class).execute(status -> invoices.replaceAll()))
                .hasStackTraceContaining("Set firn.sql-minting=true");
        assertThat(invoices.count()).isOne();
    }

    @Test
    void aMappingFileGivesATypedKey() {
        ApplicationContext context = apps.start(List.of(Application.class), "spring.jpa.mapping-resources=memo.xml");
        Memo memo = new Memo();
        context.getBean(TransactionTemplate.class)
                .executeWithoutResult(
                        status -> context.getBean(EntityManager.class).persist(memo));

        assertThat(apps.database.number("SELECT id FROM memo WHERE id > 2 ^ 32"))
                .isEqualTo(memo.id.value());
        assertThat(apps.database.rows("SELECT sequencename FROM pg_sequences WHERE schemaname = 'public'"))
                .isEmpty();
    }
}
