package dev.firn.examples.service;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** These contexts have no web server, so no address is listened on. */
class ExposureCheckTest {
    private final ApplicationContextRunner runner =
            new ApplicationContextRunner().withUserConfiguration(ExposureCheck.class);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "server.address=0.0.0.0",
                "server.address=::",
                "server.address=",
                "server.address=0.0.0.0,id-service.allow-anonymous=false"
            })
    void anOpenAddressNeedsAToken(String settings) {
        runner.withPropertyValues(settings.split(","))
                .run(context ->
                        assertThat(context).getFailure().hasMessageContainingAll("server.address", "firn.http.token"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "server.address=127.0.0.1",
                "server.address=::1",
                "server.address=0.0.0.0,firn.http.token=secret",
                "server.address=0.0.0.0,id-service.allow-anonymous=true"
            })
    void loopbackATokenOrAnOptOutIsEnough(String settings) {
        runner.withPropertyValues(settings.split(","))
                .run(context -> assertThat(context).hasNotFailed());
    }
}
