package dev.firn.jdbc;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.springframework.boot.data.jdbc.test.autoconfigure.DataJdbcTest;

/** The annotation has moved between Boot 3 and 4. */
@DataJdbcTest(properties = "spring.test.database.replace=none")
@Retention(RetentionPolicy.RUNTIME)
@interface Slice {}
