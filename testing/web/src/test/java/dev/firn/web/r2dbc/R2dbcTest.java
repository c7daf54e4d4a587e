package dev.firn.web.r2dbc;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.IdGenerator;
import dev.firn.IdLayout;
import dev.firn.TypedId;
import dev.firn.hibernate.SnowflakeId;
import dev.firn.testdb.TestDatabase;
import dev.firn.web.Site;
import io.r2dbc.spi.ConnectionFactory;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Primary;
import org.springframework.data.annotation.CreatedDate;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.Version;
import org.springframework.data.r2dbc.config.EnableR2dbcAuditing;
import org.springframework.data.r2dbc.core.R2dbcEntityTemplate;
import org.springframework.data.r2dbc.repository.Query;
import org.springframework.data.r2dbc.repository.R2dbcRepository;
import org.springframework.data.r2dbc.repository.config.EnableR2dbcRepositories;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.r2dbc.connection.DelegatingConnectionFactory;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

@Tag("long")
class R2dbcTest {
    @EnableAutoConfiguration
    @EnableR2dbcRepositories(considerNestedRepositories = true)
    @EnableR2dbcAuditing
    static class Application {}

    record PostId(long value) implements TypedId {}

    @Table("post")
    record Post(
            @Id @SnowflakeId PostId id,
            PostId replyTo,
            List<PostId> quotes,
            @SnowflakeId String reference,
            @CreatedDate Instant created,
            @Version Integer version) {
        static Post replyingTo(PostId other) {
            return new Post(null, other, Stream.ofNullable(other).toList(), null, null, null);
        }
    }

    @Table("tag")
    static class Label {
        @Id
        @SnowflakeId
        long id;
    }

    @Table("versioned")
    static class Versioned {
        @Id
        @SnowflakeId
        Long id;

        @Version
        Integer version;
    }

    interface Versions extends R2dbcRepository<Versioned, Long> {}

    interface Labels extends R2dbcRepository<Label, Long> {
        @Query("SELECT CAST(:text AS bigint)")
        Mono<Long> save(String text);

        default Mono<Integer> saveAll(Set<Label> labels) {
            return Mono.just(labels.size());
        }
    }

    interface Posts extends R2dbcRepository<Post, PostId> {
        Flux<Post> findByReplyToIn(List<PostId> others);

        @Query("SELECT id FROM post WHERE reply_to = :one AND reply_to IN (:many)")
        Flux<PostId> repliesTo(PostId one, List<PostId> many);
    }

    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    @BeforeEach
    void createTables() {
        // A key that Firn left unset would come from the bigserial, as 1.
        database.execute("""
                CREATE TABLE post (id bigserial PRIMARY KEY, reply_to bigint, quotes bigint[], reference text, created timestamptz, version int);
                CREATE TABLE tag (id bigserial PRIMARY KEY)
                """);
    }

    private String address() {
        return database.address().getHostString() + ":" + database.address().getPort() + "/" + database.name();
    }

    private Site start(List<Class<?>> beans, String... properties) {
        return new Site(
                Stream.concat(Stream.of(Application.class), beans.stream()).toList(),
                Stream.concat(
                        Stream.of(
                                "spring.main.web-application-type=none",
                                "spring.autoconfigure.exclude=${without-brokers},${without-modulith}",
                                "spring.r2dbc.url=r2dbc:pool:postgresql://" + database.user() + ":" + password() + "@"
                                        + address()),
                        Stream.of(properties)));
    }

    /** The embedded server takes any password. */
    private String password() {
        return database.password().isEmpty() ? "not-to-be-shown" : database.password();
    }

    private Site startWithALease() {
        return start(
                List.of(),
                "firn.datasource.url=" + database.url(),
                "firn.datasource.username=" + database.user(),
                "firn.datasource.password=" + database.password());
    }

    private static <T> T result(Mono<T> call) {
        return call.block(ofSeconds(30));
    }

    private static void assertMinted(long id) {
        assertThat(IdLayout.DEFAULT.decode(id).timestamp())
                .isAfter(Instant.now().minusSeconds(120));
    }

