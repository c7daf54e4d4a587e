package dev.firn.web.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import dev.firn.TypedId;
import dev.firn.spring.PublicId;
import dev.firn.testdb.TestDatabase;
import dev.firn.web.Site;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.data.rest.core.annotation.RepositoryRestResource;
import org.springframework.data.rest.webmvc.config.RepositoryRestConfigurer;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("long")
class DataRestTest {
    private static final String JSON = "application/json";
    /** Any of today's IDs. */
    private static final String RAW = "(?s).*[0-9]{17}.*";

    @PublicId("label")
    public record LabelId(long value) implements TypedId {}

    public record NoteId(long value) implements TypedId {}

    @Entity(name = "Customer")
    public static class Customer {
        @Id
        @GeneratedValue(generator = "snowflake")
        @PublicId("customer")
        public Long id;

        public String name;
    }

    @Entity(name = "Label")
    public static class Label {
        @Id
        @GeneratedValue(generator = "snowflake")
        public LabelId id;

        public String name;
    }

    @Entity(name = "Note")
    public static class Note {
        @Id
        @GeneratedValue(generator = "snowflake")
        public NoteId id;

        public String name;
    }

    @Entity(name = "Memo")
    public static class Memo {
        @Id
        @GeneratedValue(generator = "snowflake")
        @PublicId("memo")
        public NoteId id;

        public String name;
    }

    @Entity(name = "Parcel")
    public static class Parcel {
        @Id
        @GeneratedValue(generator = "snowflake")
        @PublicId("parcel")
        public Long id;

        @ManyToOne
        public Customer customer;

        @ManyToMany
        public List<Label> labels = new ArrayList<>();

        @ManyToMany
        public List<Customer> watchers = new ArrayList<>();
    }

    /** Its URIs have its name, and not its key. */
    @Entity(name = "Rack")
    public static class Rack {
        @Id
        @GeneratedValue(generator = "snowflake")
        @PublicId("rack")
        public Long id;

        public String name;
        public String aisle;

        public String getName() {
            return name;
        }
    }

    @RepositoryRestResource
    public interface Racks extends JpaRepository<Rack, Long> {
        Optional<Rack> findByName(String name);
    }

    @RepositoryRestResource
    public interface Customers extends JpaRepository<Customer, Long> {}

    @RepositoryRestResource
    public interface Labels extends JpaRepository<Label, LabelId> {}

    @RepositoryRestResource
    public interface Notes extends JpaRepository<Note, NoteId> {}

    @RepositoryRestResource(path = "memos")
    public interface Memos extends JpaRepository<Memo, NoteId> {}

    @RepositoryRestResource
    public interface Parcels extends JpaRepository<Parcel, Long> {
        List<Parcel> findByCustomerId(@PublicId("customer") long id);

        List<Parcel> findByCustomer(Customer customer);

        List<Parcel> findByLabelsId(LabelId id);
    }

    @EnableAutoConfiguration
    @EnableJpaRepositories(considerNestedRepositories = true)
    static class Application {
        @Bean
        RepositoryRestConfigurer racksByName() {
            return RepositoryRestConfigurer.withConfig(
                    config -> config.withEntityLookup().forRepository(Racks.class, Rack::getName, Racks::findByName));
        }
    }

    @RestController
    static class Routes {
        @GetMapping("/own/customers/{customer}")
        String customer(@PathVariable Customer customer) {
            return customer.name;
        }

        @GetMapping("/own/labels/{label}")
        String label(@PathVariable Label label) {
            return label.name;
        }

        @GetMapping("/own/memos/{memo}")
        String memo(@PathVariable Memo memo) {
            return memo.name;
        }
    }

    private final TestDatabase database = TestDatabase.create();
    private final Site site = new Site(
            List.of(Application.class, Routes.class),
            Stream.concat(Stream.of(database.springProperties()), Stream.of(Site.KEY)));

    @AfterAll
    void close() {
        site.close();
        database.close();
    }

    /** Returns the path in the Location header. */
    private String create(String collection, String json) {
        HttpResponse<String> reply = site.send("POST", collection, JSON, json);
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(201);
        return reply.headers()
                .firstValue("Location")
                .orElseThrow()
                .substring(site.url("").length());
    }

    private long newest(String table) {
        return database.number("SELECT max(id) FROM " + table);
    }

    private static String last(String path) {
        return path.substring(path.lastIndexOf('/'));
    }

