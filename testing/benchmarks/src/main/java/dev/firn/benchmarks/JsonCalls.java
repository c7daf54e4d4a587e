package dev.firn.benchmarks;

import dev.firn.IdLayout;
import dev.firn.TypedId;
import dev.firn.spring.PublicId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.json.JsonMapper;

/** Time for a mapper with the context's module to write a response of 1,000 typed IDs. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class JsonCalls {
    public enum Case {
        JACKSON_2,
        JACKSON_2_PUBLIC,
        JACKSON_3,
        JACKSON_3_PUBLIC
    }

    record LineId(long value) implements TypedId {}

    @PublicId("order")
    record OrderId(long value) implements TypedId {}

    record Response(List<LineId> lines, List<OrderId> orders) {}

    @Param
    public Case written;

    private Callable<byte[]> writer;

    @Setup
    public void prepare() throws ClassNotFoundException {
        AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
        context.getEnvironment()
                .getPropertySources()
                .addFirst(new MapPropertySource("key", Map.of("firn.public-id.key", "AAAAAAAAAAAAAAAAAAAAAA==")));
        context.register(Class.forName("dev.firn.spring.json.PublicIdAutoConfiguration"));
        context.refresh();
        long first = IdLayout.DEFAULT.minIdAt(Instant.now());
        LongStream ids = LongStream.range(first, first + 1000);
        Response response = written.name().endsWith("PUBLIC")
                ? new Response(List.of(), ids.mapToObj(OrderId::new).toList())
                : new Response(ids.mapToObj(LineId::new).toList(), List.of());
        var two = new com.fasterxml.jackson.databind.ObjectMapper()
                .registerModule(context.getBean(com.fasterxml.jackson.databind.Module.class));
        var three = JsonMapper.builder()
                .addModule(context.getBean(JacksonModule.class))
                .build();
        writer = written.name().startsWith("JACKSON_2")
                ? () -> two.writeValueAsBytes(response)
                : () -> three.writeValueAsBytes(response);
    }

    @Benchmark
    public byte[] write() throws Exception {
        return writer.call();
    }
}
