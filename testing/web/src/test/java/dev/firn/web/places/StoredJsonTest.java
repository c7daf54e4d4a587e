package dev.firn.web.places;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.annotation.ObjectIdGenerators;
import dev.firn.TypedId;
import dev.firn.spring.PublicId;
import dev.firn.web.Site;
import dev.firn.web.places.Generation.MapperHolder;
import dev.firn.web.places.Kind.CrateId;
import dev.firn.web.places.Kind.OrderId;
import jakarta.annotation.PostConstruct;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Shapes of JSON in a mapper with no modules, and in Boot's when a store has borrowed it. */
class StoredJsonTest {
    private final MapperHolder bare = Generation.bareMapper();

    private static String json(String text) {
        return text.replace('\'', '"');
    }

    private static <T> void assertStoredAs(MapperHolder mapper, T value, String text) {
        assertThat(mapper.write(value)).isEqualTo(json(text));
        assertThat(mapper.read(json(text), value.getClass())).isEqualTo(value);
    }

    record Nested(
            List<OrderId> all,
            Map<OrderId, CrateId> byOrder,
            CrateId none,
            @PublicId("order") List<Long> plain) {}

    private static final Nested NESTED =
            new Nested(List.of(new OrderId(1)), Map.of(new OrderId(2), new CrateId(3)), null, List.of(4L));
    private static final String NESTED_JSON = "{'all':['1'],'byOrder':{'2':'3'},'none':null,'plain':[4]}";

    @Test
    void typedIdsAreDigitsAloneInListsAndAsKeys() {
        assertStoredAs(bare, new CrateId(Long.MAX_VALUE), "'9223372036854775807'");
        assertStoredAs(bare, NESTED, NESTED_JSON);
    }

    record Renamed(@JsonProperty("key") long value) implements TypedId {}

