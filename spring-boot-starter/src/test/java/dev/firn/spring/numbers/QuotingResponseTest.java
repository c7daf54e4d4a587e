package dev.firn.spring.numbers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.mock.web.MockHttpServletResponse;

/** In the samples, angle brackets stand where quotes are to be added. */
class QuotingResponseTest {
    private static final String LARGE = "[9007199254740992]";

    private final MockHttpServletResponse sent = new MockHttpServletResponse();
    private final QuotingResponse response = new QuotingResponse(sent);

    private String send(String body) throws IOException {
        response.getOutputStream().write(body.getBytes(UTF_8));
        return new String(sent.getContentAsByteArray(), UTF_8);
    }

    /** Writes the sample in random pieces. */
    private void assertRewrites(String type, String sample) throws IOException {
        byte[] bytes = sample.replaceAll("[<>]", "").getBytes(UTF_8);
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            MockHttpServletResponse out = new MockHttpServletResponse();
            QuotingResponse quoting = new QuotingResponse(out);
            quoting.setContentType(type);
            for (int at = 0, length; at < bytes.length; at += length) {
                length = 1 + random.nextInt(bytes.length - at);
                quoting.getOutputStream().write(bytes, at, length);
            }
            assertThat(out.getContentAsString(UTF_8)).isEqualTo(sample.replaceAll("[<>]", "\""));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[9007199254740991,<9007199254740992>,-9007199254740991,<-9007199254740992>]",
                "[<9223372036854775807>,9223372036854775808,<-9223372036854775808>,-9223372036854775809]",
                "[0.9007199254740992123,90071992547409921.0,90071992547409921e2,1E+9007199254740992,true,false]",
                "{\"9007199254740992\" : <9007199254740993> ,\"é\\\" 9007199254740992 \\\\\":<9007199254740993>}"
            })
    void exactlyTheLargeLongsGetQuotesHoweverTheBodyIsSplit(String sample) throws IOException {
        assertRewrites("application/json", sample);
    }

    @Test
    void aBareNumberIsNeverHeldBackOrQuotedInPart() throws IOException {
        response.setContentType("application/x-ndjson;charset=UTF-8");

        assertThat(send("9007199254740992")).isEqualTo("\"9007199254740992\"");
        assertThat(send("\n9007199254740992")).endsWith("\n9007199254740992");
        assertThat(send("1\n1")).endsWith("\n90071992547409921\n1");
        assertThat(send("9007199254740992\n")).endsWith("\n19007199254740992\n");
    }

    @Test
    void ofEventsOnlyJsonDataChanges() throws IOException {
        assertRewrites("text/event-stream", """
                id:9007199254740992
                data:{"id":
                data:<9007199254740992>}

                data:[INFO] "9007199254740992 [9007199254740992]

                data:{" 9007199254740992

                :[9007199254740992]
                data: [<9007199254740992>]

                """);
    }

    @ParameterizedTest
    @CsvSource({
        "Content-Length, 18",
        "Content-Encoding, gzip",
        "Content-Disposition, attachment; filename=a.json",
        "Content-Type, text/plain",
        "Content-Type, application/json;charset=UTF-16"
    })
    void anotherKindOfBodyStaysAsItIs(String header, String value) throws IOException {
        response.setContentType("application/json");
        response.setHeader(header, value);

        assertThat(send(LARGE)).isEqualTo(LARGE);
    }

    @Test
    void aBodyThatReplacesAnotherIsReadFromItsStartAndKeepsItsWholeLength() throws IOException {
        response.setContentType("application/json");
        response.getOutputStream().write("{\"broken".getBytes(UTF_8));
        response.resetBuffer();

        assertThat(send(LARGE)).isEqualTo("[\"9007199254740992\"]");
        response.setContentLength(LARGE.length());
        assertThat(sent.containsHeader("Content-Length")).isFalse();
    }
}
