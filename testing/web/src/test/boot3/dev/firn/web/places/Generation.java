package dev.firn.web.places;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.cfg.ContextAttributes;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import dev.firn.TypedId;
import jakarta.persistence.AttributeConverter;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.hibernate.type.format.jackson.JacksonJsonFormatMapper;
import org.mockito.Mockito;
import org.springframework.amqp.support.converter.Jackson2JsonMessageConverter;
import org.springframework.amqp.support.converter.MessageConverter;
import org.springframework.aot.generate.ClassNameGenerator;
import org.springframework.aot.generate.DefaultGenerationContext;
import org.springframework.aot.generate.InMemoryGeneratedFiles;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.orm.jpa.HibernatePropertiesCustomizer;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.serializer.GenericJackson2JsonRedisSerializer;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.javapoet.ClassName;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.support.serializer.JsonDeserializer;
import org.springframework.kafka.support.serializer.JsonSerializer;

/** The neighbours' classes as they are called on Boot 3. */
final class Generation {
    static final boolean IS_BOOT_3 = true;
    static final String NEWEST_JSON_FORMAT = "spring.jpa.properties.hibernate.type.json_format_mapper=jackson";

    private Generation() {}

    @JsonSerialize
    @JsonDeserialize
    record AsBefore(long value) implements TypedId {}

    record Static(
            @JsonSerialize(typing = JsonSerialize.Typing.STATIC)
            TypedId id) {}

    @JsonSerialize(using = ToStringSerializer.class)
    record Labelled(long value) implements TypedId {
        @JsonCreator
        static Labelled of(String text) {
            return new Labelled(Long.parseLong(text.substring(1)));
        }

        @Override
        public String toString() {
            return "#" + value;
        }
    }

    static class MapperHolder {
        @Autowired
        ObjectMapper mapper;

        String write(Object value) {
            try {
                return mapper.writeValueAsString(value);
            } catch (JsonProcessingException e) {
                throw new IllegalArgumentException(e);
            }
        }

        <T> T read(String json, Class<T> type) {
            try {
                return mapper.readValue(json, type);
            } catch (JsonProcessingException e) {
                throw new IllegalArgumentException(e);
            }
        }
    }

    private static MapperHolder holding(ObjectMapper mapper) {
        MapperHolder holder = new MapperHolder();
        holder.mapper = mapper;
        return holder;
    }

    static MapperHolder bareMapper() {
        return holding(new ObjectMapper());
    }

    static MapperHolder mapperWithFoundModules() {
        return holding(new ObjectMapper().findAndRegisterModules());
    }

    static ObjectMapper indenting(ObjectMapper mapper) {
        return mapper.copy().enable(SerializationFeature.INDENT_OUTPUT);
    }

    static DefaultGenerationContext aheadOfTime() {
        return new DefaultGenerationContext(
                new ClassNameGenerator(ClassName.get("depot", "Depot")), new InMemoryGeneratedFiles());
    }

    static MapperHolder storing(ApplicationContext context) {
        ObjectMapper mapper = context.getBean(ObjectMapper.class);
        ContextAttributes stored = ContextAttributes.getEmpty().withSharedAttribute("firn.ids", "stored");
        return holding(mapper.copy().setDefaultAttributes(stored));
    }

    static RedisSerializer<Object> redis() {
        return new GenericJackson2JsonRedisSerializer();
    }

    static Serializer<Object> kafkaSerializer() {
        return new JsonSerializer<>();
    }

    static Deserializer<?> kafkaDeserializer(Class<?> type) {
        return new JsonDeserializer<>(type);
    }

    static class OwnMapper {
        @Bean
        ObjectMapper mapper() {
            return new ObjectMapper();
        }
    }

    static class ConfiguredLate {
        @Bean
        Depot.AsJson store() {
            return new Depot.AsJson();
        }

        @Bean
        Object later(Depot.AsJson store, ObjectMapper mapper) {
            mapper.enable(SerializationFeature.INDENT_OUTPUT);
            return store.toString();
        }
    }

