import kernel from '#hash-kernel/blake3';
import { allocate, type Bytes, type Input, withBytes } from '../common/bytes.js';
import { ANY_OUTPUT_LENGTH, type GivenOptions, MAX_LENGTH } from '../hash-driver/facts.js';
import { defineXof } from '../hashers/define-hash.js';
import type { LengthOptions, Xof } from '../hashers/types.js';

/** Options of `blake3`. It takes a `key` or a `context`, and not both. */
export interface Blake3Options extends LengthOptions {
  /** Makes the hash a MAC. Exactly 32 bytes. */
  key?: Input | undefined;
  /**
   * Derives a key from the input, which must be a strong secret and not a password. Use a constant
   * text that names your application and the key's purpose. An empty context still derives a key.
   */
  context?: Input | undefined;
}

function afterMarker(context: Uint8Array, call: string): Bytes {
  const marked = allocate(call, 1 + context.length);
  marked.set(context, 1);
  return marked;
}

/** Puts a byte ahead of a context, by which the kernel tells an empty one from none. */
function markContext(call: string, given: GivenOptions): GivenOptions {
  if (given.context === undefined) return given;
  if (given.key !== undefined)
    throw new TypeError(`${call}: key and context cannot be used together, got both`);
  const context = withBytes(call, 'context', given.context, afterMarker, [0, MAX_LENGTH - 1]);
  return { ...given, context };
}

function defineBlake3(): Xof<Blake3Options> {
  return defineXof({
    name: 'blake3',
    kernel,
    options: [{ name: 'key', lengths: [32, 32] }, { name: 'context' }],
    convertOptions: markContext,
    outputLength: 32,
    outputLengths: ANY_OUTPUT_LENGTH,
    blockLength: 64,
    stateLength: 104 + 40 * 32, // The fixed fields, and a subtree for each level.
    stride: 16_384,
    isTree: () => true,
  });
}

/**
 * BLAKE3, as `b3sum` prints it, with output of any length; 32 bytes by default. It is also a MAC
 * and a key derivation function. `hashFile` and `hashStream` spread large input over threads.
 *
 * @example
 * blake3(message);
 * blake3(message, { key });
 * blake3(masterKey, { context: 'example.com 2027 session cookies' });
 */
export const blake3 = /* @__PURE__ */ defineBlake3();
