export const PAGE_BYTES = 65_536;

/** In a job's memory, this much comes before the `memoryKiB` that it asked for. */
export const RESERVED_KIB = 528;

/**
 * 4 GiB less RESERVED_KIB: a larger job needs a 64-bit build. Written out, since a bundler may keep
 * an unused subtraction.
 */
export const MAX_32_BIT_KIB = 4_193_776;
