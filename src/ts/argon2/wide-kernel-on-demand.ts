// `#wide-kernel` on the web, where only a page that needs the kernel should download it.
import type { Kernel } from '../wasm/kernel.js';

export const wideKernel: Kernel | undefined = undefined;

export async function loadWideKernel(): Promise<Kernel | undefined> {
  return (await import('./wide-kernel.js')).wideKernel;
}
