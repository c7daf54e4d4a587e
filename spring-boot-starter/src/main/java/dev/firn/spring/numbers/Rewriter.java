package dev.firn.spring.numbers;

/** Rewrites one body as it is written, in pieces that may end anywhere. */
interface Rewriter {
    /** Rewrites the next piece. Its end may be held back for the following one, unless it is the last. */
    byte[] rewrite(byte[] piece, boolean last);

    /** Tells whether the body cannot end here, so that a flush need not give up what is held back. */
    boolean expectsMore();
}
