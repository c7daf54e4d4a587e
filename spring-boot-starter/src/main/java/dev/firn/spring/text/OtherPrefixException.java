package dev.firn.spring.text;

import org.jspecify.annotations.Nullable;

/** A client has sent the public ID of another kind of thing. The message names the right prefix, and is fit to be shown. */
public final class OtherPrefixException extends IllegalArgumentException {
    OtherPrefixException(@Nullable String message) {
        super(message);
    }
}
