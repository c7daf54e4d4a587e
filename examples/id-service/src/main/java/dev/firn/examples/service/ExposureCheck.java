package dev.firn.examples.service;

import dev.firn.IdGenerationException;
import java.net.InetAddress;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Stops the start, before any socket is open, if the service would answer strangers by accident. */
@Component
class ExposureCheck implements BeanFactoryPostProcessor {
    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        Binder settings = Binder.get(beans.getBean(Environment.class));
        String address = settings.bind("server.address", String.class).orElseGet(() -> "");
        // No address means every address.
        boolean loopback = !address.isBlank()
                && settings.bind("server.address", InetAddress.class).get().isLoopbackAddress();
        if (!loopback
                && !settings.bind("firn.http.token", String.class).isBound()
                && !settings.bind("id-service.allow-anonymous", Boolean.class).orElseGet(() -> false)) {
            throw new IdGenerationException(
                    "server.address is '" + address
                            + "', where other hosts could use up this service's IDs, and no token is set.",
                    "Set firn.http.token, or id-service.allow-anonymous=true on a network that you trust.",
                    null);
        }
    }
}
