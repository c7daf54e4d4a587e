package dev.firn.web.places;

import dev.firn.testdb.TestDatabase;
import dev.firn.web.Site;
import jakarta.persistence.AttributeConverter;
import jakarta.persistence.Convert;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import java.util.List;
import java.util.stream.Stream;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.type.SqlTypes;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;

/** An application with a database, and with Spring Modulith's registry of events. */
@EnableAutoConfiguration
@EnableJpaRepositories(considerNestedRepositories = true)
class Depot {
    static Site start(TestDatabase database, List<Class<?>> beans, String... properties) {
        return new Site(
                Stream.concat(Stream.of(Depot.class), beans.stream()).toList(),
                Stream.of(
                                Stream.of(database.springProperties()),
                                Stream.of(
                                        "spring.autoconfigure.exclude=${without-brokers},${without-r2dbc}",
                                        "spring.data.rest.detection-strategy=annotated",
                                        "spring.graphql.schema.locations=classpath:places/"),
                                Stream.of(properties))
                        .flatMap(it -> it));
    }

    @Entity(name = "Parcel")
    static class Parcel {
        @Id
        @GeneratedValue(generator = "snowflake")
        Long id;

        @JdbcTypeCode(SqlTypes.JSON)
        Kind.Plain plain;

        @JdbcTypeCode(SqlTypes.JSON)
        Kind.Typed typed;

        @JdbcTypeCode(SqlTypes.JSON)
        Kind.Marked marked;

        @JdbcTypeCode(SqlTypes.JSON)
        Kind.Hidden hidden;

        @Convert(converter = AsJson.class)
        Kind.Carrier converted;
    }

    /** Stores the kind, a blank, and the JSON. */
    static class AsJson extends Generation.MapperHolder implements AttributeConverter<Kind.Carrier, String> {
        @Override
        public String convertToDatabaseColumn(Kind.Carrier carrier) {
            return Stream.of(Kind.values())
                    .filter(kind -> kind.type().isInstance(carrier))
                    .map(kind -> kind + " " + write(carrier))
                    .findAny()
                    .orElse(null);
        }

        @Override
        public Kind.Carrier convertToEntityAttribute(String text) {
            return text == null
                    ? null
                    : read(text.split(" ")[1], Kind.valueOf(text.split(" ")[0]).type());
        }
    }
}
