// The memory of a hash kernel. src/c/hash.h is the other side.
//
//   stack | constants | config | state | option bytes | window | padding room

export const CONFIG_BYTES = 64;

/** Before it come the output's length and three constants. Each option then takes two words. */
export const FIRST_OPTION_WORD = 4;

/** Small enough to stay in cache. It is HASH_SPAN too. */
export const WINDOW_BYTES = 65_536;

export const PADDING_ROOM = 512;

/** A memory that long options have grown by more than this is let go after its use. */
export const MAX_GROWTH_BYTES = 0x10_0000;
