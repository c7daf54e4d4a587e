package dev.firn.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.IdLayout;
import dev.firn.jdbc.Shop.Address;
import dev.firn.jdbc.Shop.Cart;
import dev.firn.jdbc.Shop.Carts;
import dev.firn.jdbc.Shop.Discount;
import dev.firn.jdbc.Shop.Item;
import dev.firn.jdbc.Shop.Line;
import dev.firn.jdbc.Shop.Note;
import dev.firn.jdbc.Shop.Notes;
import dev.firn.jdbc.Shop.Purchase;
import dev.firn.jdbc.Shop.PurchaseId;
import dev.firn.jdbc.Shop.Purchases;
import dev.firn.testdb.TestDatabase;
import java.lang.ref.WeakReference;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.data.jdbc.core.mapping.AggregateReference;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.ClassUtils;

@SpringBootTest
@DirtiesContext
class AggregatesTest {
    private static TestDatabase database;

    @Autowired
    Notes notes;

    @Autowired
    Purchases purchases;

    @Autowired
    Carts carts;

    @Autowired
    JdbcAggregateTemplate template;

    @DynamicPropertySource
    static void database(DynamicPropertyRegistry properties) {
        database = Shop.createDatabase(properties);
    }

    private static void assertMinted(long id) {
        assertThat(IdLayout.DEFAULT.decode(id).timestamp())
                .isAfter(Instant.now().minusSeconds(120));
    }

    private static Purchase purchase(PurchaseId replaces, Line... lines) {
        return new Purchase(
                null, replaces, Stream.ofNullable(replaces).toList(), List.of(lines), new Address(null, "Bern"), null);
    }

    @Test
    void hibernateIsAbsent() {
        assertThat(ClassUtils.isPresent("org.hibernate.Session", null)).isFalse();
        assertThat(ClassUtils.isPresent("jakarta.persistence.Entity", null)).isFalse();
    }

    @Test
    void aRecordOverABigserialGetsAFirnKeyOnceAndIsStillAudited() {
        Note saved = notes.save(new Note(null, "draft", null));
        notes.save(new Note(saved.id(), "final", saved.created()));

        assertMinted(saved.id());
        assertThat(saved.created()).isNotNull();
        assertThat(database.rows("SELECT id FROM note WHERE text IN ('draft', 'final')"))
                .containsExactly("" + saved.id());
    }

    @Test
    void manyAreSavedAtOnceAndAnImportKeepsItsKey() {
        assertThat(notes.saveAll(List.of(new Note(null, "a", null), new Note(null, "b", null))))
                .map(Note::id)
                .doesNotHaveDuplicates()
                .allSatisfy(AggregatesTest::assertMinted);
        template.insert(new Note(42L, "old", null));

        assertThat(database.number("SELECT id FROM note WHERE text = 'old'")).isEqualTo(42);
    }

    @Test
    void childrenAtEveryDepthGetKeysAndKeepThemWhenOneIsAdded() {
        Purchase saved = purchases.save(purchase(null, new Line(null, "a", Map.of("spring", new Discount(0, 5)))));
        Line first = saved.lines().get(0);
        Purchase updated = purchases.save(new Purchase(
                saved.id(),
                null,
                List.of(),
                List.of(first, new Line(null, "b", Map.of())),
                saved.address(),
                saved.version()));

        assertMinted(saved.id().value());
        assertMinted(first.id().value());
        assertMinted(first.discounts().get("spring").id());
        assertMinted(Long.parseLong(saved.address().id()));
        assertMinted(updated.lines().get(1).id().value());
        assertThat(updated.lines().get(0)).isEqualTo(first);
        assertThat(purchases.findById(saved.id())).contains(updated);
    }

    @Test
    void aTypedIdIsAReferenceAndAnArgument() {
        Purchase old = purchases.save(purchase(null));
        Purchase successor = purchases.save(purchase(old.id()));

        assertThat(database.number("SELECT count(replaces) FROM purchase WHERE id = "
                        + old.id().value()))
                .isZero();
        assertThat(purchases.findAllById(List.of(old.id(), successor.id()))).containsExactlyInAnyOrder(old, successor);
        assertThat(purchases.findByReplaces(old.id())).containsExactly(successor);
        assertThat(purchases.findByReplacesIn(List.of(old.id()))).containsExactly(successor);
        assertThat(purchases.successors(old.id(), List.of(old.id()))).containsExactly(successor.id());

        purchases.deleteById(successor.id());
        assertThat(purchases.existsById(successor.id())).isFalse();
    }

