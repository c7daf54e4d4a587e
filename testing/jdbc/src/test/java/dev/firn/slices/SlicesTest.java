package dev.firn.slices;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.IdGenerator;
import dev.firn.LeasedIdGenerator;
import dev.firn.testdb.TestDatabase;
import javax.sql.DataSource;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** An application's existing tests have a generator, with no setting. */
class SlicesTest {
    @DirtiesContext
    abstract static class InMemory {
        @Autowired
        IdGenerator ids;

        @Autowired
        DataSource source;

        @Test
        void hasAGeneratorThatLeasesUnlessTheDatabaseIsInMemory() {
            long id = ids.next();

            assertThat(new JdbcTemplate(source).queryForObject("SELECT CAST(? AS bigint)", Long.class, id))
                    .isEqualTo(id)
                    .isPositive();
            assertThat(ids instanceof LeasedIdGenerator).isEqualTo(this instanceof OnPostgres);
        }
    }

    abstract static class OnPostgres extends InMemory {
        @DynamicPropertySource
        static void database(DynamicPropertyRegistry properties) {
            TestDatabase database = TestDatabase.create();
            properties.add("spring.datasource.url", database::url);
            properties.add("spring.datasource.username", database::user);
            properties.add("spring.datasource.password", database::password);
        }
    }

    @Nested
    @Boot.JdbcSlice
    class JdbcInMemory extends InMemory {}

    @Nested
    @Boot.JdbcSlice
    class JdbcOnPostgres extends OnPostgres {}

    @Nested
    @Boot.JooqSlice
    class JooqInMemory extends InMemory {}

    @Nested
    @Boot.JooqSlice
    class JooqOnPostgres extends OnPostgres {}

    @Nested
    @SpringBootTest
    class WholeApplicationInMemory extends InMemory {}
}
