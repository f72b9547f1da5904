// What a session keeps in its workspace. src/c/hash.h is the other side.
//
//   config | state | option bytes | scratch room | window | padding room

export const CONFIG_BYTES = 64;

/** Where the options begin, after the output's length and three constants. Each takes two words. */
export const FIRST_OPTION_WORD = 4;

/** Small enough to stay in cache. */
export const WINDOW_BYTES = 65_536;

/** Trees are hashed in spans of this length: HASH_SPAN. */
export const SPAN_BYTES = 65_536;

/** The most bytes of chaining values that a span gives: HASH_MAX_SPAN_VALUES. */
export const MAX_SPAN_VALUES = 512;

export const PADDING_ROOM = 512;

/** 1 MiB: under 128 KiB of state, the longest loan of the window, and options. */
export const WORKSPACE_BYTES = 0x10_0000;

/** Options that are longer than this together get a larger workspace, for one use. */
export const MAX_OPTION_BYTES = 0x4_0000;
