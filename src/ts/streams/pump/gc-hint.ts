import { isJavaScriptCore } from '../../platform/engine.js';

/** In JavaScriptCore the hint's own garbage piles up: 80 MiB over a file of 1 GiB. */
const IS_HARMFUL = /* @__PURE__ */ isJavaScriptCore();

/** One slot, of 4 or 8 bytes, for this many bytes of chunks. */
const BYTES_PER_SLOT = 16;

/** A larger array would not be allocated in the young generation. */
const MAX_SLOTS = 8192;

const CHUNK_BYTES_AT_MOST = 0x20_0000;

/** Holds each array for a moment, so that no optimiser drops it. */
const litter: unknown[] = [];

/**
 * Brings forward the collection of a chunk that has been hashed. Chunks lie outside the JavaScript
 * heap, and hashing allocates almost nothing inside it, so V8 would let 64 MiB of them pile up and
 * then run a full collection. A little short-lived garbage gets them freed by the cheap, young one.
 */
export function hastenCollection(chunkLength: number): void {
  if (IS_HARMFUL) return;
  const bytes = Math.min(chunkLength, CHUNK_BYTES_AT_MOST);
  for (let slots = Math.floor(bytes / BYTES_PER_SLOT); slots > 0; slots -= MAX_SLOTS) {
    litter.push(new Array(Math.min(slots, MAX_SLOTS)));
    litter.pop();
  }
}
