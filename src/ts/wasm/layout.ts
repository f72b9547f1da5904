export const PAGE_BYTES = 65_536;

/** A hash kernel's stack, which comes first in its memory. scripts/kernels.js sets the same size. */
export const STACK_BYTES = 2048;

/** In a job's memory, this much comes before the `memoryKiB` that it asked for. */
export const RESERVED_KIB = 528;

/** The most that a job can ask of a 32-bit memory. A larger job needs a 64-bit build. */
export const MAX_32_BIT_KIB: number = 4_194_304 - RESERVED_KIB;
