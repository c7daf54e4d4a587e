package dev.firn.internal.mint;

import dev.firn.IdLayout;
import dev.firn.internal.clock.Ticks;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The position of the last ID minted under one grant: a set of workers, and the ticks from a floor to a ceiling.
 *
 * <p>A position is an ID with the index of a worker in place of the worker, so adding one runs through the sequence
 * and then on to the next worker. It lives in one atomic word.
 *
 * <p>Invariant: the word only grows until it is sealed, and a position is given out only by the compare-and-set that
 * moves the word onto or over it. So no position is given twice, none lies outside the grant (the ceiling only rises),
 * and none is given after {@link #seal}. No clock is read here: whatever tick a caller offers, this holds.
 */
public final class Cursor {
    /** What {@link #successor} returns if the offered tick cannot be used. */
    static final long NONE = -1;

    public static final long SEALED = Long.MIN_VALUE;

    private static final VarHandle POSITION;

    static {
        try {
            POSITION = MethodHandles.lookup().findVarHandle(Cursor.class, "position", long.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    private final int tickShift;
    private final int sequenceBits;
    private final long slotsPerWorker;
    private final long slotMask;
    private final long lastSlot;
    /** By worker index, what to add to a position to make it an ID. */
    private final long[] offsets;

    /** A copy of the first offset. Most generators have one worker, and then need no array access. */
    private final long firstOffset;

    private final List<Integer> rowKeys;
    private final boolean mayLead;
    private final long lastTickOfLayout;
    private final long floorTick;
    private final long inheritedTick;
    private final long start;
    /** Written once a tick, by the one thread that moves the position out of it. */
    private final AtomicLong issuedInPastTicks = new AtomicLong();

    private volatile long position;
    private volatile long ceilingTick = -1;
    private volatile long positionWhenSealed;

    /**
     * Creates a cursor that is full at the tick before the floor.
     *
     * @param lowestTick at or above the grant's floor
     * @param inheritedTick the last tick that this generator minted under earlier grants, or -1
     */
    Cursor(IdLayout layout, Grant grant, long lowestTick, long inheritedTick) {
        rowKeys = grant.rowKeys();
        mayLead = grant.mayLead();
        Ticks ticks = new Ticks(layout);
        tickShift = ticks.shift();
        sequenceBits = layout.sequenceBits();
        slotsPerWorker = 1L << sequenceBits;
        slotMask = (1L << tickShift) - 1;
        lastSlot = ((long) rowKeys.size() << sequenceBits) - 1;
        offsets = new long[rowKeys.size()];
        Arrays.setAll(offsets, index -> (long) (rowKeys.get(index) - index) << sequenceBits);
        firstOffset = offsets[0];
        lastTickOfLayout = ticks.last();
        this.inheritedTick = inheritedTick;
        floorTick = Math.min(Math.max(lowestTick, inheritedTick + 1), lastTickOfLayout + 1);
        boolean firstIdWouldBeZero = floorTick == 0 && firstOffset == 0;
        start = firstIdWouldBeZero ? 0 : (floorTick - 1) << tickShift | lastSlot;
        position = start;
        raiseCeiling(grant.ceilingTick());
    }

    public long read() {
        return position;
    }

    /** Returns the position after {@code seen} if it can be minted in {@code tick}, or else {@link #NONE}. */
    long successor(long seen, long tick) {
        if (seen == SEALED || tick > ceilingTick) {
            return NONE;
        }
        long seenTick = seen >> tickShift;
        if (tick == seenTick) {
            return (seen & slotMask) < lastSlot ? seen + 1 : NONE;
        }
        return tick > seenTick ? tick << tickShift : NONE;
    }

    boolean isFull(long seen) {
        return (seen & slotMask) == lastSlot;
    }

    /** Returns how many positions the tick has from {@code first} on. */
    long room(long first) {
        return lastSlot - (first & slotMask) + 1;
    }

    /** Takes every position from the successor of {@code seen} to {@code last}, unless another thread came first. */
    boolean advance(long seen, long last) {
        if (!POSITION.compareAndSet(this, seen, last)) {
            return false;
        }
        if ((seen ^ last) > slotMask) {
            issuedInPastTicks.addAndGet(issuedInTickOf(seen));
        }
        return true;
    }

    long idAt(long position) {
        long slot = position & slotMask;
        return position + (slot < slotsPerWorker ? firstOffset : offsets[(int) (slot >>> sequenceBits)]);
    }

    /** Writes the IDs of {@code count} positions of one tick. */
    void fill(long[] ids, int from, int count, long first) {
        for (int done = 0; done < count; ) {
            long id = idAt(first + done);
            long leftOnWorker = slotsPerWorker - (id & (slotsPerWorker - 1));
            int end = from + done + (int) Math.min(count - done, leftOnWorker);
            for (int i = from + done; i < end; i++) {
                ids[i] = id++;
            }
            done = end - from;
        }
    }

    /** Called by one thread at a time, and only with a ceiling whose commit is confirmed. */
    public void raiseCeiling(long tick) {
        ceilingTick = Math.max(ceilingTick, Math.min(tick, lastTickOfLayout));
    }

    /** Ends minting for good. */
    public synchronized void seal() {
        for (long seen = position; seen != SEALED; seen = position) {
            positionWhenSealed = seen;
            POSITION.compareAndSet(this, seen, SEALED);
        }
    }

    /** Returns the grant as far as this cursor can use it. */
    public Grant grant() {
        return new Grant(rowKeys, floorTick, ceilingTick, mayLead);
    }

    boolean mayLead() {
        return mayLead;
    }

    public long floorTick() {
        return floorTick;
    }

    public long ceilingTick() {
        return ceilingTick;
    }

    /** Returns the last tick that the generator had minted at {@code seen}, under any grant, or -1. */
    public long lastTick(long seen) {
        long last = unsealed(seen);
        return last == start ? inheritedTick : last >> tickShift;
    }

    /** Returns the IDs minted under this grant. While other threads mint, one tick may be missing for a moment. */
    public long issued() {
        long past = issuedInPastTicks.get();
        return past + issuedInTickOf(unsealed(position));
    }

    private long issuedInTickOf(long position) {
        boolean inStartTick = position >> tickShift == start >> tickShift;
        return inStartTick ? position - start : (position & slotMask) + 1;
    }

    private long unsealed(long seen) {
        return seen == SEALED ? positionWhenSealed : seen;
    }
}
