/** WebAssembly counts memory in pages of this size. */
export const PAGE_BYTES = 65_536;
