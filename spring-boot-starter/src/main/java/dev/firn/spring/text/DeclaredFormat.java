package dev.firn.spring.text;

import dev.firn.IdGenerationException;
import dev.firn.PublicIds;
import dev.firn.TypedId;
import dev.firn.internal.json.Digits;
import dev.firn.spring.PublicId;
import java.util.OptionalLong;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The format of a {@code long} or a typed ID that is declared with one {@link PublicId}, or with none. */
final class DeclaredFormat implements IdFormat {
    private final IdFormats formats;
    private final Class<?> type;
    private final @Nullable PublicId publicId;
    /** Found at the first use, when the key is sure to be there. Threads that race find the same. */
    private @Nullable PublicIds keys;

    DeclaredFormat(IdFormats formats, Class<?> type, @Nullable PublicId publicId) {
        this.formats = formats;
        this.type = type;
        this.publicId = publicId;
    }

    @Override
    public String write(Object id) {
        long value = valueOf(id);
        if (publicId != null) {
            return keysOf(publicId).encode(value);
        }
        // A public type may stand where only its interface is declared.
        PublicId own = id.getClass() == type
                ? null
                : formats.annotationsOf(id.getClass()).onClass();
        return own == null ? Long.toString(value) : keysFor(own).encode(value);
    }

    @Override
    public Object writeStored(Object id) {
        return IdFormats.isTyped(type) ? Long.toString(valueOf(id)) : id;
    }

    private static long valueOf(Object id) {
        return id instanceof TypedId typed ? typed.value() : (Long) id;
    }

    @Override
    public Object read(String text) {
        if (publicId == null) {
            return readNumber(text);
        }
        OptionalLong raw = Digits.parse(text);
        return idOf(raw.isPresent() && formats.acceptsRaw(raw.getAsLong()) ? raw.getAsLong() : decode(publicId, text));
    }

    @Override
    public Object readNumber(String digits) {
        OptionalLong raw = Digits.parse(digits);
        if (raw.isPresent() && (publicId == null || formats.acceptsRaw(raw.getAsLong()))) {
            return idOf(raw.getAsLong());
        }
        if (publicId == null) {
            throw Digits.refusal(type);
        }
        // This fails, and says whether the number or a missing key is the cause.
        return idOf(decode(publicId, ""));
    }

    @Override
    public Object readStored(String text) {
        OptionalLong raw = Digits.parse(text);
        return raw.isPresent() ? idOf(raw.getAsLong()) : read(text);
    }

    @Override
    public boolean isPublic() {
        return publicId != null;
    }

    @Override
    public boolean isAlwaysDigits(Object id) {
        return publicId == null && id.getClass() == type;
    }

    @Override
    public String prefix() {
        return publicId == null ? "" : publicId.prefix();
    }

    private long decode(PublicId publicId, String text) {
        if (formats.isOutsideAContext()) {
            return OpenContexts.decode(publicId, text);
        }
        PublicIds scoped = keysOf(publicId);
        try {
            return scoped.decode(text);
        } catch (IllegalArgumentException e) {
            boolean otherPrefix = !prefix().isEmpty() && text.contains("_") && !text.startsWith(prefix() + "_");
            throw otherPrefix ? new OtherPrefixException(e.getMessage()) : e;
        }
    }

    private PublicIds keysOf(PublicId publicId) {
        PublicIds found = keys;
        if (found == null) {
            found = keysFor(publicId);
            keys = found;
        }
        return found;
    }

    private PublicIds keysFor(PublicId publicId) {
        try {
            return formats.scopes().of(publicId);
        } catch (IdGenerationException e) {
            throw new IllegalStateException(e.getMessage());
        }
    }

    private Object idOf(long value) {
        if (!IdFormats.isTyped(type)) {
            return value;
        }
        LongFunction<?> factory = formats.factoryOf(type);
        try {
            return factory.apply(value);
        } catch (RuntimeException e) {
            // The constructor's own message may quote the raw ID, and can reach the caller.
            throw new IllegalArgumentException(
                    "The text is no " + type.getSimpleName() + "." + (publicId == null ? " " + e.getMessage() : ""));
        }
    }
}
