// The numbers that govern the race of a kernel's builds, which race.ts explains.

/** A shorter input spends most of its time in JavaScript, whichever build it gets. */
export const MIN_COUNTED_BYTES = 1024;

/** A program that does less work than this never races. */
export const FIRST_HEAT_AFTER_BYTES = 0x200_0000;

/** Each heat waits for this many times as much work as the last, so they soon cost nothing. */
export const HEAT_SPACING = 1.5;

/** In these the engine optimises the builds, and the leader gets some laps that nothing interrupts. */
export const HEATS_BEFORE_A_CHANGE = 3;

/** BLAKE2b takes about half a millisecond for this, which the clock of most pages can still measure. */
export const LAP_BYTES = 0x8_0000;

/** A later build must take less than this share of an earlier one's time, so that noise decides nothing. */
export const WINNING_SHARE = 0.95;
