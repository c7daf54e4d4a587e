package dev.firn.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.IdGenerator;
import dev.firn.TypedId;
import dev.firn.hibernate.SnowflakeId;
import dev.firn.testdb.TestDatabase;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.convert.converter.Converter;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.ReadOnlyProperty;
import org.springframework.data.annotation.Transient;
import org.springframework.data.convert.ReadingConverter;
import org.springframework.data.convert.WritingConverter;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.data.jdbc.core.convert.JdbcCustomConversions;
import org.springframework.data.jdbc.core.mapping.AggregateReference;
import org.springframework.data.jdbc.repository.config.AbstractJdbcConfiguration;
import org.springframework.data.relational.core.mapping.Column;
import org.springframework.data.relational.core.mapping.Embedded;
import org.springframework.data.relational.core.mapping.Sequence;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Applications that configure Spring Data JDBC themselves. */
@org.junit.jupiter.api.Tag("long")
class StartTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    record PairId(long tenant, long value) implements TypedId {}

    record TagId(long value) implements TypedId {}

    @WritingConverter
    static class ToText implements Converter<PairId, String> {
        @Override
        public String convert(PairId id) {
            return id.tenant() + "/" + id.value();
        }
    }

    @ReadingConverter
    static class FromText implements Converter<String, PairId> {
        @Override
        public PairId convert(String text) {
            return new PairId(Long.parseLong(text.split("/")[0]), Long.parseLong(text.split("/")[1]));
        }
    }

    @EnableAutoConfiguration
    static class Application extends AbstractJdbcConfiguration {
        private final Class<?> entity;

        Application(Class<?> entity) {
            this.entity = entity;
        }

        @Override
        protected Set<Class<?>> getInitialEntitySet() {
            return Set.of(entity);
        }

        @Override
        protected List<?> userConverters() {
            return List.of(new ToText(), new FromText());
        }
    }

    private ApplicationContextRunner with(Class<?> entity) {
        return runner().withBean(Application.class, entity);
    }

    private ApplicationContextRunner runner() {
        return new ApplicationContextRunner()
                .withPropertyValues(database.springProperties())
                .withPropertyValues(
                        "spring.datasource.hikari.minimum-idle=0",
                        "spring.flyway.enabled=false",
                        "firn.unsafe-fixed-worker=0");
    }

    record Tag(@Id @SnowflakeId TagId id, PairId owner) {}

    @Test
    void theApplicationsOwnConvertersAndGeneratorStayInForce() {
        database.execute("CREATE TABLE tag (id bigint PRIMARY KEY, owner text)");
        with(Tag.class)
                .withBean(IdGenerator.class, () -> IdGenerator.countingFrom(100))
                .run(context -> {
                    JdbcAggregateTemplate template = context.getBean(JdbcAggregateTemplate.class);
                    Tag saved = template.save(new Tag(null, new PairId(1, 2)));

                    assertThat(database.text("SELECT id, owner FROM tag")).isEqualTo("100|1/2");
                    assertThat(template.findById(new TagId(100), Tag.class)).isEqualTo(saved);
                });
    }

    static class Crate {
        @Id
        @SnowflakeId
        long id;

        String owner;
    }

    /** Until the bean exists, Spring does not know that it is a {@code PlatformTransactionManager}. */
    static class LateManager {
        @Bean
        @Lazy
        TransactionManager late(DataSource source) {
            return new JdbcTransactionManager(source);
        }
    }

    static class OtherManager {
        @Bean
        JdbcTransactionManager other(DataSource source) {
            return new JdbcTransactionManager(new DelegatingDataSource(source));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"late", "other"})
    void aManagerThatIsMadeLateCountsForTakingKeysBack(String rollsBack) {
        database.execute("CREATE TABLE crate (id bigint PRIMARY KEY, owner text)");
        ApplicationContextRunner one = with(Crate.class).withUserConfiguration(LateManager.class);
        (rollsBack.equals("late") ? one : one.withUserConfiguration(OtherManager.class)).run(context -> {
            context.getBean("late");
            JdbcAggregateTemplate template = context.getBean(JdbcAggregateTemplate.class);
            Crate crate = new Crate();
            new TransactionTemplate(context.getBean(rollsBack, PlatformTransactionManager.class))
                    .executeWithoutResult(transaction -> {
                        template.save(crate);
                        transaction.setRollbackOnly();
                    });

            template.save(crate);

            assertThat(database.rows("SELECT id FROM crate")).containsExactly("" + crate.id);
        });
    }

    @Test
    void anAnnotationStopsTheStartIfFirnIsOff() {
        with(Tag.class)
                .withPropertyValues("firn.enabled=false")
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContaining("Tag.id needs Firn, but firn.enabled is false"));
    }

    record Remark(String text) {}

    record Line(List<Remark> remarks) {}

    record Part(@Id Long id, Set<Line> lines) {}

    record Basket(
            @Id @SnowflakeId Long id,
            @SnowflakeId TagId tag,
            @Column("Former") TagId formerTag,
            AggregateReference<Basket, Long> replaces,
            Long size,
            List<Line> lines,
            Set<Part> parts) {}

    @Test
    void everyColumnThatCannotHoldItsIdsStopsTheStart() {
        database.execute("""
                CREATE TABLE basket (id serial PRIMARY KEY, tag integer, "Former" integer, replaces integer, size integer);
                CREATE TABLE line (basket integer, part integer);
                CREATE TABLE remark (basket integer);
                CREATE TABLE part (id serial, basket bigint);
                CREATE TABLE unmapped (basket integer REFERENCES basket);
                """);

        with(Basket.class).run(context -> assertThat(context).getFailure().hasMessageContaining("""
                : basket."Former" is integer, basket.id is integer, basket.replaces is integer, basket.tag is integer, \
                line.basket is integer, remark.basket is integer, unmapped.basket is integer.\
                """));
    }

    static class OwnConversions extends JdbcCustomConversions {}

    static class Customised extends Application {
        Customised() {
            super(Tagged.class);
        }

        @Override
        public JdbcCustomConversions jdbcCustomConversions() {
            return new OwnConversions();
        }
    }

    record Tagged(@Id Long id, TagId tag) {}

    @Test
    void aTypedIdThatWouldBecomeATableStopsTheStart() {
        runner().withBean(Customised.class)
                .run(context -> assertThat(context).getFailure().hasMessageContaining("Tagged.tag holds a typed ID"));
    }

    record Narrow(@Id @SnowflakeId Integer id) {}

    record Parent(@Id Long id, Set<Narrow> children) {}

    record Sequenced(@Id @SnowflakeId @Sequence("own") Long id) {}

    record ReadOnly(@Id @SnowflakeId @ReadOnlyProperty Long id) {}

    record Unmapped(@Id Long id, @SnowflakeId @Transient Long serial) {}

    record Code(@SnowflakeId Long value) {}

    record Embedding(@Id Long id, @Embedded.Nullable Code code) {}

    record Vague(@Id Long id, TypedId other) {}

    @SuppressWarnings("ArrayRecordComponent")
    record Arrayed(@Id Long id, TagId[] tags) {}

    record Computed(@Id Long id) {
        @SnowflakeId
        Long getSerial() {
            return id;
        }
    }

    static Stream<Arguments> refused() {
        return Stream.of(
                Arguments.of(Computed.class, "Computed.getSerial has @SnowflakeId, but"),
                Arguments.of(Parent.class, "Narrow.id is of type Integer"),
                Arguments.of(Sequenced.class, "Sequenced.id asks for a Snowflake ID and for a @Sequence"),
                Arguments.of(ReadOnly.class, "ReadOnly.id is read-only"),
                Arguments.of(Unmapped.class, "Unmapped.serial has @SnowflakeId, but is not persistent"),
                Arguments.of(Embedding.class, "Embedding.code is an embedded value"),
                Arguments.of(Arrayed.class, "Arrayed.tags is an array"),
                Arguments.of(Vague.class, "Vague.other holds a typed ID"));
    }

    @ParameterizedTest
    @MethodSource("refused")
    void whatCannotWorkStopsTheStartAndNamesTheField(Class<?> entity, String refusal) {
        with(entity).run(context -> assertThat(context).getFailure().hasMessageContaining(refusal));
    }
}
