package dev.firn;

import org.jspecify.annotations.Nullable;

/** What a caller that has run out of lease can ask of the side that renews it. */
interface Renewer {
    /** Asks for an attempt now. */
    void wake();

    /** Returns why the latest attempt failed, or null if it did not. */
    @Nullable
    Refusal trouble();
}
