export const PAGE_BYTES = 65_536;

/** A hash kernel's stack, which comes first in its memory. scripts/kernels.js sets the same size. */
export const STACK_BYTES = 2048;
