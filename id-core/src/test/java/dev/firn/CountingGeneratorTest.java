package dev.firn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CountingGeneratorTest {
    @Test
    void singleIdsAndBatchesShareOneCount() {
        IdGenerator ids = IdGenerator.countingFrom(100);

        assertThat(ids.next()).isEqualTo(100);
        assertThat(ids.nextBatch(3)).containsExactly(101, 102, 103);
        assertThat(LongStream.range(0, 10_000)
                        .parallel()
                        .map(i -> ids.next())
                        .sorted()
                        .toArray())
                .isEqualTo(LongStream.range(104, 10_104).toArray());
    }

    @Test
    void itGivesOnlyPositiveIdsAndARefusalUsesNone() {
        IdGenerator ids = IdGenerator.countingFrom(Long.MAX_VALUE);

        assertThatThrownBy(() -> IdGenerator.countingFrom(0)).hasMessageContaining("first is 0");
        assertThatThrownBy(() -> ids.nextBatch(0)).hasMessageContaining("count is 0");
        assertThatThrownBy(() -> ids.nextBatch(2)).isInstanceOf(IdGenerationException.class);
        assertThat(ids.next()).isEqualTo(Long.MAX_VALUE);
        assertThatThrownBy(ids::next).isInstanceOf(IdGenerationException.class);
    }
}
