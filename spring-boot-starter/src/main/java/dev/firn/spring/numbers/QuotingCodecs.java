package dev.firn.spring.numbers;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.codec.Encoder;
import org.springframework.http.codec.EncoderHttpMessageWriter;
import org.springframework.http.codec.HttpMessageReader;
import org.springframework.http.codec.HttpMessageWriter;
import org.springframework.http.codec.ServerCodecConfigurer;
import org.springframework.http.codec.ServerSentEventHttpMessageWriter;

/** The codecs of a WebFlux server, with a {@link QuotingEncoder} around each encoder of JSON. */
final class QuotingCodecs implements ServerCodecConfigurer {
    private final ServerCodecConfigurer codecs;

    QuotingCodecs(ServerCodecConfigurer codecs) {
        this.codecs = codecs;
    }

    @Override
    public List<HttpMessageWriter<?>> getWriters() {
        return codecs.getWriters().stream()
                .<HttpMessageWriter<?>>map(QuotingCodecs::quoting)
                .toList();
    }

    /** A subclass of a writer does more than to call its encoder, so it cannot be replaced. */
    private static HttpMessageWriter<?> quoting(HttpMessageWriter<?> writer) {
        if (writer instanceof EncoderHttpMessageWriter<?> plain
                && writer.getClass() == EncoderHttpMessageWriter.class
                && writesJson(plain.getEncoder())) {
            return new EncoderHttpMessageWriter<>(new QuotingEncoder<>(plain.getEncoder()));
        }
        if (writer instanceof ServerSentEventHttpMessageWriter events
                && writer.getClass() == ServerSentEventHttpMessageWriter.class
                && writesJson(events.getEncoder())) {
            return new ServerSentEventHttpMessageWriter(new QuotingEncoder<>(events.getEncoder()));
        }
        return writer;
    }

    private static boolean writesJson(@Nullable Encoder<?> encoder) {
        return encoder != null
                && encoder.getEncodableMimeTypes().stream()
                        .anyMatch(type -> type.getSubtype().endsWith("json"));
    }

    @Override
    public List<HttpMessageReader<?>> getReaders() {
        return codecs.getReaders();
    }

    @Override
    public ServerDefaultCodecs defaultCodecs() {
        return codecs.defaultCodecs();
    }

    @Override
    public CustomCodecs customCodecs() {
        return codecs.customCodecs();
    }

    @Override
    public void registerDefaults(boolean register) {
        codecs.registerDefaults(register);
    }

    @Override
    public ServerCodecConfigurer clone() {
        return new QuotingCodecs(codecs.clone());
    }
}