    @Test
    void keysAreFilledOnceAndTypedIdsAreColumnsAndArguments() {
        try (Site site = startWithALease()) {
            Posts posts = site.bean(Posts.class);
            Post first = result(posts.save(Post.replyingTo(null)));
            List<Post> replies = result(posts.saveAll(List.of(Post.replyingTo(first.id()), Post.replyingTo(first.id())))
                    .collectList());
            Post updated = result(posts.save(first));
            Label label = new Label();
            result(site.bean(R2dbcEntityTemplate.class).insert(label));

            assertMinted(first.id().value());
            assertMinted(Long.parseLong(first.reference()));
            assertMinted(label.id);
            assertThat(first.created()).isNotNull();
            assertThat(List.of(updated.id(), updated.reference())).containsExactly(first.id(), first.reference());
            assertThat(database.rows("SELECT id FROM post UNION ALL SELECT id FROM tag"))
                    .hasSize(4)
                    .contains("" + label.id);
            assertThat(result(posts.findById(replies.get(0).id())))
                    .extracting(Post::replyTo, Post::quotes)
                    .containsExactly(first.id(), List.of(first.id()));
            assertThat(result(posts.findById(first.id())))
                    .extracting(Post::replyTo, Post::quotes)
                    .containsExactly(null, List.of());
            List<PostId> ids = replies.stream().map(Post::id).toList();
            assertThat(result(posts.findByReplyToIn(List.of(first.id()))
                            .map(Post::id)
                            .collectList()))
                    .containsExactlyInAnyOrderElementsOf(ids);
            assertThat(result(posts.repliesTo(first.id(), List.of(first.id())).collectList()))
                    .containsExactlyInAnyOrderElementsOf(ids);
            result(posts.deleteAllById(ids));
            assertThat(result(posts.count())).isOne();
        }
    }

    @Test
    void aSaveStaysInItsTransaction() {
        try (Site site = startWithALease()) {
            result(site.bean(TransactionalOperator.class)
                    .execute(transaction -> site.bean(Posts.class)
                            .save(Post.replyingTo(null))
                            .doOnNext(saved -> transaction.setRollbackOnly()))
                    .single());

            assertThat(database.number("SELECT count(*) FROM post")).isZero();
        }
    }

    @Test
    void aRetriedSaveOfAMutableEntityInsertsIt() {
        database.execute("""
                CREATE SEQUENCE attempts;
                CREATE FUNCTION fail_every_other() RETURNS trigger LANGUAGE plpgsql AS $$
                BEGIN
                    IF nextval('attempts') % 2 = 1 THEN RAISE serialization_failure; END IF;
                    RETURN NEW;
                END $$;
                CREATE TRIGGER flaky BEFORE INSERT ON tag FOR EACH ROW EXECUTE FUNCTION fail_every_other();
                CREATE TABLE versioned (id bigint PRIMARY KEY, version int);
                CREATE TRIGGER flaky BEFORE INSERT ON versioned FOR EACH ROW EXECUTE FUNCTION fail_every_other()
                """);
        try (Site site = startWithALease()) {
            Labels labels = site.bean(Labels.class);
            List<Label> all = Stream.generate(Label::new).limit(4).toList();

            result(Mono.defer(() -> labels.save(all.get(0))).retry(1));
            result(labels.save(all.get(1)).retry(1));
            result(Flux.defer(() -> labels.saveAll(List.of(all.get(2))))
                    .retry(1)
                    .single());
            result(labels.saveAll(Flux.just(all.get(3))).retry(1).single());

            Versioned versioned = new Versioned();
            result(Mono.defer(() -> site.bean(Versions.class).save(versioned)).retry(1));

            assertThat(database.rows("SELECT id FROM versioned")).containsExactly("" + versioned.id);
            assertThat(result(labels.save("7")))
                    .as("a method of its own by that name")
                    .isEqualTo(7);
            assertThat(result(labels.saveAll(Set.of(new Label())))).isOne();
            assertThat(database.rows("SELECT id FROM tag ORDER BY id"))
                    .isEqualTo(all.stream().map(label -> "" + label.id).toList());
        }
    }

    @Test
    void aMutableEntityWhoseTransactionWasRolledBackIsInsertedByTheRetry() {
        try (Site site = startWithALease()) {
            Labels labels = site.bean(Labels.class);
            List<Label> all = Stream.generate(Label::new).limit(50).toList();
            result(site.bean(TransactionalOperator.class)
                    .execute(transaction ->
                            Flux.fromIterable(all).flatMap(labels::save).doOnComplete(transaction::setRollbackOnly))
                    .count());

            result(labels.saveAll(all).count());

            assertThat(database.rows("SELECT id FROM tag ORDER BY id"))
                    .isEqualTo(all.stream().map(label -> "" + label.id).toList());
        }
    }

