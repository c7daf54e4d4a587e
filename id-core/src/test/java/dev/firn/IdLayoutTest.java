package dev.firn;

import static java.lang.Integer.parseInt;
import static java.lang.Long.parseLong;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.hypersistence.tsid.TSID;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import me.ahoo.cosid.CosId;
import me.ahoo.cosid.snowflake.MillisecondSnowflakeId;
import me.ahoo.cosid.snowflake.SnowflakeId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class IdLayoutTest {
    static Stream<Arguments> knownIds() throws IOException {
        return Vectors.read("known-ids.tsv").stream().map(row -> Arguments.of(row[0], row));
    }

    static IdLayout randomLayout(RandomGenerator random) {
        int datacenter = random.nextInt(6);
        int worker = random.nextInt(11);
        int sequence = random.nextInt(1, 13);
        long tick = List.of(1L, 1L, 7L, 10L, 1000L).get(random.nextInt(5));
        int timestamp = Math.min(63 - datacenter - worker - sequence, tick == 1 ? 43 : 36);
        return new IdLayout(
                Instant.ofEpochMilli(random.nextLong(1_700_000_000_000L)),
                ofMillis(tick),
                timestamp,
                datacenter,
                worker,
                sequence);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("knownIds")
    void decodesIdsOfOtherSystems(String source, String[] row) {
        int datacenterBits = parseInt(row[2]);
        int workerBits = parseInt(row[3]);
        int sequenceBits = parseInt(row[4]);
        IdLayout layout = IdLayout.DEFAULT
                .withEpoch(Instant.ofEpochMilli(parseLong(row[1])))
                .withBits(63 - datacenterBits - workerBits - sequenceBits, datacenterBits, workerBits, sequenceBits);

        assertThat(layout.decode(parseLong(row[5])))
                .as(source)
                .isEqualTo(new DecodedId(Instant.parse(row[6]), parseInt(row[7]), parseInt(row[8]), parseInt(row[9])));
    }

    @Test
    void composesTheWorkedExample() {
        IdGenerator ids = Firn.unsafeFixedWorker(1)
                .layout(IdLayout.DEFAULT.withBits(41, 5, 5, 12))
                .datacenter(1)
                .clock(Clock.fixed(Instant.parse("2024-01-01T00:00:00.100Z"), ZoneOffset.UTC))
                .build();

        assertThat(new long[] {ids.next(), ids.next()}).containsExactly(419565568, 419565569);
    }

    @Test
    void presetsReadWhatTheirSystemsWrite() {
        assertThat(IdLayout.TWITTER.decode(1050118621198921728L))
                .isEqualTo(new DecodedId(Instant.parse("2018-10-10T20:19:24.211Z"), 10, 27, 0));
        assertThat(IdLayout.DISCORD.decode(175928847299117063L))
                .isEqualTo(new DecodedId(Instant.parse("2016-04-30T11:18:25.796Z"), 1, 0, 7));

        TSID tsid = TSID.Factory.newInstance1024(421).generate();
        assertThat(IdLayout.TSID.decode(tsid.toLong()))
                .extracting(DecodedId::timestamp, DecodedId::workerId)
                .containsExactly(tsid.getInstant(), 421);

        SnowflakeId cosid = new MillisecondSnowflakeId(421);
        DecodedId decoded = IdLayout.COSID.decode(cosid.generate());
        assertThat(IdLayout.COSID.epoch().toEpochMilli()).isEqualTo(CosId.COSID_EPOCH);
        assertThat(decoded.timestamp().toEpochMilli()).isEqualTo(cosid.getLastTimestamp());
        assertThat(decoded.workerId()).isEqualTo(421);
    }

    @Test
    void theJavaScriptLayoutEndsAtTheLargestSafeInteger() {
        assertThat(IdLayout.JAVASCRIPT_SAFE.maxIdAt(IdLayout.JAVASCRIPT_SAFE.end()))
                .isEqualTo(9_007_199_254_740_991L);
    }

    @Test
    void mintedIdsDecodeToTheirFieldsAndLieWithinTheBoundsOfTheirTime() {
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < 2000; i++) {
            IdLayout layout = randomLayout(random);
            long tick = layout.tick().toMillis();
            long elapsed = random.nextLong(tick << layout.timestampBits());
            Instant now = layout.epoch().plusMillis(elapsed);
            int datacenter = random.nextInt(1 << layout.datacenterBits());
            int worker = random.nextInt(1 << layout.workerBits());

            long id = Firn.unsafeFixedWorker(worker)
                    .layout(layout)
                    .datacenter(datacenter)
                    .clock(Clock.fixed(now, ZoneOffset.UTC))
                    .build()
                    .next();

            assertThat(layout.decode(id))
                    .isEqualTo(new DecodedId(now.minusMillis(elapsed % tick), datacenter, worker, 0));
            assertThat(id).isBetween(layout.minIdAt(now), layout.maxIdAt(now));
            assertThat(layout.maxIdAt(now.minusMillis(tick)) + 1).isEqualTo(layout.minIdAt(now));
        }
    }

    @Test
    void refusesNumbersAndTimesOutsideTheLayout() {
        assertThatIllegalArgumentException().isThrownBy(() -> IdLayout.DEFAULT.decode(-1));
        assertThatIllegalArgumentException().isThrownBy(() -> IdLayout.JAVASCRIPT_SAFE.decode(1L << 53));
        for (Instant time : List.of(
                Instant.MIN,
                IdLayout.DEFAULT.epoch().minusNanos(1),
                IdLayout.DEFAULT.end().plusMillis(1),
                Instant.MAX)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> IdLayout.DEFAULT.minIdAt(time))
                    .withMessageContaining("2093-09-06T15:47:35.551Z");
        }
    }
}
