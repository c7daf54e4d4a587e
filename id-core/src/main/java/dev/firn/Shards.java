package dev.firn;

/** Spreads IDs over shards. {@code id % n} does not: at low traffic the sequence, in the low bits, is always 0. */
public final class Shards {
    private Shards() {}

    /**
     * Returns the shard of an ID, from 0 to {@code shards - 1}. No release will change the result. Adding a shard moves
     * its fair share of the IDs to it, and no others.
     *
     * @throws IllegalArgumentException if {@code id} is negative or {@code shards} is not positive
     */
    public static int of(long id, int shards) {
        if (id < 0 || shards < 1) {
            throw new IllegalArgumentException(
                    "id is " + id + " and shards is " + shards + ". Use an ID from 0 and at least 1 shard.");
        }
        // Jump consistent hash (Lamping and Veach, 2014).
        long state = mix(id);
        long shard = 0;
        for (long next = 0; next < shards; ) {
            shard = next;
            state = state * 2862933555777941757L + 1;
            next = (long) ((double) (shard + 1) * (0x1p31 / (double) ((state >>> 33) + 1)));
        }
        return (int) shard;
    }

    /** The output function of SplitMix64. */
    private static long mix(long id) {
        long bits = (id ^ (id >>> 30)) * 0xbf58476d1ce4e5b9L;
        bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
        return bits ^ (bits >>> 31);
    }
}
