/* The protocol of src/ts/pool/schedule.ts, for the model checker spin. Each access to the shared
 * words is one step, as Atomics are sequentially consistent. A wait has no timeout here, so the
 * protocol must not need one.
 *
 * Given by -D: SEATS, ROUNDS, LANES and PIECES; and at most one of the planted faults below.
 */
#define TOTAL (ROUNDS * PIECES * LANES)
#define CLOSED 255

byte NEXT;
byte seats[SEATS]; /* The part that each thread holds, plus one. */

/* What the protocol cannot see, and the assertions are about. */
bool finished[TOTAL];
bool inMemory[SEATS];
bool isWiping;
bool hasDied; /* The job has failed then, and its result is never used. */
byte unvacated; /* The seat of a dead helper, until the owner hears of it. */

inline waitsForPartsBelow(end) {
  atomic { word = 0; waited = false }
  do
  :: word == SEATS -> break
  :: else ->
    held = seats[word];
    if
    :: held == 0 || held > end -> atomic { word++; held = 0 }
    :: else ->
      /* Meanwhile the owner reads its messages, and one may be of a death. */
      if
      :: seats[word] != held
      :: seat == 0 && unvacated -> atomic { seats[unvacated] = 0; unvacated = 0 }
      fi;
      atomic { waited = true; held = 0; word = 0; break }
    fi
  od
}

/* A part reads every earlier round, and the earlier pieces of its lane. */
inline beginPart() {
  atomic {
    assert(!isWiping && !finished[next]);
    for (word : 0 .. next - 1) {
      assert(finished[word] || hasDied ||
             (word / (PIECES * LANES) == next / (PIECES * LANES) && word % LANES != next % LANES))
    }
    word = 0;
    inMemory[seat] = true
  }
}

/* claimParts. It jumps to `abandoned` where a thread is stopped or dies inside a part. */
inline work() {
  do
  :: true -> break /* A helper is asked to leave, or the owner is stopped. */
  :: true ->
    next = NEXT;
    if :: next == CLOSED -> break :: else fi;
#ifdef FAULT_NO_BARRIER
    bound = (next >= LANES -> next - LANES + 1 : 0);
#else
    bound = (next / LANES % PIECES == 0 -> next - next % LANES : next - LANES + 1);
#endif
    waitsForPartsBelow(bound);
    if
    :: waited
    :: !waited && next == TOTAL ->
      atomic { for (word : 0 .. TOTAL - 1) { assert(finished[word] || hasDied || NEXT == CLOSED) } };
      break
    :: else ->
#ifndef FAULT_CLAIM_FIRST
      seats[seat] = next + 1;
#endif
      atomic { waited = NEXT != next; NEXT = (waited -> NEXT : next + 1) }
      if
      :: !waited ->
#ifdef FAULT_CLAIM_FIRST
        seats[seat] = next + 1;
#endif
        beginPart();
        if
        :: atomic { finished[next] = true; inMemory[seat] = false }
        :: atomic { NEXT == CLOSED -> inMemory[seat] = false }
        :: atomic { seat == 0 -> inMemory[seat] = false; goto abandoned }
        :: atomic { seat > 0 && !hasDied -> hasDied = true; inMemory[seat] = false; goto abandoned }
        fi
      :: else
#ifdef FAULT_KEEP_SEAT
        -> break
#endif
      fi;
      seats[seat] = 0
    fi
  od
}

/* It may arrive at any time, and leave and come back, as another worker takes its seat. */
proctype helper(byte seat) {
  byte next, word, held, bound;
  bool waited;
end:
  do
  :: true -> work()
  :: true -> goto gone
  od;
abandoned:
  unvacated = seat;
gone:
  skip
}

init {
  byte seat, next, word, held, bound;
  bool waited;
  atomic { for (word : 1 .. SEATS - 1) { run helper(word) } }
  work();

abandoned: /* close. */
  NEXT = CLOSED;
  seats[0] = 0;
  do
  :: waitsForPartsBelow(TOTAL);
    if :: !waited -> break :: else fi
  od;
  atomic { for (word : 0 .. SEATS - 1) { assert(!inMemory[word]) }; isWiping = true }
}
