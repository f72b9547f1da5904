// An engine allows only so many memories: Chromium 124 for all the tabs and workers of a process, and
// Node as many as fit in its address space, at 8 to 10 GiB each.

/** WebAssembly counts memory in pages of this size. */
export const PAGE_BYTES = 65_536;

const releasers = /* @__PURE__ */ new Set<() => void>();

/** `release` drops a memory that this thread only keeps for later use. */
export function whenMemoryIsRefused(release: () => void): void {
  releasers.add(release);
}

export function newMemory(descriptor: WebAssembly.MemoryDescriptor): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory(descriptor);
  } catch {
    for (const release of releasers) release();
    // An engine collects its garbage before it refuses.
    return new WebAssembly.Memory(descriptor);
  }
}
