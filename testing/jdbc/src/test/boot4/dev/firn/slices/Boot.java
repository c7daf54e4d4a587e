package dev.firn.slices;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.springframework.boot.jdbc.test.autoconfigure.JdbcTest;
import org.springframework.boot.jooq.test.autoconfigure.JooqTest;

/** The slices, which have moved between Boot 3 and 4. */
interface Boot {
    @JdbcTest
    @Retention(RetentionPolicy.RUNTIME)
    @interface JdbcSlice {}

    @JooqTest
    @Retention(RetentionPolicy.RUNTIME)
    @interface JooqSlice {}
}
