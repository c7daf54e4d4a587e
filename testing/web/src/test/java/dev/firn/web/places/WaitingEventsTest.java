package dev.firn.web.places;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.testdb.TestDatabase;
import dev.firn.web.Site;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.support.TransactionTemplate;

/** Events that wait in Spring Modulith's registry while the application is restarted. */
@Tag("long")
class WaitingEventsTest {
    private static final List<Kind.Carrier> EVENTS = List.of(Kind.MARKED.carrier, Kind.HIDDEN.carrier);

    static class Listener {
        private final List<Kind.Carrier> delivered = new CopyOnWriteArrayList<>();

        @Value("${broken:false}")
        private boolean broken;

        @TransactionalEventListener
        public void on(Kind.Carrier event) {
            if (broken) {
                throw new IllegalStateException("The listener is broken on purpose.");
            }
            delivered.add(event);
        }

        public List<Kind.Carrier> delivered() {
            return delivered;
        }
    }

    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    private void leaveEventsWaiting() {
        try (Site site = Depot.start(database, List.of(Listener.class), Site.KEY, "broken=true")) {
            site.bean(TransactionTemplate.class)
                    .executeWithoutResult(status -> EVENTS.forEach(site.context()::publishEvent));
        }
        assertThat(waiting()).isEqualTo(2);
    }

    private long waiting() {
        return database.number("SELECT count(*) FROM event_publication WHERE completion_date IS NULL");
    }

    private void assertDeliveredWith(String key) {
        String[] properties = Stream.of(key, "spring.modulith.events.republish-outstanding-events-on-restart=true")
                .toArray(String[]::new);
        try (Site site = Depot.start(database, List.of(Listener.class), properties)) {
            await().until(() -> waiting() == 0);
            assertThat(site.bean(Listener.class).delivered()).containsExactlyInAnyOrderElementsOf(EVENTS);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"firn.public-id.key=AAAAAAAAAAAAAAAAAAAAAA==", "no-key=true"})
    void theyAreDeliveredAfterTheirKeyIsGone(String key) {
        leaveEventsWaiting();

        assertDeliveredWith(key);
    }

    @Test
    void thoseThatAnOlderReleaseStoredAsPublicTextAreDeliveredAndCompleted() {
        leaveEventsWaiting();
        database.execute("UPDATE event_publication SET serialized_event = '{\"id\":\"" + Kind.UNPREFIXED + "\"}'");

        assertDeliveredWith(Site.KEY);
    }
}
