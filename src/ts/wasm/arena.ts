import { outOfMemory } from '../common/errors.js';
import { MAX_32_BIT_KIB, PAGE_BYTES, RESERVED_KIB } from './layout.js';

const MAX_PAGES = 65_536;
/** 16 GiB: the most that engines give a 64-bit memory. */
const MAX_WIDE_PAGES = 262_144;

/** A kernel bound to a memory. */
export interface Machine {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  readonly exports: WebAssembly.Exports;
}

/** A 64-bit memory counts in BigInts, which TypeScript's WebAssembly types do not know. */
export function addressType(memoryKiB: number): (count: number) => number {
  return memoryKiB > MAX_32_BIT_KIB ? (BigInt as unknown as NumberConstructor) : Number;
}

export function instantiate(module: WebAssembly.Module, memory: WebAssembly.Memory): Machine {
  return { module, memory, exports: new WebAssembly.Instance(module, { env: { memory } }).exports };
}

/**
 * One thread's memory, kept from job to job: faulting in fresh pages would add half to the time of
 * a hash. Each job leaves it wiped.
 */
export interface Arena {
  machine?: Machine;
  /** Tells shared from plain memories, and 64-bit from 32-bit ones. */
  kind?: string;
}

/** The kernel, on a memory for a job of this size. */
export function openArena(
  arena: Arena,
  { call, memoryKiB }: { readonly call: string; readonly memoryKiB: number },
  module: WebAssembly.Module,
  shared = false,
): Machine {
  const toAddress = addressType(memoryKiB);
  const pages = Math.ceil(((RESERVED_KIB + memoryKiB) * 1024) / PAGE_BYTES);
  const isWide = toAddress !== Number;
  const kind = `${shared}${isWide}`;

  function reuse(): Machine | undefined {
    const { machine } = arena;
    if (!machine || arena.kind !== kind) return undefined;
    const missing = pages - machine.memory.buffer.byteLength / PAGE_BYTES;
    if (missing > 0) machine.memory.grow(toAddress(missing));
    return machine.module === module ? machine : instantiate(module, machine.memory);
  }

  function create(maximum = pages): Machine {
    const limits = { initial: toAddress(pages), maximum: toAddress(maximum) };
    const type = { ...limits, shared, address: isWide ? 'i64' : 'i32' } as const;
    return instantiate(module, new WebAssembly.Memory(type));
  }

  let refusal: unknown;
  // A shared memory reserves its maximum at once, which iOS refuses when it is large.
  for (const attempt of [reuse, () => create(isWide ? MAX_WIDE_PAGES : MAX_PAGES), create]) {
    try {
      const machine = attempt();
      if (!machine) continue;
      arena.kind = kind;
      arena.machine = machine;
      return machine;
    } catch (error) {
      refusal = error;
    }
  }
  throw outOfMemory(call, refusal, `${memoryKiB} KiB`);
}