    @ParameterizedTest
    @CsvSource({"customer", "label", "memo"})
    void aPublicKeyIsTextInEveryLinkAndRoute(String table) {
        String all = "/" + table + "s";
        String path = create(all, "{\"name\":\"a\"}");
        long raw = newest(table);

        assertThat(path).isEqualTo(all + "/" + Site.text(table, raw));
        assertThat(List.of(site.get(path).body(), site.get(all).body()))
                .allSatisfy(body -> assertThat(body).contains(path).doesNotMatch(RAW));
        assertThat(site.send("PUT", path, JSON, "{\"name\":\"b\"}").statusCode())
                .isIn(200, 204);
        assertThat(database.rows("SELECT name FROM " + table + " WHERE id = " + raw))
                .containsExactly("b");
        assertThat(site.send("POST", all, JSON, "{\"id\":" + raw + "}").statusCode())
                .isEqualTo(400);
        assertThat(site.send("PATCH", path, JSON, "{\"name\":\"c\"}").statusCode())
                .isIn(200, 204);
        assertThat(site.get("/own" + path).body()).isEqualTo("c");
        for (String method : List.of("GET", "PUT", "PATCH", "DELETE")) {
            assertThat(site.send(method, all + "/" + raw, JSON, "{}").statusCode())
                    .as(method)
                    .isEqualTo(400);
        }
        assertThat(site.get("/own" + all + "/" + raw).statusCode()).isEqualTo(400);
        assertThat(site.send("DELETE", path, JSON, "").statusCode()).isIn(200, 204);
        assertThat(site.get(path).statusCode()).isEqualTo(404);
    }

    @Test
    void aPutCannotReachARowByItsRawKeyWhereTheUriHasAnotherName() {
        create("/racks", "{\"name\":\"a\"}");

        assertThat(site.send("PUT", "/racks/a", JSON, "{\"name\":\"a\",\"aisle\":\"north\"}")
                        .statusCode())
                .isIn(200, 204);
        assertThat(site.send("PUT", "/racks/b", JSON, "{\"id\":" + newest("rack") + "}")
                        .statusCode())
                .isEqualTo(400);
        assertThat(database.rows("SELECT name, aisle FROM rack")).containsExactly("a|north");
    }

    @Test
    void jsonPatchIsRefusedOnlyWhereItCouldReachAPublicId() {
        String type = "application/json-patch+json";
        String copy = "[{\"op\":\"copy\",\"from\":\"/id\",\"path\":\"/name\"}]";
        String replace = "[{\"op\":\"replace\",\"path\":\"/name\",\"value\":\"b\"}]";
        String customer = create("/customers", "{}");

        int status = site.send("PATCH", customer, type, copy).statusCode();

        assertThat(site.get(customer).body()).doesNotMatch(RAW);
        assertThat(status).isEqualTo(415);
        assertThat(site.send("PATCH", create("/notes", "{}"), type, replace).statusCode())
                .isIn(200, 204);
    }

    @Test
    void aTypedKeyIsItsDigits() {
        String path = create("/notes", "{\"name\":\"a\"}");

        assertThat(path).isEqualTo("/notes/" + newest("note"));
        assertThat(site.get(path).body()).contains(path);
        assertThat(site.get("/notes/x").statusCode()).isEqualTo(400);
    }

    @Test
    void associationsAndSearchesTakeOnlyText() {
        String customer = create("/customers", "{\"name\":\"a\"}");
        String rawCustomer = "/customers/" + newest("customer");
        String label = create("/labels", "{\"name\":\"a\"}");
        String parcel = create("/parcels", "{\"customer\":\"%s\",\"labels\":[\"%s\"]}".formatted(customer, label));

        assertThat(site.send("POST", parcel + "/watchers", "text/uri-list", customer)
                        .statusCode())
                .isEqualTo(204);
        assertThat(site.get(parcel + "/customer").body()).contains(customer).doesNotMatch(RAW);
        assertThat(site.get(parcel + "/labels" + last(label)).body())
                .contains(label)
                .doesNotMatch(RAW);
        assertThat(site.get(parcel + "/watchers" + last(customer)).body())
                .contains(customer)
                .doesNotMatch(RAW);
        String search = "/parcels/search/findByCustomerId?id=";
        String byUri = "/parcels/search/findByCustomer?customer=";
        String byLabel = "/parcels/search/findByLabelsId?id=";
        for (String query : List.of(
                search + last(customer).substring(1),
                byUri + customer,
                byLabel + last(label).substring(1))) {
            assertThat(site.get(query).body()).as(query).contains(parcel).doesNotMatch(RAW);
        }
        assertThat(List.of(
                        site.send("POST", "/parcels", JSON, "{\"customer\":\"" + rawCustomer + "\"}"),
                        site.send("PUT", parcel + "/customer", "text/uri-list", rawCustomer),
                        site.get(parcel + "/watchers" + last(rawCustomer)),
                        site.get(search + last(rawCustomer).substring(1)),
                        site.get(byUri + rawCustomer),
                        site.get(byLabel + newest("label"))))
                .map(HttpResponse::statusCode)
                .containsExactly(400, 400, 400, 400, 400, 400);
        assertThat(site.send("DELETE", parcel + "/watchers" + last(customer), JSON, "")
                        .statusCode())
                .isEqualTo(204);
        assertThat(database.number("SELECT count(*) FROM parcel_watchers")).isZero();
    }

    @Test
    void anExportedEntityWithAPublicKeyNeedsTheKeyAtTheStart() {
        assertThatException()
                .isThrownBy(() -> new Site(List.of(Application.class), Stream.of(database.springProperties())))
                .withMessageContaining("needs firn.public-id.key");
    }
}
