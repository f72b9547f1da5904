// The one memory that all hash kernels of a thread share, since an engine allows only so many.
//
//   stack | the constants of each build, at its own address | workspace | workspace | ...
//
// A workspace serves one session at a time. layout.ts shows what is in it.
import type { Bytes } from '../common/bytes.js';
import { outOfMemory } from '../common/errors.js';
import type { Recoverable } from '../wasm/cut-short.js';
import type { HashLayout } from '../wasm/kernel.js';
import { newMemory, PAGE_BYTES, whenMemoryIsRefused } from '../wasm/memory.js';
import { WORKSPACE_BYTES } from './layout.js';

/** For the jobs that may be open at once on a thread: a password job, a stream's batch and a `Sync` call. */
export const JOB_WORKSPACES = 3;

function allocating<Result>(call: string, make: () => Result): Result {
  try {
    return make();
  } catch (error) {
    throw outOfMemory(call, error);
  }
}

export class HashMemory {
  /** The memory never grows, so these views stay good. */
  readonly bytes: Bytes;
  readonly words: Uint32Array;
  readonly #memory: WebAssembly.Memory;
  readonly #kernels = new Map<WebAssembly.Module, WebAssembly.Exports>();
  /** For each kernel: puts its stack pointer back, and wipes its stack. */
  readonly #stackResets: (() => void)[] = [];

  constructor(call: string, length: number) {
    const pages = Math.ceil(length / PAGE_BYTES);
    this.#memory = allocating(call, () => newMemory({ initial: pages, maximum: pages }));
    this.bytes = new Uint8Array(this.#memory.buffer);
    this.words = new Uint32Array(this.#memory.buffer);
  }

  /** The first call for a module writes its constants into the memory, and has it `prepare` its tables. */
  kernelOf(
    call: string,
    module: WebAssembly.Module,
    prepare: (kernel: WebAssembly.Exports) => void,
  ): WebAssembly.Exports {
    const known = this.#kernels.get(module);
    if (known) return known;
    const imports = { env: { memory: this.#memory } };
    // A copy, since V8 keeps the exports themselves as a dictionary, which is slow to read.
    const kernel = allocating(call, () => ({
      ...new WebAssembly.Instance(module, imports).exports,
    }));
    const pointer = kernel.__stack_pointer as WebAssembly.Global;
    const top: number = pointer.value;
    this.#stackResets.push(() => {
      pointer.value = top;
      this.bytes.fill(0, 0, top);
    });
    prepare(kernel);
    this.#kernels.set(module, kernel); // Only now, so that half-made tables are made again.
    return kernel;
  }

  resetStacks(): void {
    for (const reset of this.#stackResets) reset();
  }
}

/** Between two uses, a workspace holds only zeros. The kernels rely on that. */
export class Workspace implements Recoverable {
  readonly memory: HashMemory;
  readonly start: number;
  readonly end: number;
  /** Whether a job has it. */
  isBorrowed = false;

  constructor(memory: HashMemory, start: number, end: number) {
    this.memory = memory;
    this.start = start;
    this.end = end;
  }

  recover(): void {
    this.memory.resetStacks();
    this.memory.bytes.fill(0, this.start, this.end);
    this.isBorrowed = false;
  }
}

interface ThreadMemory {
  /** For the calls that end before any other code runs. */
  readonly forCalls: Workspace;
  readonly forJobs: readonly Workspace[];
  /** Callbacks that drop each reference to the memory. */
  readonly onRelease: (() => void)[];
}

let thread: ThreadMemory | undefined;

function releaseIfIdle(): void {
  if (!thread || thread.forJobs.some(({ isBorrowed }) => isBorrowed)) return;
  for (const forget of thread.onRelease) forget();
  thread = undefined;
}

function threadMemory(call: string, { constantsEnd }: HashLayout): ThreadMemory {
  if (thread) return thread;
  const startOf = (index: number) => constantsEnd + index * WORKSPACE_BYTES;
  const memory = new HashMemory(call, startOf(1 + JOB_WORKSPACES));
  const workspace = (index: number) => new Workspace(memory, startOf(index), startOf(index + 1));
  const forJobs = Array.from({ length: JOB_WORKSPACES }, (_, i) => workspace(1 + i));
  thread = { forCalls: workspace(0), forJobs, onRelease: [] };
  whenMemoryIsRefused(releaseIfIdle);
  return thread;
}

/** `forget` is called if the thread lets go of its memory. */
export function workspaceForCalls(call: string, layout: HashLayout, forget: () => void): Workspace {
  const { forCalls, onRelease } = threadMemory(call, layout);
  onRelease.push(forget);
  return forCalls;
}

/** In a memory of its own, which is freed when the workspace is dropped. */
export function separateWorkspace(call: string, layout: HashLayout, length: number): Workspace {
  const [start, end] = [layout.constantsEnd, layout.constantsEnd + length];
  return new Workspace(new HashMemory(call, end), start, end);
}

/** A workspace for one job, which gives it back by clearing `isBorrowed`. */
export function borrowWorkspace(call: string, layout: HashLayout): Workspace {
  const workspace =
    threadMemory(call, layout).forJobs.find(({ isBorrowed }) => !isBorrowed) ??
    separateWorkspace(call, layout, WORKSPACE_BYTES);
  workspace.isBorrowed = true;
  return workspace;
}
