package dev.firn.spring.json;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * The types in which the neighbours of one audience keep a mapper, and the way to the fields that hold it. Hardly any of them has
 * a method to replace its mapper. A search by type serves them all, and needs none of them on the class path.
 */
final class Holders {
    /** A field, and the value that it had when it was found. */
    record Slot(Object owner, Field field, Object value) {
        @Nullable
        Object current() {
            return ReflectionUtils.getField(field, owner);
        }
    }

    private final List<Class<?>> beans;
    private final List<Class<?>> parts;

    /** A search starts at an object of the first types, and goes on through those and the second. */
    private Holders(List<String> beans, List<String> parts) {
        this.beans = present(beans.stream());
        this.parts = present(Stream.concat(beans.stream(), parts.stream()));
    }

    static Holders ofStorage() {
        String redis = "org.springframework.data.redis.";
        return new Holders(
                List.of(
                        "org.springframework.orm.jpa.AbstractEntityManagerFactoryBean",
                        "org.springframework.orm.hibernate5.LocalSessionFactoryBean",
                        "org.springframework.orm.jpa.hibernate.LocalSessionFactoryBean",
                        "org.hibernate.type.format.FormatMapper",
                        "org.hibernate.usertype.UserType",
                        "jakarta.persistence.AttributeConverter",
                        "org.springframework.data.convert.CustomConversions",
                        "org.springframework.modulith.events.core.EventSerializer",
                        redis + "serializer.RedisSerializer",
                        redis + "core.RedisOperations",
                        redis + "core.ReactiveRedisOperations",
                        redis + "cache.RedisCacheManager"),
                List.of(
                        "dev.firn.spring.relational.TypedIdColumns",
                        "org.springframework.core.convert.converter.Converter",
                        "org.springframework.core.convert.converter.GenericConverter",
                        redis + "cache.RedisCacheConfiguration",
                        redis + "serializer.RedisSerializationContext",
                        redis + "serializer.RedisSerializationContext$SerializationPair",
                        redis + "serializer.RedisElementReader",
                        redis + "serializer.RedisElementWriter"));
    }

    static Holders ofMessages() {
        return new Holders(
                List.of(
                        "org.springframework.amqp.support.converter.MessageConverter",
                        "org.springframework.amqp.core.AmqpTemplate",
                        "org.springframework.amqp.rabbit.listener.RabbitListenerContainerFactory",
                        "org.springframework.kafka.support.converter.MessageConverter",
                        "org.springframework.kafka.config.KafkaListenerContainerFactory",
                        "org.springframework.kafka.core.ConsumerFactory",
                        "org.apache.kafka.common.serialization.Deserializer"),
                List.of("java.util.function.Supplier"));
    }

    static Holders ofTheServer() {
        return new Holders(
                List.of("org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter"),
                httpParts());
    }

    static Holders ofClientsAndViews() {
        return new Holders(
                List.of(
                        "org.springframework.web.client.RestOperations",
                        "org.springframework.web.client.RestClient",
                        "org.springframework.web.reactive.function.client.WebClient",
                        "org.springframework.messaging.simp.annotation.support.SimpAnnotationMethodMessageHandler",
                        "org.springframework.web.servlet.View"),
                httpParts());
    }

    private static List<String> httpParts() {
        return List.of(
                "org.springframework.http.converter.HttpMessageConverter",
                "org.springframework.messaging.converter.MessageConverter",
                "org.springframework.http.codec.HttpMessageReader",
                "org.springframework.http.codec.HttpMessageWriter",
                "org.springframework.core.codec.Encoder",
                "org.springframework.core.codec.Decoder",
                "org.springframework.web.reactive.function.client.ExchangeFunction",
                "org.springframework.web.reactive.function.client.ExchangeStrategies");
    }

    private static List<Class<?>> present(Stream<String> names) {
        ClassLoader loader = Holders.class.getClassLoader();
        return names.filter(name -> ClassUtils.isPresent(name, loader))
                .<Class<?>>map(name -> ClassUtils.resolveClassName(name, loader))
                .toList();
    }

    List<Class<?>> types() {
        return parts;
    }

    boolean include(Object bean) {
        return isAnyOf(beans, bean);
    }

    /** Returns the fields of an object and of all its parts. */
    List<Slot> slotsIn(Object holder) {
        Stream.Builder<Slot> slots = Stream.builder();
        search(holder, Collections.newSetFromMap(new IdentityHashMap<>()), slots);
        return slots.build().toList();
    }

    private void search(@Nullable Object value, Set<Object> seen, Stream.Builder<Slot> slots) {
        if (value == null || !seen.add(value)) {
            return;
        }
        if (value instanceof Collection<?> elements) {
            elements.forEach(element -> search(element, seen, slots));
        } else if (value instanceof Map<?, ?> entries) {
            search(entries.values(), seen, slots);
        } else if (isAnyOf(parts, value)) {
            ReflectionUtils.doWithFields(value.getClass(), field -> {
                boolean isStatic = Modifier.isStatic(field.getModifiers());
                // A converter of JPA often has its mapper injected into a static field.
                Object held = !(isStatic && Modifier.isFinal(field.getModifiers())) && field.trySetAccessible()
                        ? field.get(value)
                        : null;
                if (held != null) {
                    slots.add(new Slot(value, field, held));
                    search(isStatic ? null : held, seen, slots);
                }
            });
        }
    }

    private static boolean isAnyOf(List<Class<?>> types, Object value) {
        for (Class<?> type : types) {
            if (type.isInstance(value)) {
                return true;
            }
        }
        return false;
    }
}