    @Test
    void mutableEntitiesAreFilledInPlace() {
        Cart cart = new Cart();
        Stream.generate(Item::new).limit(2).forEach(cart.items::add);
        cart.purchase = AggregateReference.to(new PurchaseId(7));

        assertThat(carts.save(cart)).isSameAs(cart);
        assertMinted(cart.id);
        assertMinted(cart.reference.value());
        assertThat(cart.items).hasSize(2).allSatisfy(item -> assertMinted(item.id));
        assertThat(carts.findById(cart.id).orElseThrow())
                .usingRecursiveComparison()
                .isEqualTo(cart);
    }

    @Test
    void aMutableAggregateWhoseTransactionWasRolledBackIsInsertedByTheRetry(
            @Autowired TransactionTemplate transactions) {
        Cart stored = carts.save(new Cart());
        long storedId = stored.id;
        Cart cart = new Cart();
        cart.items.add(new Item());
        transactions.executeWithoutResult(transaction -> {
            carts.saveAll(List.of(stored, cart));
            transaction.setRollbackOnly();
        });

        carts.save(cart);

        assertThat(carts.findById(cart.id).orElseThrow().items).hasSize(1);
        assertThat(stored.id).isEqualTo(storedId);
    }

    @Test
    void aRollbackToASavepointTakesBackOnlyTheKeysSinceThen(@Autowired TransactionTemplate transactions) {
        Cart before = new Cart();
        Cart within = new Cart();
        transactions.executeWithoutResult(transaction -> {
            carts.save(before);
            Object savepoint = transaction.createSavepoint();
            carts.save(within);
            transaction.rollbackToSavepoint(savepoint);

            assertThat(within.id).isZero();
        });

        assertThat(carts.existsById(before.id)).isTrue();
    }

    @Test
    void aTransactionOfItsOwnKeepsItsKeysWhenTheOuterOneIsRolledBack(@Autowired PlatformTransactionManager manager) {
        TransactionTemplate apart = new TransactionTemplate(manager);
        apart.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
        List<Cart> all = Stream.generate(Cart::new).limit(3).toList();
        new TransactionTemplate(manager).executeWithoutResult(outer -> {
            carts.save(all.get(0));
            apart.executeWithoutResult(inner -> carts.save(all.get(1)));
            carts.save(all.get(2));
            outer.setRollbackOnly();
        });

        assertThat(all).map(cart -> cart.id != 0).containsExactly(false, true, false);
    }

    /** That is where a {@code @TransactionalEventListener} runs. Its row is committed when the connection is reset. */
    @Test
    void aSaveAfterTheCommitKeepsItsKey(@Autowired TransactionTemplate transactions) {
        Cart cart = new Cart();
        long before = carts.count();
        transactions.executeWithoutResult(transaction ->
                TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public void afterCompletion(int status) {
                        carts.save(cart);
                        carts.save(cart);
                    }
                }));

        assertThat(carts.count()).isEqualTo(before + 1);
        assertThat(carts.existsById(cart.id)).isTrue();
    }

    @Test
    void aTransactionWhoseConnectionIsLostTakesItsKeysBack(
            @Autowired TransactionTemplate transactions, @Autowired JdbcTemplate jdbc) {
        Cart cart = new Cart();
        assertThatThrownBy(() -> transactions.executeWithoutResult(transaction -> {
                    assertMinted(carts.save(cart).id);
                    jdbc.execute("SELECT pg_terminate_backend(pg_backend_pid())");
                }))
                .hasStackTraceContaining("rollback");

        assertThat(cart.id).isZero();
    }

    @Test
    void anOpenTransactionDoesNotHoldOnToWhatItHasSaved(@Autowired TransactionTemplate transactions) {
        transactions.executeWithoutResult(transaction -> {
            WeakReference<Cart> saved = new WeakReference<>(carts.save(new Cart()));

            await().until(() -> {
                System.gc();
                return saved.get() == null;
            });
        });
    }

    @Test
    void aPlaceholderThatSpringDataTakesForAStoredKeyIsRefused() {
        assertThatThrownBy(() -> template.save(new Item())).hasMessageContaining("Item.id is -1");
    }
}