    @Test
    void theObjectOfAnOlderReleaseIsReadWhateverElseItHolds() {
        assertThat(bare.read(json("{'value':7,'shard':3,'new':false}"), CrateId.class))
                .isEqualTo(new CrateId(7));
        assertThat(bare.read(json("{'key':7,'parts':[1]}"), Renamed.class)).isEqualTo(new Renamed(7));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "7.0",
                "1e3",
                "'07'",
                "'x'",
                "true",
                "[7]",
                "{}",
                "{'a':1,'b':2}",
                "{'value':7.5}",
                "9223372036854775808"
            })
    void whatIsNoIdIsRefused(String text) {
        assertThatThrownBy(() -> bare.read(json(text), CrateId.class))
                .hasStackTraceContaining("The text is no CrateId");
    }

    record HexId(long value) implements TypedId {
        @JsonCreator
        static HexId of(String text) {
            return new HexId(Long.parseLong(text, 16));
        }

        @JsonValue
        String text() {
            return Long.toHexString(value);
        }
    }

    record NumberId(@JsonValue long value) implements TypedId {}

    @Test
    void aClassKeepsAFormOfItsOwnUnlessThatIsItsValue() {
        assertStoredAs(bare, new HexId(16), "'10'");
        assertStoredAs(bare, new Generation.AsBefore(16), "{'value':16}");
        assertStoredAs(bare, new NumberId(16), "'16'");
        assertThat(bare.read("16", NumberId.class)).isEqualTo(new NumberId(16));
    }

    record TaggedId(long value) implements TypedId {
        @JsonCreator
        static TaggedId of(String text) {
            return new TaggedId(Long.parseLong(text.substring(2)));
        }

        @JsonValue
        String text() {
            return "T-" + value;
        }
    }

    record Keyed(Map<HexId, TaggedId> all) {}

    @Test
    void aFormOfItsOwnAlsoHoldsForKeysAndNeverSwallowsDigits() {
        assertStoredAs(bare, new Keyed(Map.of(new HexId(16), new TaggedId(7))), "{'all':{'10':'T-7'}}");
        assertThat(bare.read(json("'12345'"), TaggedId.class)).isEqualTo(new TaggedId(12345));
    }

    record Counted(@PublicId("order") long order, int count) {}

    record Flat(@JsonUnwrapped(prefix = "crate_") CrateId id, int count) {}

    @Test
    void aMapperThatFindsItsModulesReadsWhatItDidInTheLastRelease() {
        MapperHolder found = Generation.mapperWithFoundModules();

        assertStoredAs(found, new HexId(16), Generation.IS_BOOT_3 ? "'10'" : "'16'");
        if (Generation.IS_BOOT_3) {
            assertThat(found.read(json("{'count':1}"), Counted.class)).isEqualTo(new Counted(0, 1));
            assertStoredAs(found, new Flat(new CrateId(7), 1), "{'crate_value':7,'count':1}");
        }
    }

    static class SettingUp extends Depot.AsJson {
        @PostConstruct
        void setUp() {
            mapper = Generation.indenting(mapper);
        }
    }

    @Test
    @Tag("long")
    void aStoreKeepsTheMapperThatItHasSetUp() {
        try (Site site = Site.of(SettingUp.class, Site.KEY)) {
            assertThat(site.bean(SettingUp.class).write(Kind.HIDDEN.carrier)).contains("\n", "" + Kind.RAW);
        }
        try (Site site = Site.of(Generation.InAStaticField.class, Site.KEY)) {
            assertThat(site.bean(Generation.InAStaticField.class).convertToDatabaseColumn(Kind.HIDDEN.carrier))
                    .contains("" + Kind.RAW);
        }
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    @JsonSubTypes(@JsonSubTypes.Type(value = VanId.class, name = "van"))
    interface VehicleId extends TypedId {}

    record VanId(long value) implements VehicleId {}

    record Trip(VehicleId by) {}

    @Test
    void aTypeHintIsKept() {
        assertStoredAs(bare, new Trip(new VanId(7)), "{'by':['van','7']}");
        assertThat(bare.read(json("{'by':{'@type':'van','value':7}}"), Trip.class))
                .isEqualTo(new Trip(new VanId(7)));
    }

    @JsonIdentityInfo(generator = ObjectIdGenerators.PropertyGenerator.class, property = "id")
    static class Node {
        public OrderId id;
        public Node next;
    }

    @Test
    @Tag("long")
    void bootsMapperStoresTheSameAsABareOneAndAlsoInReferences() {
        Node node = new Node();
        node.id = new OrderId(7);
        node.next = node;
        try (Site site = Site.of(StoredJsonTest.class, Site.KEY)) {
            for (MapperHolder mapper : List.of(bare, Generation.storing(site.context()))) {
                assertStoredAs(mapper, NESTED, NESTED_JSON);
                assertThat(mapper.write(node)).isEqualTo(json("{'id':'7','next':'7'}"));
                assertThat(mapper.read(mapper.write(node), Node.class)).matches(read -> read.next == read);
            }
        }
    }

    @Test
    @Tag("long")
    void bootsMapperGoesByItsModuleAndNotByTheHandlersThatTypedIdsBring() {
        try (Site site = Site.of(MapperHolder.class, Site.KEY)) {
            MapperHolder boots = site.bean(MapperHolder.class);

            assertStoredAs(boots, new HexId(16), "'16'");
            assertStoredAs(boots, new Generation.Labelled(16), "'#16'");
            assertThat(boots.write(new Generation.Static(new OrderId(Kind.RAW))))
                    .contains(Kind.TEXT);
        }
    }

    @Test
    @Tag("long")
    void publicTextIsNeverReadWithAKeyThatMayBeTheWrongOne() {
        String text = json("'" + Kind.TEXT + "'");
        assertThatThrownBy(() -> bare.read(text, OrderId.class)).hasStackTraceContaining("no Spring context");
        try (Site site = Site.of(StoredJsonTest.class, Site.KEY)) {
            assertThat(bare.read(text, OrderId.class)).isEqualTo(Kind.HIDDEN.id());
            try (Site other = Site.of(StoredJsonTest.class, "firn.public-id.key=AAAAAAAAAAAAAAAAAAAAAA==")) {
                // The other key reads about half of all texts as some ID. The rest are read rightly.
                assertThatThrownBy(() -> {
                            for (long id = 1; id <= 40; id++) {
                                assertThat(bare.read(json("'" + Site.text("order", id) + "'"), OrderId.class))
                                        .isEqualTo(new OrderId(id));
                            }
                        })
                        .hasStackTraceContaining("read this public ID differently");
            }
        }
    }

    @Test
    @Tag("long")
    void aStoreSeesWhatIsDoneToItsMapperLaterAndOneThatCannotBeReachedStopsTheStart() {
        try (Site site = Site.of(Generation.ConfiguredLate.class, Site.KEY)) {
            assertThat(site.bean(Depot.AsJson.class).write(Kind.HIDDEN.carrier)).contains("\n", "" + Kind.RAW);
        }
        assertThatThrownBy(() -> Site.of(Generation.InARecord.class, Site.KEY))
                .hasStackTraceContaining("InARecord has the context's Jackson mapper");
    }
}
