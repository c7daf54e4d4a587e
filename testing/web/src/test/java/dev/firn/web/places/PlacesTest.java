package dev.firn.web.places;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.firn.testdb.Checkout;
import dev.firn.testdb.TestDatabase;
import dev.firn.web.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Runs every cell of the tables in {@code docs/id-forms.md}. A cell "A / B" holds for Boot 3 and Boot 4. */
@Tag("long")
class PlacesTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    @AutoClose
    private final Site site = Depot.start(database, List.of(WebPlaces.Beans.class, Generation.Lending.class), Site.KEY);

    @AutoClose
    private final Site lending = Depot.start(database, List.of(Generation.LendingToHibernate.class), Site.KEY);

    @AutoClose
    private final Site ownMapper = Depot.start(
            database,
            List.of(Generation.OwnMapper.class, Routes.class, Chat.class),
            Site.KEY,
            Generation.NEWEST_JSON_FORMAT);

    @TestFactory
    Stream<DynamicTest> everyCellOfTheManual() throws IOException {
        Map<String, Place> places = new LinkedHashMap<>(new WebPlaces(site, ownMapper).all());
        places.putAll(new StoragePlaces(database, site, lending, ownMapper).all());
        List<String[]> rows = Files.readAllLines(Checkout.file("docs/id-forms.md")).stream()
                .filter(line -> line.startsWith("| ") && !line.startsWith("| Place"))
                .map(line -> line.substring(2).split(" \\| ?"))
                .filter(cells -> cells.length == 1 + Kind.values().length)
                .toList();

        assertThat(rows).map(cells -> cells[0]).containsExactlyInAnyOrderElementsOf(places.keySet());
        return rows.stream()
                .flatMap(cells -> Stream.of(Kind.values()).map(kind -> {
                    String[] byBoot = cells[1 + List.of(Kind.values()).indexOf(kind)].split(" / ");
                    String expected = byBoot[Generation.IS_BOOT_3 ? 0 : byBoot.length - 1];
                    String cell = cells[0] + ": " + kind;
                    return dynamicTest(
                            cell,
                            () -> assertThat(outcome(places.get(cells[0]), kind, cell))
                                    .as(cell)
                                    .isEqualTo(expected));
                }));
    }

    private static String outcome(Place place, Kind kind, String cell) {
        try {
            return place.tryWith(kind);
        } catch (Exception | AssertionError e) {
            throw new AssertionError(cell + ": " + e, e);
        }
    }
}
