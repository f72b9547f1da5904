import { outOfMemory } from '../common/errors.js';
import { PAGE_BYTES } from './layout.js';

const MAX_PAGES = 65_536;
/** 16 GiB: the most that engines give a 64-bit memory. */
const MAX_WIDE_PAGES = 262_144;

/** A kernel, compiled for a plain memory and, where threads can share one, for that too. */
export interface Modules {
  readonly plain: WebAssembly.Module;
  readonly shared?: WebAssembly.Module | undefined;
  /** Whether they take a 64-bit memory. */
  readonly isWide?: boolean | undefined;
}

/** A kernel bound to a memory. */
export interface Machine {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  readonly exports: WebAssembly.Exports;
}

/** A 64-bit memory counts in BigInts, which TypeScript's WebAssembly types do not know. */
export function toAddress(count: number, isWide: boolean | undefined): number {
  return (isWide ? BigInt(count) : count) as number;
}

export function instantiate(module: WebAssembly.Module, memory: WebAssembly.Memory): Machine {
  return { module, memory, exports: new WebAssembly.Instance(module, { env: { memory } }).exports };
}

/**
 * One thread's memory, kept from job to job: faulting in fresh pages would add half to the time of
 * a hash. Each job leaves it wiped.
 */
export class Arena {
  private memory: WebAssembly.Memory | undefined;
  private isWide: boolean | undefined;
  /** Whether other threads can work in the memory that was opened last. */
  isShared = false;
  /** Whether that memory is plain although a shared one was wanted. */
  isSharingRefused = false;

  /** The kernel, on a memory of at least `bytes`. */
  open(call: string, modules: Modules, bytes: number): Machine {
    const pages = Math.ceil(bytes / PAGE_BYTES);
    try {
      const memory = this.reuse(pages, modules) ?? this.create(pages, modules);
      return instantiate((this.isShared && modules.shared) || modules.plain, memory);
    } catch (error) {
      throw outOfMemory(call, error, `${Math.ceil(bytes / 1024)} KiB`);
    }
  }

  private reuse(pages: number, modules: Modules): WebAssembly.Memory | undefined {
    const isRightKind = modules.shared ? this.isShared || this.isSharingRefused : !this.isShared;
    if (!this.memory || !isRightKind || this.isWide !== modules.isWide) return undefined;
    try {
      const missing = pages - this.memory.buffer.byteLength / PAGE_BYTES;
      if (missing > 0) this.memory.grow(toAddress(missing, this.isWide));
      return this.memory;
    } catch {
      return undefined;
    }
  }

  private create(initial: number, modules: Modules): WebAssembly.Memory {
    const { isWide } = modules;
    let refusal: unknown;
    for (const shared of modules.shared ? [true, false] : [false]) {
      // A shared memory reserves its maximum at once, which iOS refuses when it is large.
      for (const maximum of [isWide ? MAX_WIDE_PAGES : MAX_PAGES, initial]) {
        try {
          this.memory = new WebAssembly.Memory({
            initial: toAddress(initial, isWide),
            maximum: toAddress(maximum, isWide),
            shared,
            ...(isWide && { address: 'i64' }),
          });
          this.isWide = isWide;
          this.isShared = shared;
          this.isSharingRefused = modules.shared !== undefined && !shared;
          return this.memory;
        } catch (error) {
          refusal = error;
        }
      }
    }
    throw refusal;
  }
}

let spare: WeakRef<Arena> | undefined;

/**
 * An arena for the calling thread. Nothing there can end and free it as a worker does, so it is
 * held weakly between uses. It is out on loan meanwhile, since a callback may start another job.
 */
export function borrowArena(): Arena {
  const arena = spare?.deref() ?? new Arena();
  spare = undefined;
  return arena;
}

export function returnArena(arena: Arena): void {
  // workerd has none at earlier compatibility dates.
  if (typeof WeakRef !== 'undefined') spare = new WeakRef(arena);
}
