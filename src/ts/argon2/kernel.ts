// The functions of src/c/argon2/argon2.h, and the layout of the memory that they work in:
//
//   constants | state | window | a stack for each seat | matrix

export interface Argon2Kernel {
  readonly __stack_pointer: WebAssembly.Global;
  argon2_init(
    state: number,
    matrix: number,
    lanes: number,
    tagLength: number,
    memoryKiB: number,
    passes: number,
    version: number,
    type: number,
  ): void;
  argon2_announce(state: number, inputLength: number): void;
  argon2_absorb(state: number, piece: number, pieceLength: number): void;
  argon2_start(state: number): void;
  argon2_fill(
    state: number,
    pass: number,
    slice: number,
    lane: number,
    lanes: number,
    first: number,
    end: number,
  ): void;
  argon2_wipe_blocks(state: number, lane: number, lanes: number, first: number, end: number): void;
  argon2_squeeze(state: number, out: number, capacity: number): number;
  wipe(start: number, length: number): void;
}

export const SLICES = 4;
export const LANES_AT_ONCE = 2;

/** The kernel's constants end below this address. */
export const STATE = 4096;

/** Inputs and the tag cross through here, so their length takes no memory from the matrix. */
export const WINDOW = 8192;
export const WINDOW_BYTES = 8192;

const STACKS = 16_384;

/** The deepest call takes under 6 KiB. */
const STACK_BYTES = 8192;

/** As many as there are stacks in RESERVED_KIB. */
export const MAX_SEATS = 64;

/** Stacks grow downwards. */
export function stackTop(seat: number): number {
  return STACKS + STACK_BYTES + seat * STACK_BYTES;
}
