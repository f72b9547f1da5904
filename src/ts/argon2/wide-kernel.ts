// Argon2 in a 64-bit memory. That is slower, so only jobs too large for 32 bits use it.
// This is `#wide-kernel` in Node. It imports no code, so that a bundler can give it a chunk of its own.
import scalar from '../../../wasm/argon2-wide.scalar.wasm';
import simd from '../../../wasm/argon2-wide.simd.wasm';
import type { Kernel } from '../wasm/compile.js';

export const wideKernel: Kernel | undefined = { simd, scalar };

export async function loadWideKernel(): Promise<Kernel | undefined> {
  return wideKernel;
}
