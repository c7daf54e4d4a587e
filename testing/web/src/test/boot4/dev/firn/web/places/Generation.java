package dev.firn.web.places;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.firn.TypedId;
import jakarta.persistence.AttributeConverter;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.hibernate.type.format.jackson.Jackson3JsonFormatMapper;
import org.mockito.Mockito;
import org.springframework.amqp.support.converter.JacksonJsonMessageConverter;
import org.springframework.amqp.support.converter.MessageConverter;
import org.springframework.aot.generate.DefaultGenerationContext;
import org.springframework.aot.generate.InMemoryGeneratedFiles;
import org.springframework.aot.generate.NameGenerator;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.hibernate.autoconfigure.HibernatePropertiesCustomizer;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.serializer.GenericJacksonJsonRedisSerializer;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.javapoet.ClassName;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.support.serializer.JacksonJsonDeserializer;
import org.springframework.kafka.support.serializer.JacksonJsonSerializer;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonSerialize;
import tools.jackson.databind.cfg.ContextAttributes;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.ser.std.ToStringSerializer;

/** The neighbours' classes as they are called on Boot 4. */
final class Generation {
    static final boolean IS_BOOT_3 = false;
    static final String NEWEST_JSON_FORMAT = "spring.jpa.properties.hibernate.type.json_format_mapper=jackson3";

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
        JsonMapper mapper;

        String write(Object value) {
            return mapper.writeValueAsString(value);
        }

        <T> T read(String json, Class<T> type) {
            return mapper.readValue(json, type);
        }
    }

    private static MapperHolder holding(JsonMapper mapper) {
        MapperHolder holder = new MapperHolder();
        holder.mapper = mapper;
        return holder;
    }

    static MapperHolder bareMapper() {
        return holding(new JsonMapper());
    }

    static MapperHolder mapperWithFoundModules() {
        return holding(JsonMapper.builder().findAndAddModules().build());
    }

    static JsonMapper indenting(JsonMapper mapper) {
        return mapper.rebuild().enable(SerializationFeature.INDENT_OUTPUT).build();
    }

    static DefaultGenerationContext aheadOfTime() {
        return new DefaultGenerationContext(
                new NameGenerator(ClassName.get("depot", "Depot")), new InMemoryGeneratedFiles());
    }

    static MapperHolder storing(ApplicationContext context) {
        JsonMapper mapper = context.getBean(JsonMapper.class);
        ContextAttributes stored = ContextAttributes.getEmpty().withSharedAttribute("firn.ids", "stored");
        return holding(mapper.rebuild().defaultAttributes(stored).build());
    }

    static RedisSerializer<Object> redis() {
        return GenericJacksonJsonRedisSerializer.builder()
                .enableUnsafeDefaultTyping()
                .build();
    }

    static Serializer<Object> kafkaSerializer() {
        return new JacksonJsonSerializer<>();
    }

    static Deserializer<?> kafkaDeserializer(Class<?> type) {
        return new JacksonJsonDeserializer<>(type);
    }

    static class OwnMapper {
        @Bean
        JsonMapper mapper() {
            return new JsonMapper();
        }
    }

    /** A mapper of Jackson 3 can be configured only while it is built. */
    static class ConfiguredLate {
        @Bean
        Depot.AsJson store() {
            return new Depot.AsJson();
        }

        @Bean
        org.springframework.boot.jackson.autoconfigure.JsonMapperBuilderCustomizer indent() {
            return builder -> builder.enable(SerializationFeature.INDENT_OUTPUT);
        }
    }

    record InARecord(JsonMapper mapper) implements AttributeConverter<String, String> {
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
        private static JsonMapper shared;

        @Autowired
        void share(JsonMapper mapper) {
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
        HibernatePropertiesCustomizer jsonFormat(JsonMapper mapper) {
            return settings -> settings.put("hibernate.type.json_format_mapper", new Jackson3JsonFormatMapper(mapper));
        }
    }

    /** No connection is ever asked for. */
    static class Lending {
        private final RedisConnectionFactory connections = Mockito.mock();

        private static RedisSerializer<Object> redis(JsonMapper mapper) {
            return GenericJacksonJsonRedisSerializer.builder(mapper::rebuild)
                    .enableUnsafeDefaultTyping()
                    .build();
        }

        @Bean
        RedisSerializer<Object> springSessionDefaultRedisSerializer(JsonMapper mapper) {
            return redis(mapper);
        }

        @Bean
        RedisTemplate<String, Object> lentTemplate(JsonMapper mapper) {
            RedisTemplate<String, Object> template = new RedisTemplate<>();
            template.setConnectionFactory(connections);
            template.setValueSerializer(redis(mapper));
            return template;
        }

        @Bean
        RedisCacheManager caches(JsonMapper mapper) {
            return RedisCacheManager.builder(connections)
                    .cacheDefaults(RedisCacheConfiguration.defaultCacheConfig()
                            .serializeValuesWith(SerializationPair.fromSerializer(redis(mapper))))
                    .build();
        }

        @Bean
        MessageConverter ownAmqp() {
            return new JacksonJsonMessageConverter(Kind.class.getPackageName());
        }

        @Bean
        MessageConverter lentAmqp(JsonMapper mapper) {
            return new JacksonJsonMessageConverter(mapper, Kind.class.getPackageName());
        }

        @Bean
        Serializer<Object> lentKafka(JsonMapper mapper) {
            return new JacksonJsonSerializer<>(mapper);
        }

        /** Its mapper is out of reach, which must not stop the start. */
        @Bean
        ConsumerFactory<Object, Object> suppliedConsumers(JsonMapper mapper) {
            Supplier<Deserializer<Object>> supplier = () -> new JacksonJsonDeserializer<>(mapper);
            return new DefaultKafkaConsumerFactory<>(Map.of(), supplier, supplier);
        }

        @Bean
        ConsumerFactory<?, ?> plainConsumers(JsonMapper mapper) {
            return new DefaultKafkaConsumerFactory<>(
                    Map.of(), null, new JacksonJsonDeserializer<>(Kind.Plain.class, mapper));
        }

        @Bean
        ConsumerFactory<?, ?> typedConsumers(JsonMapper mapper) {
            return new DefaultKafkaConsumerFactory<>(
                    Map.of(), null, new JacksonJsonDeserializer<>(Kind.Typed.class, mapper));
        }

        @Bean
        ConsumerFactory<?, ?> markedConsumers(JsonMapper mapper) {
            return new DefaultKafkaConsumerFactory<>(
                    Map.of(), null, new JacksonJsonDeserializer<>(Kind.Marked.class, mapper));
        }

        @Bean
        ConsumerFactory<?, ?> hiddenConsumers(JsonMapper mapper) {
            return new DefaultKafkaConsumerFactory<>(
                    Map.of(), null, new JacksonJsonDeserializer<>(Kind.Hidden.class, mapper));
        }
    }
}
