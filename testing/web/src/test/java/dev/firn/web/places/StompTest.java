package dev.firn.web.places;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.web.Site;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("long")
class StompTest {
    private static final long KEY = 396224561800224769L;

    @ParameterizedTest
    @CsvSource({"debug=false, \"" + KEY + "\"", "firn.json.large-numbers=number, " + KEY})
    void aKeyThatJavaScriptWouldRoundIsSentAsInAResponse(String setting, String sent) throws Exception {
        try (Site site = Site.of(Chat.class, Site.KEY, setting)) {
            assertThat(WebPlaces.chat(site, "/app/plain/7", "{\"id\":\"" + KEY + "\"}"))
                    .isEqualTo("[{\"id\":7},{\"id\":" + sent + "}]");
        }
    }
}
