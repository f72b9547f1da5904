import { outOfMemory } from '../common/errors.js';
import type { KdfLayout } from './kernel.js';
import { newMemory, PAGE_BYTES } from './memory.js';

const MAX_32_BIT_PAGES = 65_536;
const WIPED_BYTES = 0x4000_0000;

/** A kernel bound to a memory. */
export interface KernelInstance {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  readonly exports: WebAssembly.Exports;
}

export interface MemoryRequest {
  /** The size of the job's work area. */
  readonly memoryKiB: number;
  /** The largest work area that a later job may need. A memory reserves that much address space. */
  readonly capacityKiB: number;
  readonly isShared: boolean;
}

/** A 64-bit memory counts in BigInts, which TypeScript's WebAssembly types do not know. */
export function addressType({ is64Bit }: KdfLayout): (count: number) => number {
  return is64Bit ? (BigInt as unknown as NumberConstructor) : Number;
}

/** This writes the kernel's constants into the memory. */
export function instantiate(
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
): KernelInstance {
  return { module, memory, exports: new WebAssembly.Instance(module, { env: { memory } }).exports };
}

/**
 * One thread's memory, kept from job to job: faulting in fresh pages would add half to the time of
 * a hash. Each job leaves it wiped.
 */
export class Arena {
  /** The largest work area that the memory can grow to. 0 if no later job can use it. */
  capacityKiB = 0;
  #instance: KernelInstance | undefined;
  #constantsEnd = 0;
  #isShared = false;

  get sizeKiB(): number {
    return (this.#instance?.memory.buffer.byteLength ?? 0) / 1024;
  }

  /** For a job that was cut short, and so may have left anything anywhere. */
  wipeAndRelease(): void {
    const buffer = this.#instance?.memory.buffer ?? new ArrayBuffer(0);
    // In pieces, since a 64-bit memory may be longer than any one view.
    for (let at = this.#constantsEnd; at < buffer.byteLength; at += WIPED_BYTES)
      new Uint8Array(buffer, at, Math.min(WIPED_BYTES, buffer.byteLength - at)).fill(0);
    this.release();
  }

  release(): void {
    this.#instance = undefined;
    this.capacityKiB = 0;
  }

  /** The kernel, on a memory for this job. */
  open(
    call: string,
    request: MemoryRequest,
    module: WebAssembly.Module,
    layout: KdfLayout,
  ): KernelInstance {
    const { memoryKiB, capacityKiB, isShared } = request;
    const toAddress = addressType(layout);
    const pagesFor = (kib: number) => Math.ceil((layout.job.workArea + kib * 1024) / PAGE_BYTES);
    const pages = pagesFor(memoryKiB);

    const reuse = () => {
      const instance = this.#instance;
      const fits = memoryKiB <= this.capacityKiB && isShared === this.#isShared && !layout.is64Bit;
      if (!instance || !fits) return undefined;
      const missing = pages - instance.memory.buffer.byteLength / PAGE_BYTES;
      if (missing > 0) instance.memory.grow(missing);
      if (instance.module === module) return instance;
      // If instantiating fails, the old kernel must not be used without its constants.
      this.#instance = undefined;
      new Uint8Array(instance.memory.buffer).fill(0, 0, this.#constantsEnd);
      return instantiate(module, instance.memory);
    };

    const create = (maxPages: number) => {
      const limits = { initial: toAddress(pages), maximum: toAddress(maxPages) };
      const type = {
        ...limits,
        shared: isShared,
        address: layout.is64Bit ? 'i64' : 'i32',
      } as const;
      this.release();
      const instance = instantiate(module, newMemory(type));
      this.capacityKiB = layout.is64Bit ? 0 : (maxPages * PAGE_BYTES - layout.job.workArea) / 1024;
      this.#isShared = isShared;
      return instance;
    };

    const roomy = Math.max(pages, Math.min(pagesFor(capacityKiB), MAX_32_BIT_PAGES));
    let refusal: unknown;
    // A phone may refuse a large maximum and yet grant the memory itself.
    for (const attempt of [reuse, () => create(roomy), () => create(pages)]) {
      try {
        const instance = attempt();
        if (!instance) continue;
        this.#instance = instance;
        this.#constantsEnd = layout.job.state;
        return instance;
      } catch (error) {
        refusal = error;
      }
    }
    throw outOfMemory(call, refusal, `${memoryKiB} KiB`);
  }
}
