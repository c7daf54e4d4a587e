package dev.firn.slices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.IdGenerator;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.data.r2dbc.DataR2dbcTest;
import org.springframework.context.ApplicationContext;

/** This slice has no {@code DataSource}. */
class ReactiveSliceTest {
    @Nested
    @DataR2dbcTest
    class WithNoSetting {
        @Test
        void startsAndSaysWhatAGeneratorNeeds(@Autowired ApplicationContext context) {
            assertThatThrownBy(() -> context.getBean(IdGenerator.class)).hasStackTraceContaining("firn.datasource.url");
        }
    }

    @Nested
    @DataR2dbcTest(properties = "firn.unsafe-fixed-worker=0")
    class WithAFixedWorker {
        @Test
        void hasAGenerator(@Autowired IdGenerator ids) {
            assertThat(ids.next()).isPositive();
        }
    }
}
