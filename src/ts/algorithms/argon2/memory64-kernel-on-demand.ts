// `#memory64-kernel` on the web, where only a page that needs the kernel should download it.
import type { KdfKernel } from '../../kdf-driver/job.js';
import { fastShuffles, simd } from '../../wasm/traits.js';

export const memory64Kernel: KdfKernel | undefined = undefined;

let loaded: KdfKernel | undefined;

export async function loadMemory64Kernel(): Promise<KdfKernel> {
  const { default: kernelWith } = await import('#on-demand-kernel/argon2-memory64');
  loaded ??= kernelWith({ simd, fastShuffles });
  return loaded;
}