    @Test
    void aCancelledTransactionTakesTheKeyBackBeforeItsRollbackIsThrough() {
        try (Site site = startWithALease()) {
            Label label = new Label();
            Disposable slow = site.bean(Labels.class)
                    .save(label)
                    .then(site.bean(DatabaseClient.class)
                            .sql("SELECT pg_sleep(1)")
                            .then())
                    .as(site.bean(TransactionalOperator.class)::transactional)
                    .subscribe();
            await().pollInterval(ofMillis(10))
                    .atMost(ofSeconds(30))
                    .until(() -> database.number(
                                    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND query = 'SELECT pg_sleep(1)'")
                            > 0);

            slow.dispose();
            result(site.bean(Labels.class).save(label));

            await().atMost(ofSeconds(30))
                    .until(() -> database.number(
                                    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND query = 'SELECT pg_sleep(1)'")
                            == 0);
            assertThat(database.rows("SELECT id FROM tag")).containsExactly("" + label.id);
        }
    }

    @Test
    void aSaveAfterTheCommitKeepsItsKey() {
        try (Site site = start(List.of(), "firn.unsafe-fixed-worker=0")) {
            Label label = new Label();
            TransactionalOperator transactions = site.bean(TransactionalOperator.class);
            TransactionSynchronization listener = new TransactionSynchronization() {
                @Override
                public Mono<Void> afterCompletion(int status) {
                    return site.bean(Labels.class)
                            .save(label)
                            .as(transactions::transactional)
                            .then();
                }
            };
            result(TransactionSynchronizationManager.forCurrentTransaction()
                    .doOnNext(transaction -> transaction.registerSynchronization(listener))
                    .as(transactions::transactional));

            assertThat(database.rows("SELECT id FROM tag")).containsExactly("" + label.id);
        }
    }

    /** Until the bean exists, Spring does not know that it is a {@code ReactiveTransactionManager}. */
    static class LateManager {
        @Bean
        @Lazy
        TransactionManager other(ConnectionFactory own) {
            return new R2dbcTransactionManager(new DelegatingConnectionFactory(own));
        }
    }

    static class TwoDatabases {
        @Bean
        R2dbcTransactionManager other(ConnectionFactory own) {
            return new R2dbcTransactionManager(new DelegatingConnectionFactory(own));
        }

        @Bean
        @Primary
        R2dbcTransactionManager own(ConnectionFactory own) {
            return new R2dbcTransactionManager(own);
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {TwoDatabases.class, LateManager.class})
    void theRollbackOfAnotherDatabaseLeavesAStoredEntityItsKey(Class<?> managers) {
        try (Site site = start(List.of(managers), "firn.unsafe-fixed-worker=0")) {
            Label label = insertAndRollBack(site, site.context().getBean("other", R2dbcTransactionManager.class));

            assertThat(database.rows("SELECT id FROM tag")).containsExactly("" + label.id);
        }
    }

    static class BlockingManager {
        @Bean
        JdbcTransactionManager blocking() {
            return new JdbcTransactionManager(new SimpleDriverDataSource());
        }
    }

    @Test
    void aManagerForJdbcDoesNotKeepAKeyFromBeingTakenBack() {
        try (Site site = start(List.of(BlockingManager.class), "firn.unsafe-fixed-worker=0")) {
            Label label = insertAndRollBack(site, site.bean(R2dbcTransactionManager.class));

            assertThat(label.id).isZero();
        }
    }

    private static Label insertAndRollBack(Site site, R2dbcTransactionManager manager) {
        Label label = new Label();
        result(TransactionalOperator.create(manager)
                .execute(transaction -> site.bean(R2dbcEntityTemplate.class)
                        .insert(label)
                        .doOnNext(saved -> transaction.setRollbackOnly()))
                .single());
        return label;
    }

    static class Waiting implements IdGenerator {
        final CountDownLatch asked = new CountDownLatch(1);
        final CompletableFuture<Void> renewed = new CompletableFuture<>();
        private final IdGenerator ids = IdGenerator.countingFrom(100);

        @Override
        public long next() {
            asked.countDown();
            renewed.orTimeout(60, TimeUnit.SECONDS).join();
            return ids.next();
        }

        @Override
        public long[] nextBatch(int count) {
            return ids.nextBatch(count);
        }

        @Override
        public IdLayout layout() {
            return ids.layout();
        }
    }

    @Test
    void anEventLoopGoesOnWhileTheGeneratorWaits() throws Exception {
        Scheduler loop = Schedulers.newSingle("event-loop");
        try (Site site = start(List.of(Waiting.class))) {
            Waiting generator = site.bean(Waiting.class);
            CompletableFuture<Label> saved = Mono.defer(
                            () -> site.bean(R2dbcEntityTemplate.class).insert(new Label()))
                    .subscribeOn(loop)
                    .toFuture();
            assertThat(generator.asked.await(30, TimeUnit.SECONDS)).isTrue();

            assertThat(result(Mono.fromCallable(saved::isDone).subscribeOn(loop)))
                    .isFalse();

            generator.renewed.complete(null);
            assertThat(saved.get(30, TimeUnit.SECONDS).id).isEqualTo(100);
        } finally {
            loop.dispose();
        }
    }

    @Test
    void withNoJdbcDatabaseTheStartSaysWhatToSet() {
        assertThatThrownBy(() -> start(List.of()))
                .rootCause()
                .hasMessageContainingAll(
                        "Set firn.datasource.url=jdbc:postgresql://" + address() + ",", "org.postgresql:postgresql")
                .hasMessageNotContaining(password());
        assertThatThrownBy(() -> start(List.of(), "firn.enabled=false")).hasStackTraceContaining(".id needs Firn");
    }
}
