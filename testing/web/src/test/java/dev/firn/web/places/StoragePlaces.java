package dev.firn.web.places;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.firn.testdb.TestDatabase;
import dev.firn.web.Site;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.core.MessageProperties;
import org.springframework.amqp.support.converter.MessageConverter;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.modulith.events.core.EventSerializer;
import org.springframework.test.util.ReflectionTestUtils;

/** The places where an ID waits to be read back. Each must also read every form that a release has written. */
record StoragePlaces(TestDatabase database, Site site, Site lending, Site ownMapper) {
    Map<String, Place> all() {
        Map<String, Place> places = new LinkedHashMap<>();
        places.put("JSON columns", kind -> {
            assertThat(column(ownMapper, kind)).isEqualTo(column(site, kind));
            return column(site, kind);
        });
        places.put("JSON columns, with Boot's mapper", kind -> column(lending, kind));
        places.put("An `AttributeConverter`, with Boot's mapper", this::converter);
        places.put("Spring Modulith's events", kind -> {
            assertThat(events(ownMapper, kind)).isEqualTo(events(site, kind));
            return events(site, kind);
        });
        places.put(
                "Redis, with its own mapper",
                kind -> redis(SerializationPair.fromSerializer(Generation.redis()), kind));
        places.put("Redis templates, caches and sessions, with Boot's mapper", this::redisBeans);
        places.put("Sessions and caches with Java serialization", StoragePlaces::serialized);
        places.put("AMQP, with the converter's own mapper", kind -> amqp(bean("ownAmqp"), kind));
        places.put("AMQP, with Boot's mapper", kind -> amqp(bean("lentAmqp"), kind));
        places.put(
                "Kafka, with the serializer's own mapper",
                kind -> kafka(Generation.kafkaSerializer(), Generation.kafkaDeserializer(kind.type()), kind));
        places.put("Kafka, with Boot's mapper", kind -> {
            ConsumerFactory<?, ?> consumers = bean(kind.label() + "Consumers");
            return kafka(bean("lentKafka"), consumers.getValueDeserializer(), kind);
        });
        places.put("A mapper with no modules", kind -> mapper(Generation.bareMapper(), kind));
        places.put("Boot's mapper, with `firn.ids=stored`", kind -> mapper(Generation.storing(site.context()), kind));
        return places;
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    private <T> T bean(String name) {
        return (T) site.context().getBean(name);
    }

    /** Puts each other form in place of the one that was written, and has it read. */
    private static String judge(Kind kind, String json, Function<String, Object> reader) {
        assertThat(reader.apply(json)).isEqualTo(kind.carrier);
        String form = Kind.formIn(json);
        String written = form.equals("digits") ? kind.stored() : '"' + Kind.TEXT + '"';
        assertThat(json).contains(written);
        for (String other : kind.digitForms()) {
            assertThat(reader.apply(json.replace(written, other))).as(other).isEqualTo(kind.carrier);
        }
        if (!kind.isPublic()) {
            return form;
        }
        if (catchThrowable(() -> reader.apply(json.replace(written, '"' + Kind.TEXT + '"'))) != null) {
            return form + " only";
        }
        assertThat(List.of(Kind.TEXT, Kind.UNPREFIXED))
                .map(text -> reader.apply(json.replace(written, '"' + text + '"')))
                .containsOnly(kind.carrier);
        return form;
    }

    private String column(Site site, Kind kind) {
        return attribute(site, kind, kind.label(), "");
    }

    private String converter(Kind kind) {
        return attribute(site, kind, "converted", kind + " ");
    }

    private String attribute(Site site, Kind kind, String name, String lead) {
        EntityManagerFactory factory = site.bean(EntityManagerFactory.class);
        Depot.Parcel parcel = new Depot.Parcel();
        ReflectionTestUtils.setField(parcel, name, kind.carrier);
        try (EntityManager entities = factory.createEntityManager()) {
            entities.getTransaction().begin();
            entities.persist(parcel);
            entities.getTransaction().commit();
        }
        String stored = database.text("SELECT " + name + " FROM parcel WHERE id = " + parcel.id);
        return judge(kind, stored.substring(lead.length()), json -> {
            database.execute("UPDATE parcel SET " + name + " = '" + lead + json + "' WHERE id = " + parcel.id);
            try (EntityManager entities = factory.createEntityManager()) {
                return ReflectionTestUtils.getField(entities.find(Depot.Parcel.class, parcel.id), name);
            }
        });
    }

    private static String events(Site site, Kind kind) {
        EventSerializer events = site.bean(EventSerializer.class);
        return judge(kind, (String) events.serialize(kind.carrier), json -> events.deserialize(json, kind.type()));
    }

    /** With type hints, an ID stands as {@code ["<class>", value]}, where 0.2.0 wrote {@code {"@class": "<class>", "value": n}}. */
    private static String redis(SerializationPair<Object> values, Kind kind) {
        Function<String, Object> reader = json -> values.read(ByteBuffer.wrap(json.getBytes(UTF_8)));
        String json = UTF_8.decode(values.write(kind.carrier)).toString();
        if (kind.isTyped()) {
            String old = "{'@class':'%s','id':{'@class':'%s','value':%s}}"
                    .formatted(kind.type().getName(), kind.id().getClass().getName(), Kind.RAW);
            assertThat(reader.apply(old.replace('\'', '"'))).isEqualTo(kind.carrier);
            assertThat(values.read(values.write(kind.id()))).isEqualTo(kind.id());
        }
        return judge(kind, json, reader);
    }

    @SuppressWarnings("unchecked")
    private String redisBeans(Kind kind) {
        RedisTemplate<?, ?> template = bean("lentTemplate");
        RedisCache cache = (RedisCache) site.bean(RedisCacheManager.class).getCache("things");
        List<SerializationPair<Object>> all = List.of(
                SerializationPair.fromSerializer((RedisSerializer<Object>) template.getValueSerializer()),
                SerializationPair.fromSerializer(bean("springSessionDefaultRedisSerializer")),
                cache.getCacheConfiguration().getValueSerializationPair());
        return String.join(
                " and ",
                all.stream().map(values -> redis(values, kind)).distinct().toList());
    }

    private static String serialized(Kind kind) {
        RedisSerializer<Object> java = RedisSerializer.java();
        assertThat(java.deserialize(java.serialize(kind.carrier))).isEqualTo(kind.carrier);
        assertThat(java.serialize(kind.carrier))
                .containsSequence(ByteBuffer.allocate(8).putLong(Kind.RAW).array());
        return "digits";
    }

    private static String amqp(MessageConverter converter, Kind kind) {
        Message message = converter.toMessage(kind.carrier, new MessageProperties());
        return judge(
                kind,
                new String(message.getBody(), UTF_8),
                json -> converter.fromMessage(new Message(json.getBytes(UTF_8), message.getMessageProperties())));
    }

    private static String kafka(Serializer<Object> out, Deserializer<?> in, Kind kind) {
        return judge(
                kind,
                new String(out.serialize("things", kind.carrier), UTF_8),
                json -> in.deserialize("things", json.getBytes(UTF_8)));
    }

    private static String mapper(Generation.MapperHolder mapper, Kind kind) {
        return judge(kind, mapper.write(kind.carrier), json -> mapper.read(json, kind.type()));
    }
}
