package dev.firn.spring.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.jayway.jsonpath.DocumentContext;
import com.jayway.jsonpath.JsonPath;
import dev.firn.IdGenerator;
import dev.firn.LeasedIdGenerator;
import dev.firn.spring.Apps;
import dev.firn.spring.PublicId;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URL;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ApplicationContext;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import org.yaml.snakeyaml.Yaml;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class IdRoutesTest {
    private static final String WEB = "spring.main.web-application-type=servlet";

    @AutoClose
    private final Apps apps = new Apps();

    private final ApplicationContext context = apps.shop(WEB, "firn.http.enabled=true", "firn.http.token=open-sesame");
    private final DocumentContext openApi =
            JsonPath.parse(new Yaml().<Object>load(PublicId.class.getResourceAsStream("/firn/openapi.yaml")));

    private HttpResponse<String> get(String path) {
        return Apps.get(context, path, "Authorization", "bearer open-sesame", "Accept", "text/html");
    }

    /** Asserts that the description has this status, media type and fields for the route. */
    private void assertDescribed(String route, HttpResponse<String> reply, int status) {
        assertThat(reply.statusCode()).isEqualTo(status);
        assertThat(reply.headers().firstValue("Cache-Control")).hasValue("no-store");
        Map<String, Object> response = openApi.read("$.paths['" + route + "'].get.responses['" + status + "']");
        Object resolved = response.containsKey("$ref")
                ? openApi.read(response.get("$ref").toString().replace('#', '$').replace('/', '.'))
                : response;
        List<String> fields = JsonPath.read(
                resolved,
                "$.content['"
                        + reply.headers()
                                .firstValue("Content-Type")
                                .orElseThrow()
                                .split(";")[0] + "'].schema.required");
        assertThat(JsonPath.<Map<String, Object>>read(reply.body(), "$")).containsOnlyKeys(fields);
    }

    @Test
    void theDescriptionListsExactlyTheRoutes() {
        assertThat(context
                        .getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class)
                        .getHandlerMethods()
                        .keySet()
                        .stream()
                        .flatMap(mapping -> mapping.getPatternValues().stream())
                        .filter(path -> !path.equals("/error")))
                .containsExactlyInAnyOrderElementsOf(
                        openApi.<Map<String, Object>>read("$.paths").keySet());
    }

    @Test
    void mintsTheDescribedDefaultAndMaximumAsIncreasingStrings() {
        int most = openApi.read("$.paths['/v1/ids'].get.parameters[0].schema.maximum");
        HttpResponse<String> reply = get("/v1/ids?count=" + most);

        assertDescribed("/v1/ids", reply, 200);
        assertThat(JsonPath.<List<String>>read(reply.body(), "$.ids"))
                .map(Long::valueOf)
                .hasSize(10_000)
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(get("/v1/ids").body()).matches("\\{\"ids\":\\[\"\\d+\"]}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0",
                "-1",
                "10001",
                "",
                "abc",
                "1.5",
                "1e3",
                "0x10",
                "%D9%A1",
                "99999999999999999999",
                "1&count=2"
            })
    void aBadCountMintsNothing(String count) {
        LeasedIdGenerator ids = (LeasedIdGenerator) context.getBean(IdGenerator.class);
        long before = ids.status().idsIssued();

        assertDescribed("/v1/ids", get("/v1/ids?count=" + count), 400);
        assertThat(ids.status().idsIssued()).isEqualTo(before);
    }

    @Test
    void decodes() {
        HttpResponse<String> reply = get("/v1/ids/9223372036854775807/decode");

        assertDescribed("/v1/ids/{id}/decode", reply, 200);
        assertThat(reply.body())
                .isEqualTo(
                        "{\"timestamp\":\"2093-09-06T15:47:35.551Z\",\"datacenterId\":0,\"workerId\":1023,\"sequence\":4095}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "-1", "+1", "abc", "1.0", "%22", "9223372036854775808", "99999999999999999999"})
    void aBadIdIsAProblem(String id) {
        assertDescribed("/v1/ids/{id}/decode", get("/v1/ids/" + id + "/decode"), 400);
    }

    /** Tomcat 10 drops such a parameter, and the JDK's newer client will not send it. */
    @ParameterizedTest
    @ValueSource(strings = {"count=%zz", "count=5%", "count=2&count=%z", "cou%nt=5"})
    void aQueryThatCannotBeDecodedIsABadRequest(String query) throws IOException {
        String port = context.getEnvironment().getProperty("local.server.port");
        var request = (HttpURLConnection) new URL("http://127.0.0.1:" + port + "/v1/ids?" + query).openConnection();
        request.setRequestProperty("Authorization", "Bearer open-sesame");

        assertThat(request.getResponseCode()).isEqualTo(400);
        assertThat(request.getContentType()).startsWith("application/problem+json");
    }

    @Test
    void bothRoutesNeedTheToken() {
        assertDescribed("/v1/ids", Apps.get(context, "/v1/ids"), 401);
        assertDescribed("/v1/ids", Apps.get(context, "/v1/ids", "Authorization", "Bearer open-sesam"), 401);
        assertDescribed(
                "/v1/ids/{id}/decode",
                Apps.get(context, "/v1/ids/1/decode", "Authorization", "Basic open-sesame"),
                401);
        assertThat(Apps.analysisOf(catchThrowable(
                        () -> apps.shop(WEB, "firn.http.enabled=true", "firn.http.token=${UNSET_TOKEN}"))))
                .contains("firn.http.token is empty");
    }

    @Test
    void theRoutesAreOffUnlessEnabled() {
        assertThat(Apps.get(apps.shop(WEB), "/v1/ids").statusCode()).isEqualTo(404);
    }
}
