/*
 * Minting in SQL, for the model checker Spin. ./check runs it. V9_06__mint_windows.sql explains the protocol.
 *
 * Each access to a sequence is a step of its own, so sessions interleave between any two.
 *
 * Bounds: SESSIONS sessions, windows of one tick with SIZE positions, a clock that runs to END, COUNTS numbers of the counter,
 * and one fault. The fault is a crash, which loses every write and may set the clock back by SKEW, or
 * a script that sets one sequence. A script does not put the counter back, or the window to a value that Firn once wrote.
 * The worker's mark lies in the past. The hash that ties a window to its shift is taken to have no collision.
 */
#define SESSIONS 2
#define SIZE     2
#define END      2
#define COUNTS   6
#define AHEAD    1
#define SKEW     1

/* -DWEAKENED=name takes one rule away. */
mtype = {
    NOTHING,
    POSITION_NOT_CHECKED, NO_LOCK, WINDOWS_OVERLAP, SHIFT_NOT_TIED_TO_WINDOW,
    NO_LIMIT_AHEAD, NO_LEAP_AFTER_A_CRASH, LEAP_WITHOUT_SKEW, SCRIPT_TRUSTED
};
#define weak(rule) (WEAKENED == rule)
#define max(a, b)  ((a) > (b) -> (a) : (b))
#define NO_SHIFT   99

typedef Sequences {
    byte  counter;
    short shift;
    byte  window;
    short tied_shift;      /* the shift that the window was written with */
    byte  highest_reading;
    bit   intact           /* Firn wrote the window, in this history */
};

Sequences seq;
byte now;
bit  began, locked, had_fault;
byte crashes;
byte watched;              /* the position that is checked, which may be any */
bit  minted;

active proctype world() {
    atomic { select (watched : 0 .. 11); seq.tied_shift = NO_SHIFT; seq.intact = true; began = true };
end: do
    :: atomic { now < END -> now++ }
    :: atomic { !had_fault ->
        had_fault = true;
        if
        :: seq.counter = 0; seq.shift = 0; seq.window = 0; seq.tied_shift = NO_SHIFT; seq.highest_reading = 0;
           seq.intact = weak(NO_LEAP_AFTER_A_CRASH);
           if :: now >= SKEW -> now = now - SKEW :: skip fi;
           locked = false;
           crashes++
        :: seq.shift++
        :: seq.shift--
        :: seq.counter++
        :: if :: seq.window = 0 :: seq.window = 1 :: seq.window = 3 fi;
           seq.tied_shift = NO_SHIFT; seq.intact = weak(SCRIPT_TRUSTED)
        fi
    }
    od
}

inline set_window(first, closed) {
    atomic { seq.counter < COUNTS -> seq.counter++; shift = (first + closed) * SIZE - seq.counter - 1 };
    seq.shift = shift;
    atomic { seq.window = first; seq.tied_shift = shift; seq.intact = true }
}

active [SESSIONS] proctype session() {
    byte  window, began_after;
    short tied_shift, shift, position;

    began;
    do
    :: {
        /* A session that has just connected checks the history before it mints. */
        do
        :: (began_after == 0 || seq.intact) ->
            atomic { window = seq.window; tied_shift = seq.tied_shift };
            shift = seq.shift;
            atomic { seq.counter < COUNTS ->
                if
                :: shift == tied_shift || (weak(SHIFT_NOT_TIED_TO_WINDOW) && tied_shift != NO_SHIFT) ->
                    seq.counter++;
                    position = shift + seq.counter;
                    if
                    :: position == watched && (position / SIZE == window || weak(POSITION_NOT_CHECKED)) ->
                        assert(!minted);
                        minted = true
                    :: else
                    fi
                :: else
                fi;
                window = 0; tied_shift = 0; shift = 0; position = 0
            }
        /* The slow path. A session that does not get the lock only sleeps. */
        :: atomic { !locked || weak(NO_LOCK) -> locked = true };
            if
            :: atomic { !seq.intact ->
                   seq.highest_reading = max(seq.highest_reading, now);
                   window = seq.highest_reading + AHEAD + (weak(LEAP_WITHOUT_SKEW) -> 0 : SKEW) };
               set_window(window, 1)
            :: atomic { seq.intact ->
                   seq.highest_reading = max(seq.highest_reading, now);
                   window = max(seq.window + (weak(WINDOWS_OVERLAP) -> 0 : 1), now) };
               if
               :: window <= seq.highest_reading + AHEAD || weak(NO_LIMIT_AHEAD) -> set_window(window, 0)
               :: else
               fi
            fi;
            atomic { locked = false; window = 0; shift = 0 }
        od
    } unless {
        atomic { began_after < crashes -> began_after = crashes; window = 0; tied_shift = 0; shift = 0 }
    }
    od
}
