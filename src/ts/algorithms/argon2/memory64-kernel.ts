// Argon2 in a 64-bit memory. That is slower, so only jobs too large for 32 bits use it.
// This is `#memory64-kernel` in Node. It imports no code, so that a bundler can give it a chunk of its own.
import kernel from '#kdf-kernel/argon2-memory64';
import type { KdfKernel } from '../../kdf/job.js';

export const memory64Kernel: KdfKernel = kernel;

export async function loadMemory64Kernel(): Promise<KdfKernel> {
  return kernel;
}
