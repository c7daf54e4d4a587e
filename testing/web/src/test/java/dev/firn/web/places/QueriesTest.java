package dev.firn.web.places;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.firn.testdb.TestDatabase;
import dev.firn.web.Site;
import dev.firn.web.places.Kind.CrateId;
import dev.firn.web.places.Kind.OrderId;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import java.sql.Types;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Sort;
import org.springframework.data.domain.Window;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.JpaSpecificationExecutor;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.support.WindowIterator;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.SqlParameterValue;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.core.namedparam.SqlParameterSourceUtils;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.GeneratedKeyHolder;
import org.springframework.test.util.ReflectionTestUtils;

/** A typed ID, public or not, as a parameter or result of a query. Each case finds the second of two rows, and gives its ID. */
@Tag("long")
class QueriesTest {
    private static final String ALL = "SELECT id, order_id FROM crate WHERE ";

    @Entity(name = "Crate")
    static class Crate {
        @Id
        @GeneratedValue(generator = "snowflake")
        CrateId id;

        OrderId orderId;
    }

    record Row(CrateId id, OrderId orderId) {}

    interface View {
        CrateId getId();
    }

    /** No entity has it. */
    record LooseId(long value) implements dev.firn.TypedId {}

    interface Crates extends JpaRepository<Crate, CrateId>, JpaSpecificationExecutor<Crate> {
        View findViewByOrderId(OrderId order);

        Page<Row> findByOrderIdIn(List<OrderId> orders, Pageable page);

        Window<Crate> findByOrderIdNotNull(ScrollPosition position, Sort sort, Limit limit);

        @Query(value = ALL + "order_id = :order", nativeQuery = true)
        View nativeView(OrderId order);

        @Query(value = "SELECT id FROM crate WHERE order_id = :order", nativeQuery = true)
        Page<CrateId> nativePage(OrderId order, Pageable page);

        @Query(value = "SELECT id FROM crate WHERE id = :id", nativeQuery = true)
        CrateId nativeLoose(LooseId id);

        @Query(value = "SELECT id FROM crate WHERE id IN (:ids)", nativeQuery = true)
        LooseId nativeLooseResult(List<LooseId> ids);
    }

    static class Clients {
        @Bean
        JdbcClient usual(NamedParameterJdbcTemplate template) {
            return JdbcClient.create(template);
        }

        @Bean
        JdbcClient direct(DataSource source) {
            return JdbcClient.create(source);
        }
    }

    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    @AutoClose
    private final Site site = Depot.start(database, List.of(Clients.class));

    private final Crates crates = site.bean(Crates.class);
    private final Crate first = save(1);
    private final OrderId order = new OrderId(2);
    private final CrateId id = save(2).id;
    private final Row row = new Row(id, order);
    private final Map<String, Callable<Object>> cases = new LinkedHashMap<>();

    private Crate save(long order) {
        Crate crate = new Crate();
        crate.orderId = new OrderId(order);
        return crates.save(crate);
    }

    private Stream<DynamicTest> run() {
        return cases.entrySet().stream()
                .map(each -> dynamicTest(each.getKey(), () -> {
                    try {
                        assertThat(each.getValue().call()).as(each.getKey()).isEqualTo(id);
                    } catch (RuntimeException e) {
                        throw new AssertionError(each.getKey() + ": " + e, e);
                    }
                }));
    }

    @TestFactory
    Stream<DynamicTest> springDataJpa() {
        cases.put("interface projection", () -> crates.findViewByOrderId(order).getId());
        cases.put(
                "page of records",
                () -> crates.findByOrderIdIn(List.of(first.orderId, order), PageRequest.of(1, 1, Sort.by("id")))
                        .getContent()
                        .get(0)
                        .id());
        cases.put(
                "specification",
                () -> crates.findAll((root, query, is) -> is.equal(root.get("orderId"), order))
                        .get(0)
                        .id);
        cases.put("keyset", () -> {
            WindowIterator<Crate> all = WindowIterator.of(
                            at -> crates.findByOrderIdNotNull(at, Sort.by("orderId"), Limit.of(1)))
                    .startingAt(ScrollPosition.keyset());
            all.next();
            return all.next().id;
        });
        cases.put(
                "keyset of a specification",
                () -> crates.findBy(
                                (root, query, is) -> is.conjunction(),
                                found -> found.sortBy(Sort.by("id"))
                                        .limit(1)
                                        .scroll(crates.findByOrderIdNotNull(
                                                        ScrollPosition.keyset(), Sort.by("id"), Limit.of(1))
                                                .positionAt(0)))
                        .getContent()
                        .get(0)
                        .id);
        cases.put(
                "keyset made by hand",
                () -> crates.findByOrderIdNotNull(
                                ScrollPosition.forward(Map.of("id", first.id)), Sort.by("id"), Limit.of(1))
                        .getContent()
                        .get(0)
                        .id);
        cases.put("native interface projection", () -> crates.nativeView(order).getId());
        cases.put(
                "native page",
                () -> crates.nativePage(order, PageRequest.of(0, 1))
                        .getContent()
                        .get(0));
        cases.put("native parameter of no entity", () -> crates.nativeLoose(new LooseId(id.value())));
        cases.put(
                "native result of no entity",
                () -> new CrateId(crates.nativeLooseResult(List.of(new LooseId(id.value())))
                        .value()));
        return run();
    }

