package dev.firn.spring.numbers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.ResolvableType;
import org.springframework.core.codec.Encoder;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferFactory;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.MediaType;
import org.springframework.http.codec.HttpMessageEncoder;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.util.MimeType;
import reactor.core.publisher.Flux;

/** A JSON encoder of WebFlux whose output passes through {@link LargeNumbers}. Such an encoder never splits a value among buffers. */
record QuotingEncoder<T>(Encoder<T> json) implements HttpMessageEncoder<T> {
    @Override
    public Flux<DataBuffer> encode(
            Publisher<? extends T> values,
            DataBufferFactory buffers,
            ResolvableType type,
            @Nullable MimeType mimeType,
            @Nullable Map<String, Object> hints) {
        return json.encode(values, buffers, type, mimeType, hints).map(buffer -> rewrite(buffer, mimeType));
    }

    @Override
    public DataBuffer encodeValue(
            T value,
            DataBufferFactory buffers,
            ResolvableType type,
            @Nullable MimeType mimeType,
            @Nullable Map<String, Object> hints) {
        return rewrite(json.encodeValue(value, buffers, type, mimeType, hints), mimeType);
    }

    private static DataBuffer rewrite(DataBuffer buffer, @Nullable MimeType mimeType) {
        if (mimeType != null && mimeType.getCharset() != null && !UTF_8.equals(mimeType.getCharset())) {
            return buffer;
        }
        byte[] bytes = new byte[buffer.readableByteCount()];
        DataBufferFactory buffers = buffer.read(bytes).factory();
        DataBufferUtils.release(buffer);
        return buffers.wrap(LargeNumbers.whole(bytes));
    }

    @Override
    public boolean canEncode(ResolvableType type, @Nullable MimeType mimeType) {
        return json.canEncode(type, mimeType);
    }

    @Override
    public List<MimeType> getEncodableMimeTypes() {
        return json.getEncodableMimeTypes();
    }

    @Override
    public List<MimeType> getEncodableMimeTypes(ResolvableType type) {
        return json.getEncodableMimeTypes(type);
    }

    @Override
    public List<MediaType> getStreamingMediaTypes() {
        return json instanceof HttpMessageEncoder<T> http ? http.getStreamingMediaTypes() : List.of();
    }

    @Override
    public Map<String, Object> getEncodeHints(
            ResolvableType actualType,
            ResolvableType elementType,
            @Nullable MediaType mediaType,
            ServerHttpRequest request,
            ServerHttpResponse response) {
        return json instanceof HttpMessageEncoder<T> http
                ? http.getEncodeHints(actualType, elementType, mediaType, request, response)
                : Map.of();
    }
}
