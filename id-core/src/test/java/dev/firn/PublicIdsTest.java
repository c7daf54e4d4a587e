package dev.firn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.math.BigInteger;
import java.util.Base64;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.bouncycastle.crypto.fpe.FPEFF1Engine;
import org.bouncycastle.crypto.params.FPEParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.NullAndEmptySource;
import org.junit.jupiter.params.provider.ValueSource;

class PublicIdsTest {
    private static final PublicIds ORDERS = PublicIds.of(new byte[16]).scoped("order");

    static Stream<String[]> vectors() throws IOException {
        return Vectors.read("public-ids.tsv").stream();
    }

    @ParameterizedTest
    @MethodSource("vectors")
    void matchesTheVectors(String key, String scope, long id, String text) {
        PublicIds unscoped = PublicIds.of(Base64.getDecoder().decode(key));
        PublicIds publicIds = scope.isEmpty() ? unscoped : unscoped.scoped(scope);

        assertThat(publicIds.encode(id)).isEqualTo(text);
        assertThat(publicIds.decode(text)).isEqualTo(id);
    }

    @ParameterizedTest
    @MethodSource("vectors")
    void aPrefixStandsBeforeTheSameTextAndMayBeLeftOut(String key, String scope, long id, String text) {
        PublicIds orders =
                PublicIds.of(Base64.getDecoder().decode(key)).prefixed("ord").scoped(scope);

        assertThat(orders.encode(id)).isEqualTo("ord_" + text);
        assertThat(Stream.of("ord_" + text, text).map(orders::decode)).containsOnly(id);
    }

    @Test
    void aPrefixWorksWithEveryKeyOfTheRing() {
        PublicIds before = ORDERS.prefixed("abcdefghijkl");
        PublicIds after = before.withKey('a', new byte[32]).withCurrent('a');

        assertThat(after.encode(7)).matches("abcdefghijkl_a[0-9A-Za-z]{11}");
        assertThat(Stream.of(
                                ORDERS.encode(7),
                                before.encode(7),
                                after.encode(7),
                                after.encode(7).substring(13))
                        .map(after::decode))
                .containsOnly(7L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cus_", "or_", "orde_", "ORD_", "_", "xord_"})
    void anotherPrefixIsRefusedAndTheRightOneNamed(String other) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ORDERS.prefixed("ord").decode(other + ORDERS.encode(7)))
                .withMessageContaining("'ord_'");
        assertThatIllegalArgumentException().isThrownBy(() -> ORDERS.decode(other + ORDERS.encode(7)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ord_", "ord_7", "ord_ord_EEBLMg59oZf", "ord__EEBLMg59oZf", "ordEEBLMg59oZf"})
    void aPrefixMakesNoOtherTextAnId(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ORDERS.prefixed("ord").decode(text))
                .withMessageContaining("no public ID");
    }

    @ParameterizedTest
    @NullAndEmptySource
    @ValueSource(strings = {"Ord", "ord_", "ord1", "or d", "ord\n", "örd", "abcdefghijklm"})
    void aBadPrefixIsRefused(String prefix) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ORDERS.prefixed(prefix))
                .withMessageContaining("prefix");
    }

    static Stream<String[]> labelledVectors() throws IOException {
        return Vectors.read("public-id-ring.tsv").stream();
    }

    @ParameterizedTest
    @MethodSource("labelledVectors")
    void matchesTheVectorsOfLabelledKeys(char label, String key, String scope, long id, String text) {
        PublicIds ring = ORDERS.withKey(label, Base64.getDecoder().decode(key)).scoped(scope);

        assertThat(label + reference(Base64.getDecoder().decode(key), scope, id))
                .isEqualTo(text);
        assertThat(ring.withCurrent(label).encode(id)).isEqualTo(text);
        assertThat(ring.decode(text)).isEqualTo(id);
    }

    @Test
    void matchesBouncyCastleOnRandomKeysScopesAndIds() {
        Random random = new Random(38);
        for (int i = 0; i < 3000; i++) {
            byte[] key = new byte[16 + 8 * random.nextInt(3)];
            random.nextBytes(key);
            String scope = random.ints(i % 60, 0x20, i % 2 == 0 ? 0x7f : 0x900)
                    .mapToObj(Character::toString)
                    .collect(joining());
            long id = random.nextLong() >>> random.nextInt(1, 64);

            String text = PublicIds.of(key).scoped(scope).encode(id);

            assertThat(text).isEqualTo(reference(key, scope, id));
            assertThat(PublicIds.of(key).scoped(scope).decode(text)).isEqualTo(id);
        }
    }

    private static String reference(byte[] key, String scope, long id) {
        byte[] bits = new byte[64];
        for (int i = 0; i < 64; i++) {
            bits[i] = (byte) ((id >>> (63 - i)) & 1);
        }
        FPEFF1Engine engine = new FPEFF1Engine();
        engine.init(true, new FPEParameters(new KeyParameter(key), 2, scope.getBytes(UTF_8)));
        engine.processBlock(bits.clone(), 0, 64, bits, 0);
        BigInteger number = new BigInteger(
                IntStream.range(0, 64).mapToObj(i -> "" + bits[i]).collect(joining()), 2);
        StringBuilder text = new StringBuilder();
        for (BigInteger radix = BigInteger.valueOf(62); text.length() < 11; number = number.divide(radix)) {
            int digit = number.mod(radix).intValue();
            text.insert(0, (char) (digit < 10 ? '0' + digit : digit < 36 ? 'A' + digit - 10 : 'a' + digit - 36));
        }
        return text.toString();
    }

