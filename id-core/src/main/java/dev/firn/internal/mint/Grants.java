package dev.firn.internal.mint;

import dev.firn.internal.settings.MintSettings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * The grants of one generator, in order. The cursor mints under one of them. After a loss others may be queued, which
 * begin after a gap in time.
 *
 * <p>Invariant: a cursor is sealed before the next one is installed, and the next one starts after its last tick. So IDs
 * increase across grants, and none is minted after {@link #close}.
 */
public final class Grants {
    private final MintSettings settings;
    private final Deque<Grant> later = new ArrayDeque<>();
    private volatile Cursor current;
    private volatile boolean closed;
    private long issuedUnderEarlierGrants;
    private long issuedWhenLastAsked;

    public Grants(MintSettings settings) {
        this.settings = settings;
        current = new Cursor(settings.layout(), new Grant(List.of(0), 0, -1, false), 0, -1);
        current.seal();
    }

    public Cursor current() {
        return current;
    }

    /**
     * Adds confirmed time. It extends the latest grant if it has the same workers and leaves no gap.
     *
     * @param pastTick grants that end before this are of no more use
     */
    public synchronized void add(Grant grant, long pastTick) {
        Grant latest = later.peekLast();
        if (current.read() == Cursor.SEALED) {
            install(grant);
        } else if (latest == null && continues(current.grant(), grant)) {
            current.raiseCeiling(grant.ceilingTick());
        } else if (latest != null && continues(latest, grant)) {
            later.removeLast();
            later.add(new Grant(
                    latest.rowKeys(),
                    latest.floorTick(),
                    Math.max(latest.ceilingTick(), grant.ceilingTick()),
                    latest.mayLead()));
        } else if (!grant.isEmpty()) {
            later.removeIf(unused -> unused.ceilingTick() < pastTick);
            later.add(grant);
        }
    }

    /**
     * Tells whether a grant can be merged into an earlier one, so that the result covers only ticks that one of the two
     * does.
     */
    private static boolean continues(Grant earlier, Grant grant) {
        return earlier.rowKeys().equals(grant.rowKeys())
                && grant.floorTick() <= Math.max(earlier.floorTick(), earlier.ceilingTick() + 1);
    }

    /** Moves on from a cursor that has no room for a tick. Returns whether there is another to try. */
    synchronized boolean moveOn(Cursor spent, long tick) {
        if (!spent.equals(current) || (tick <= spent.ceilingTick() && spent.read() != Cursor.SEALED)) {
            return true;
        }
        // If the clock has jumped past all queued grants, they are kept for when it comes back.
        if (later.isEmpty() || lastCeilingTick() < tick) {
            return false;
        }
        install(later.remove());
        return true;
    }

    /** Replaces the current cursor. After {@link #close} the new one is sealed before any thread can see it. */
    private void install(Grant grant) {
        current.seal();
        issuedUnderEarlierGrants += current.issued();
        Cursor next = new Cursor(
                settings.layout(), grant, Math.max(grant.floorTick(), settings.lowestFloorTick()), lastTick());
        if (closed) {
            next.seal();
        }
        current = next;
    }

    /** Ends every grant so far. */
    public synchronized void revoke() {
        current.seal();
        later.clear();
    }

    public synchronized void close() {
        closed = true;
        revoke();
    }

    public boolean isClosed() {
        return closed;
    }

    public long lastTick() {
        Cursor cursor = current;
        return cursor.lastTick(cursor.read());
    }

    /** Returns the grants that can still be used, in order. */
    public synchronized List<Grant> live() {
        List<Grant> live = new ArrayList<>(later);
        if (current.read() != Cursor.SEALED) {
            live.add(0, current.grant());
        }
        return live;
    }

    /** Returns the last tick that can be used without another grant, or -1. */
    public synchronized long lastCeilingTick() {
        long last = current.read() == Cursor.SEALED ? -1 : current.ceilingTick();
        for (Grant grant : later) {
            last = Math.max(last, grant.ceilingTick());
        }
        return last;
    }

    /** Returns the number of IDs minted. It never falls, because it is published as a counter. */
    public synchronized long issued() {
        issuedWhenLastAsked = Math.max(issuedWhenLastAsked, issuedUnderEarlierGrants + current.issued());
        return issuedWhenLastAsked;
    }
}
