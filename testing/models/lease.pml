/*
 * The lease and the failover guard, for the model checker Spin. ./check runs it.
 *
 * The question is whether two holders of one worker can both mint at one tick, X. The protocol only ever compares stored
 * times and takes their maximum or minimum, so each is kept as one bit: whether it lies at or after X.
 *
 * Bounds: one worker, HOLDERS leases, one backup at a time, and the times below. Renewals and losses are unlimited.
 * A worker may be taken at any moment, which covers every expiry and every pause. At each reading, any one of a
 * generator's three clocks may show any time, and the other two differ by up to SKEW. All leases have one length.
 */
#define HOLDERS 3
#define LEASE   1
#define SKEW    1
#define MARGIN  (2 * SKEW)
#define X       4

/* -DWEAKENED=name takes one rule away. */
mtype = {
    NOTHING,
    MINTS_BEFORE_THE_COMMIT, MARK_FOUND_IGNORED, HOLDER_NOT_CHECKED, RENEWAL_LOWERS_MARK,
    RELEASE_WITHOUT_SEALING, RELEASE_BELOW_MARK_FOUND,
    NO_GUARD, SURVIVOR_RENEWS_IN_PLACE, NO_MARGIN, CEILING_BEYOND_THE_LONGEST_LEASE, DATABASE_CLOCK_ALONE, FAST_CLOCK_NOT_CAPPED,
    HIGHEST_CEILING_OF_ANOTHER_HISTORY, HIGHEST_CEILING_NOT_TRACKED, NO_WITNESS
};
#define weak(rule) (WEAKENED == rule)
#define min(a, b)  ((a) < (b) -> (a) : (b))
#define max(a, b)  ((a) > (b) -> (a) : (b))

typedef Database {
    byte holder;
    bit  mark;
    bit  not_before;
    bit  lost;             /* the database shows a loss that nobody has recorded */
    bit  highest_ceiling;
    bit  knows_highest
};

Database db, backup;
hidden Database former;
bit  silently_restored;    /* a restore left no trace, so only a witness can tell */
byte now;
byte started;              /* holders are alike, so they start in order */
byte minter;               /* who has minted at X */
byte wall, database, carried, agreed;

inline copy(from, to) {
    to.holder = from.holder; to.mark = from.mark; to.not_before = from.not_before;
    to.lost = from.lost; to.highest_ceiling = from.highest_ceiling; to.knows_highest = from.knows_highest
}

inline right(clock) { if :: clock = now :: clock = now + SKEW fi }
/* Every rule is monotonic in each clock, so the extremes stand for all wrong times. */
inline wrong(clock) { if :: clock = 0 :: clock = 2 * X fi }

inline read_clocks() {
    if
    :: wrong(wall); right(database); right(carried)
    :: right(wall); wrong(database); right(carried)
    :: right(wall); right(database); wrong(carried)
    fi;
    agreed = (weak(DATABASE_CLOCK_ALONE) -> database : max(min(wall, database), min(max(wall, database), carried)))
}

#define witnesses (confirmed && !db.mark && !db.not_before)

inline record_any_loss() {
    if
    :: db.lost || (witnesses && !weak(NO_WITNESS)) ->
        bound = (agreed + LEASE + (weak(NO_MARGIN) -> 0 : MARGIN) >= X);
        if
        :: db.lost && db.knows_highest && db.highest_ceiling >= confirmed -> bound = db.highest_ceiling
        :: else
        fi;
        db.not_before = db.not_before || confirmed || bound;
        db.highest_ceiling = (db.knows_highest && db.highest_ceiling) || db.not_before || db.mark;
        db.knows_highest = true;
        db.lost = false;
        bound = 0
    :: else
    fi;
    silently_restored = false
}

/* Writes the ceiling as the mark, commits, and replies. The reply may be lost. */
inline extend(obeys_guard) {
    ceiling = ((weak(FAST_CLOCK_NOT_CAPPED) -> wall : min(wall, agreed + SKEW))
               + LEASE + (weak(CEILING_BEYOND_THE_LONGEST_LEASE) -> 1 : 0) >= X);
    if
    :: db.mark = (weak(RENEWAL_LOWERS_MARK) && db.holder == _pid -> ceiling : db.mark || ceiling);
       db.highest_ceiling = db.highest_ceiling || (ceiling && !weak(HIGHEST_CEILING_NOT_TRACKED));
       db.holder = _pid
    :: weak(MINTS_BEFORE_THE_COMMIT)
    fi;
    if
    :: confirmed = confirmed || ceiling;
       may_mint = may_mint || (ceiling && (!found || weak(MARK_FOUND_IGNORED)) && !(db.not_before && obeys_guard))
    :: skip
    fi;
    ceiling = 0
}

inline forget_clocks() { wall = 0; database = 0; carried = 0; agreed = 0 }

active proctype world() {
    db.knows_highest = true;
    copy(db, backup);
end: do
    :: atomic { now + LEASE < X -> now++ }
    :: atomic { !silently_restored -> copy(db, backup) }
    /* A failover, a restore or a recovery. The history that is left may become the backup, and so return later. */
    :: atomic { !silently_restored ->
        copy(db, former); copy(backup, db);
        if :: copy(former, backup) :: skip fi;
        db.lost = true;
        db.knows_highest = weak(HIGHEST_CEILING_OF_ANOTHER_HISTORY)
    }
    /* The tables are emptied. */
    :: atomic { !silently_restored -> db.holder = 0; db.mark = 0; db.not_before = 0; db.lost = true }
    /* A restore that leaves no trace. It is covered only if a witness is the first to reach it. */
    :: atomic { !backup.lost -> copy(backup, db); silently_restored = true }
    od
}

active [HOLDERS] proctype generator() {
    bit found, confirmed, may_mint, ceiling, bound;

end_acquire:
    atomic { !silently_restored && started == _pid - 1 ->
        started++;
        read_clocks(); record_any_loss();
        found = db.mark;
        extend(!weak(NO_GUARD));
        forget_clocks()
    };
    do
    :: atomic { may_mint -> assert(minter == 0 || minter == _pid); minter = _pid }
    :: atomic { !silently_restored || witnesses ->
        read_clocks(); record_any_loss();
        if
        :: db.holder == _pid || weak(HOLDER_NOT_CHECKED) -> extend(!weak(NO_GUARD) && !weak(SURVIVOR_RENEWS_IN_PLACE))
        :: else
        fi;
        forget_clocks()
    }
    :: atomic { may_mint = may_mint && weak(RELEASE_WITHOUT_SEALING); confirmed = 0; break }
    od;
    /* The release may arrive at any later time. */
end_release:
    atomic { db.holder == _pid && !silently_restored ->
        db.mark = (minter == _pid || (found && !weak(RELEASE_BELOW_MARK_FOUND)));
        db.holder = 0;
        found = 0
    };
end_mint:
    atomic { may_mint -> assert(minter == 0 || minter == _pid); minter = _pid }
}