    @ParameterizedTest
    @NullAndEmptySource
    @ValueSource(
            strings = {
                "6HGtWWMTtq",
                "06HGtWWMTtq5",
                " 6HGtWWMTtq5",
                "6HGtWWMTtq ",
                "6HGtWWMTtq\uff15",
                "6HGtWWMTtq\u00e9",
                "-HGtWWMTtq5",
                "LygHa16AHYG",
                "zzzzzzzzzzz"
            })
    void rejectsTextThatIsNoPublicId(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> ORDERS.decode(text));
    }

    @Test
    void anIdHasOneSpelling() {
        Random random = new Random(4);
        int accepted = 0;
        for (int i = 0; i < 20_000; i++) {
            String text = random.ints('0', 'z' + 1)
                    .filter(Character::isLetterOrDigit)
                    .limit(11)
                    .mapToObj(Character::toString)
                    .collect(joining());
            if (catchThrowable(() -> ORDERS.decode(text)) == null) {
                assertThat(ORDERS.encode(ORDERS.decode(text))).isEqualTo(text);
                accepted++;
            }
        }
        // 2^63 of 62^11 texts.
        assertThat(accepted).isBetween(3300, 3800);
    }

    @Test
    void everyByteOfTheKeyCounts() {
        Set<String> texts = new HashSet<>(Set.of(PublicIds.of(new byte[32]).encode(1)));
        for (int i = 0; i < 32; i++) {
            byte[] key = new byte[32];
            key[i] = 1;
            texts.add(PublicIds.of(key).encode(1));
        }
        assertThat(texts).hasSize(33);
    }

    @Test
    void refusesBadKeysScopesAndIds() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PublicIds.of(new byte[17]))
                .withMessageContaining("17 bytes");
        assertThatIllegalArgumentException().isThrownBy(() -> PublicIds.of(null));
        assertThatIllegalArgumentException().isThrownBy(() -> ORDERS.scoped("\ud800"));
        assertThatIllegalArgumentException().isThrownBy(() -> ORDERS.encode(-1));
    }

    private static byte[] key(int first) {
        byte[] key = new byte[16];
        key[0] = (byte) first;
        return key;
    }

    @Test
    void afterAChangeOfKeyOldTextsDecodeAndNewOnesNameTheNewKey() {
        PublicIds added = ORDERS.withKey('a', key(1)).withKey('7', key(2));
        PublicIds changed = added.withCurrent('a');

        assertThat(added.encode(42)).isEqualTo(ORDERS.encode(42));
        assertThat(changed.encode(42)).isEqualTo("a" + reference(key(1), "order", 42));
        assertThat(changed.scoped("item").encode(42)).isEqualTo("a" + reference(key(1), "item", 42));
        assertThat(List.of(ORDERS.encode(42), changed.encode(42), "7" + reference(key(2), "order", 42)))
                .allMatch(text -> added.decode(text) == 42 && changed.decode(text) == 42);
    }

    @Test
    void removingAKeyEndsItsTextsRatherThanGiveThemToAnother() {
        PublicIds remaining = PublicIds.of('a', key(1)).scoped("order");
        PublicIds other = PublicIds.of('b', key(1)).scoped("order");

        for (long id = 0; id < 100; id++) {
            for (String text : List.of(
                    ORDERS.encode(id),
                    other.encode(id),
                    "a" + remaining.encode(id),
                    "A" + remaining.encode(id).substring(1))) {
                assertThatIllegalArgumentException().isThrownBy(() -> remaining.decode(text));
            }
        }
    }

    @Test
    void decodesAreCountedByKeyAcrossScopes() {
        PublicIds ring = PublicIds.of(key(0)).withKey('a', key(1)).withKey('b', key(2));
        PublicIds items = ring.withCurrent('a').scoped("item");

        ring.decode(ring.encode(1));
        items.decode(items.encode(1));
        items.decode(items.encode(2));
        assertThatIllegalArgumentException().isThrownBy(() -> items.decode("bzzzzzzzzzzz"));

        assertThat(ring.decodeCounts()).isEqualTo(Map.of("", 1L, "a", 2L, "b", 0L));
    }

    @Test
    void refusesBadLabels() {
        PublicIds ring = ORDERS.withKey('a', key(1));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> ring.withKey('a', key(2)))
                .withMessageContaining("taken");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ring.withKey('A', key(2)))
                .withMessageContaining("0-9 and a-z");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ring.withCurrent('b'))
                .withMessageContaining("label b");
        assertThatIllegalArgumentException().isThrownBy(() -> PublicIds.of('-', key(2)));
    }

    @Test
    void isThreadSafe() throws Exception {
        Callable<List<String>> encodeAll =
                () -> LongStream.range(0, 5000).mapToObj(ORDERS::encode).toList();
        List<String> expected = encodeAll.call();
        ExecutorService pool = Executors.newFixedThreadPool(64);
        for (Future<List<String>> result : pool.invokeAll(Collections.nCopies(64, encodeAll))) {
            assertThat(result.get()).isEqualTo(expected);
        }
        pool.shutdown();
    }
}