    record InARecord(ObjectMapper mapper) implements AttributeConverter<String, String> {
        @Override
        public String convertToDatabaseColumn(String value) {
            return value;
        }

        @Override
        public String convertToEntityAttribute(String value) {
            return value;
        }
    }

    static class InAStaticField implements AttributeConverter<Object, String> {
        private static ObjectMapper shared;

        @Autowired
        void share(ObjectMapper mapper) {
            shared = mapper;
        }

        @Override
        public String convertToDatabaseColumn(Object value) {
            return holding(shared).write(value);
        }

        @Override
        public Object convertToEntityAttribute(String json) {
            return holding(shared).read(json, Object.class);
        }
    }

    static class LendingToHibernate {
        @Bean
        HibernatePropertiesCustomizer jsonFormat(ObjectMapper mapper) {
            return settings -> settings.put("hibernate.type.json_format_mapper", new JacksonJsonFormatMapper(mapper));
        }
    }

    /** No connection is ever asked for. */
    static class Lending {
        private final RedisConnectionFactory connections = Mockito.mock();

        private static RedisSerializer<Object> redis(ObjectMapper mapper) {
            return GenericJackson2JsonRedisSerializer.builder()
                    .objectMapper(mapper.copy())
                    .defaultTyping(true)
                    .build();
        }

        @Bean
        RedisSerializer<Object> springSessionDefaultRedisSerializer(ObjectMapper mapper) {
            return redis(mapper);
        }

        @Bean
        RedisTemplate<String, Object> lentTemplate(ObjectMapper mapper) {
            RedisTemplate<String, Object> template = new RedisTemplate<>();
            template.setConnectionFactory(connections);
            template.setValueSerializer(redis(mapper));
            return template;
        }

        @Bean
        RedisCacheManager caches(ObjectMapper mapper) {
            return RedisCacheManager.builder(connections)
                    .cacheDefaults(RedisCacheConfiguration.defaultCacheConfig()
                            .serializeValuesWith(SerializationPair.fromSerializer(redis(mapper))))
                    .build();
        }

        @Bean
        MessageConverter ownAmqp() {
            return new Jackson2JsonMessageConverter(Kind.class.getPackageName());
        }

        @Bean
        MessageConverter lentAmqp(ObjectMapper mapper) {
            return new Jackson2JsonMessageConverter(mapper, Kind.class.getPackageName());
        }

        @Bean
        Serializer<Object> lentKafka(ObjectMapper mapper) {
            return new JsonSerializer<>(mapper);
        }

        /** Its mapper is out of reach, which must not stop the start. */
        @Bean
        ConsumerFactory<Object, Object> suppliedConsumers(ObjectMapper mapper) {
            Supplier<Deserializer<Object>> supplier = () -> new JsonDeserializer<>(mapper);
            return new DefaultKafkaConsumerFactory<>(Map.of(), supplier, supplier);
        }

        @Bean
        ConsumerFactory<?, ?> plainConsumers(ObjectMapper mapper) {
            return new DefaultKafkaConsumerFactory<>(Map.of(), null, new JsonDeserializer<>(Kind.Plain.class, mapper));
        }

        @Bean
        ConsumerFactory<?, ?> typedConsumers(ObjectMapper mapper) {
            return new DefaultKafkaConsumerFactory<>(Map.of(), null, new JsonDeserializer<>(Kind.Typed.class, mapper));
        }

        @Bean
        ConsumerFactory<?, ?> markedConsumers(ObjectMapper mapper) {
            return new DefaultKafkaConsumerFactory<>(Map.of(), null, new JsonDeserializer<>(Kind.Marked.class, mapper));
        }

        @Bean
        ConsumerFactory<?, ?> hiddenConsumers(ObjectMapper mapper) {
            return new DefaultKafkaConsumerFactory<>(Map.of(), null, new JsonDeserializer<>(Kind.Hidden.class, mapper));
        }
    }
}
