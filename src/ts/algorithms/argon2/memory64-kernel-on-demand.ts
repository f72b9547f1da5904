// `#memory64-kernel` on the web, where only a page that needs the kernel should download it.
import type { KdfKernel } from '../../kdf/job.js';

export const memory64Kernel: KdfKernel | undefined = undefined;

export async function loadMemory64Kernel(): Promise<KdfKernel> {
  return (await import('#kdf-kernel/argon2-memory64')).default;
}
