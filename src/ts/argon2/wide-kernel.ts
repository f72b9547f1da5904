// Argon2 in a 64-bit memory. That is slower, so only jobs too large for 32 bits use it.
// This is `#wide-kernel` in Node. It imports no code, so that a bundler can give it a chunk of its own.
import kernel from '#kdf-kernel/argon2-memory64';
import type { Kernel } from '../wasm/kernel.js';

export const wideKernel: Kernel | undefined = kernel;

export async function loadWideKernel(): Promise<Kernel | undefined> {
  return wideKernel;
}
