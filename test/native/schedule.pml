/* The protocol of src/ts/task/schedule.ts, for the model checker spin. Each access to the shared
 * words is one step, as Atomics are sequentially consistent. A wait has no timeout here, so the
 * protocol must not need one.
 *
 * Given by -D: THREADS, ROUNDS, LANES and PIECES; and at most one of the planted faults below.
 */
#define TOTAL (ROUNDS * PIECES * LANES)
#define CLOSED 255
#define VISITING 254

byte NEXT;
byte slots[THREADS]; /* The part that each thread holds, plus one. */

/* What the protocol cannot see, and the assertions are about. */
bool finished[TOTAL];
bool inMemory[THREADS];
bool isWiping; /* From here on the memory is wiped, and then serves another job. */
bool hasDied; /* The job has failed then, and its result is never used. */
byte unvacated; /* The slot of a dead helper, until the owner hears of it. */

inline waitsForPartsBelow(end) {
  atomic { word = 0; waited = false }
  do
  :: atomic { word == THREADS -> word = 0; break }
  :: else ->
    held = slots[word];
    if
    :: held == 0 || held > end -> atomic { word++; held = 0 }
    :: else ->
      /* Meanwhile the owner reads its messages, and one may be of a death. */
      if
      :: slots[word] != held
      :: thread == 0 && unvacated -> atomic { slots[unvacated] = 0; unvacated = 0 }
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
    inMemory[thread] = true
  }
}

/* Clears values that are not read again, so that they do not multiply the states. */
inline forget() { d_step { next = 0; word = 0; waited = false } }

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
    bound = 0;
    if
    :: waited
    :: !waited && next == TOTAL ->
      atomic { for (word : 0 .. TOTAL - 1) { assert(finished[word] || hasDied || NEXT == CLOSED) } };
      break
    :: else ->
#ifndef FAULT_CLAIM_FIRST
      slots[thread] = next + 1;
#endif
      atomic { waited = NEXT != next; NEXT = (waited -> NEXT : next + 1) }
      if
      :: !waited ->
#ifdef FAULT_CLAIM_FIRST
        slots[thread] = next + 1;
#endif
        beginPart();
        if
        :: atomic { finished[next] = true; inMemory[thread] = false }
        :: atomic { NEXT == CLOSED -> inMemory[thread] = false }
        :: atomic { thread == 0 -> inMemory[thread] = false; goto abandoned }
        :: atomic { thread > 0 && !hasDied -> hasDied = true; inMemory[thread] = false; goto abandoned }
        fi
      :: else
#ifdef FAULT_KEEP_SLOT
        -> break
#endif
      fi;
      forget();
      slots[thread] = 0
    fi;
    forget()
  od;
  forget()
}

/* A helper instantiates the kernel, which writes its constants into the memory. It may be late. */
inline visit() {
#ifdef FAULT_VISIT_UNSEEN
  waited = NEXT == CLOSED;
#elif defined FAULT_LOOK_FIRST
  waited = NEXT == CLOSED;
  slots[thread] = VISITING;
#else
  slots[thread] = VISITING;
  waited = NEXT == CLOSED;
#endif
  if
  :: !waited ->
    atomic { assert(!isWiping); inMemory[thread] = true };
    inMemory[thread] = false
  :: else
  fi;
  atomic { slots[thread] = 0; waited = false }
}

/* It may arrive at any time, and leave and come back, as another worker takes its slot. */
proctype helper(byte thread) {
  byte next, word, held, bound;
  bool waited;
end:
  do
  :: true -> visit(); work()
  :: true -> goto gone
  od;
abandoned:
  forget();
  unvacated = thread;
gone:
  skip
}

init {
  byte thread, next, word, held, bound;
  bool waited;
  atomic { for (word : 1 .. THREADS - 1) { run helper(word) } }
  work();

abandoned: /* close, which ends every job. */
  forget();
#ifdef FAULT_LEAVE_OPEN
  if :: NEXT == TOTAL :: else -> NEXT = CLOSED fi;
#else
  NEXT = CLOSED;
#endif
  slots[0] = 0;
  do
  :: waitsForPartsBelow(VISITING);
    if :: !waited -> break :: else fi
  od;
  atomic { for (word : 0 .. THREADS - 1) { assert(!inMemory[word]) }; isWiping = true }
}
