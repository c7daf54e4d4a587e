package dev.firn.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.IdLayout;
import dev.firn.PublicIds;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.fpe.FPEFF1Engine;
import org.bouncycastle.crypto.params.FPEParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.sqids.Sqids;

/** Time to convert one ID, with a key of 32 bytes. The texts vary, so that the processor cannot learn one. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class PublicIdCalls {
    private static final int TEXTS = 4096;

    public enum Library {
        FIRN,
        FIRN_WITH_A_PREFIX,
        SQIDS,
        BOUNCY_CASTLE
    }

    @Param
    public Library library;

    private LongFunction<String> encoder;
    private ToLongFunction<String> decoder;
    private String[] texts;
    private long id = IdLayout.DEFAULT.minIdAt(Instant.now());

    @Setup
    public void prepare() {
        switch (library) {
            case FIRN -> {
                PublicIds orders = PublicIds.of(new byte[32]).scoped("order");
                encoder = orders::encode;
                decoder = orders::decode;
            }
            case FIRN_WITH_A_PREFIX -> {
                PublicIds orders = PublicIds.of(new byte[32]).scoped("order").prefixed("ord");
                encoder = orders::encode;
                decoder = orders::decode;
            }
            case SQIDS -> {
                Sqids sqids = Sqids.builder().build();
                encoder = id -> sqids.encode(List.of(id));
                decoder = text -> sqids.decode(text).get(0);
            }
            case BOUNCY_CASTLE -> {
                FPEFF1Engine forwards = engine(true);
                FPEFF1Engine backwards = engine(false);
                encoder = id -> Long.toHexString(apply(forwards, id));
                decoder = text -> apply(backwards, Long.parseUnsignedLong(text, 16));
            }
        }
        texts = LongStream.range(id, id + TEXTS).mapToObj(encoder).toArray(String[]::new);
        if (decoder.applyAsLong(texts[0]) != id) {
            throw new IllegalStateException(library + " does not decode its own text");
        }
    }

    @Benchmark
    public String encode() {
        return encoder.apply(id++);
    }

    @Benchmark
    public long decode() {
        return decoder.applyAsLong(texts[(int) id++ & (TEXTS - 1)]);
    }

    /** In radix 256, which spares it the single bits of Firn's radix 2. */
    private static FPEFF1Engine engine(boolean encrypting) {
        FPEFF1Engine engine = new FPEFF1Engine();
        engine.init(encrypting, new FPEParameters(new KeyParameter(new byte[32]), 256, "order".getBytes(UTF_8)));
        return engine;
    }

    private static long apply(FPEFF1Engine engine, long number) {
        byte[] out = new byte[Long.BYTES];
        engine.processBlock(ByteBuffer.allocate(Long.BYTES).putLong(number).array(), 0, Long.BYTES, out, 0);
        return ByteBuffer.wrap(out).getLong();
    }

    /** What no FF1 on the JDK's AES can do without: ten blocks, each of which needs the one before, here with no work between them. */
    @State(Scope.Thread)
    public static class Floor {
        private final byte[] first = new byte[16];
        private final byte[] second = new byte[16];
        private Cipher aes;

        @Setup
        @SuppressWarnings("InsecureCryptoUsage")
        public void prepare() throws GeneralSecurityException {
            aes = Cipher.getInstance("AES/ECB/NoPadding");
            aes.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[32], "AES"));
        }

        @Benchmark
        public byte[] tenBlocks() throws GeneralSecurityException {
            for (int i = 0; i < 5; i++) {
                aes.doFinal(first, 0, 16, second, 0);
                aes.doFinal(second, 0, 16, first, 0);
            }
            return first;
        }
    }
}