    @TestFactory
    Stream<DynamicTest> jdbcClient() {
        JdbcClient client = site.context().getBean("usual", JdbcClient.class);
        cases.put(
                "positional",
                () -> client.sql(ALL + "order_id = ?")
                        .param(order)
                        .query(Row.class)
                        .single()
                        .id());
        cases.put(
                "by index, with a type",
                () -> client.sql(ALL + "id = ?")
                        .param(1, id, Types.BIGINT)
                        .query(Row.class)
                        .single()
                        .id());
        cases.put(
                "named list",
                () -> client.sql(ALL + "id IN (:ids)")
                        .param("ids", List.of(id))
                        .query(Row.class)
                        .single()
                        .id());
        cases.put(
                "array",
                () -> client.sql(ALL + "id = ANY (:ids)")
                        .param("ids", new CrateId[] {id})
                        .query(Row.class)
                        .single()
                        .id());
        cases.put(
                "record as the source",
                () -> client.sql(ALL + "order_id = :orderId")
                        .paramSource(row)
                        .query(Row.class)
                        .single()
                        .id());
        cases.put(
                "single column",
                () -> client.sql("SELECT max(id) FROM crate")
                        .query(CrateId.class)
                        .single());
        cases.put(
                "null",
                () -> client.sql("SELECT null::bigint")
                        .query(CrateId.class)
                        .optional()
                        .orElse(id));
        cases.put(
                "a client on a data source",
                () -> site.context()
                        .getBean("direct", JdbcClient.class)
                        .sql(ALL + "order_id = :orderId")
                        .paramSource(row)
                        .query(Row.class)
                        .single()
                        .id());
        if (!Generation.IS_BOOT_3) {
            cases.put(
                    "with a timeout of its own",
                    () -> ReflectionTestUtils.<JdbcClient.StatementSpec>invokeMethod(
                                    client.sql(ALL + "id = :id"), "withQueryTimeout", 30)
                            .param("id", id)
                            .query(Row.class)
                            .single()
                            .id());
        }
        cases.put("generated key", () -> {
            GeneratedKeyHolder keys = new GeneratedKeyHolder();
            client.sql("UPDATE crate SET order_id = ? WHERE id = ?")
                    .params(order, id)
                    .update(keys, "id");
            return new CrateId(keys.getKeyAs(Long.class));
        });
        return run();
    }

    @TestFactory
    @SuppressWarnings("deprecation") // The batch with a setter, on Boot 4.
    Stream<DynamicTest> jdbcTemplates() {
        JdbcTemplate template = site.bean(JdbcTemplate.class);
        NamedParameterJdbcTemplate named = site.bean(NamedParameterJdbcTemplate.class);
        cases.put(
                "single column",
                () -> template.queryForObject("SELECT id FROM crate WHERE order_id = ?", CrateId.class, order));
        cases.put(
                "row mapper",
                () -> template.queryForObject(
                                ALL + "id = ?",
                                new DataClassRowMapper<>(Row.class),
                                new SqlParameterValue(Types.BIGINT, id))
                        .id());
        cases.put(
                "with types",
                () -> template.queryForObject(
                        "SELECT id FROM crate WHERE id = ?",
                        new Object[] {id},
                        new int[] {Types.BIGINT},
                        CrateId.class));
        cases.put(
                "batch",
                () -> template.batchUpdate(
                                                "UPDATE crate SET order_id = ? WHERE id = ?",
                                                List.<Object[]>of(new Object[] {order, id}))[0]
                                == 1
                        ? id
                        : null);
        cases.put(
                "named",
                () -> named.queryForObject(
                        "SELECT id FROM crate WHERE (id, order_id) IN (:pairs)",
                        Map.of("pairs", List.<Object[]>of(new Object[] {id, order})),
                        CrateId.class));
        cases.put(
                "named batch",
                () -> named.batchUpdate(
                                                "UPDATE crate SET order_id = :orderId WHERE id = :id",
                                                SqlParameterSourceUtils.createBatch(
                                                        List.of(Map.of("id", id, "orderId", order))))[0]
                                == 1
                        ? id
                        : null);
        cases.put("named batch of maps", () -> {
            @SuppressWarnings("unchecked")
            Map<String, ?>[] rows = (Map<String, ?>[]) new Map<?, ?>[] {Map.of("id", id)};
            return named.batchUpdate("UPDATE crate SET order_id = 2 WHERE id = :id", rows)[0] == 1 ? id : null;
        });
        cases.put(
                "batch with a setter",
                () -> template.batchUpdate(
                                                "UPDATE crate SET order_id = 2 WHERE id = ?",
                                                List.of(id),
                                                1,
                                                (statement, each) -> statement.setLong(1, each.value()))[0][0]
                                == 1
                        ? id
                        : null);
        return run();
    }
}
