// Hashing a batch of a tree's leaves, as a task of the pool. Every worker carries this, so it does
// without the generic hash layer.
import type { Bytes } from '../common/bytes.js';
import { outOfMemory } from '../common/errors.js';
import type { Steps, Task } from '../pool/task.js';
import { PAGE_BYTES, STACK_BYTES } from '../wasm/layout.js';

export interface LeavesParameters {
  /** Tells kernels and their builds apart. Each message brings the module as a new object. */
  readonly key: string;
  readonly constants: readonly number[];
}

interface TreeKernel {
  readonly memory: WebAssembly.Memory;
  hash_leaves(input: number, length: number, ...constants: number[]): number;
  wipe(start: number, length: number): void;
}

const kernels = /* @__PURE__ */ new Map<string, TreeKernel>();

/** The kernel, with a page of memory for input after its first. */
function newKernel(call: string, module: WebAssembly.Module): TreeKernel {
  try {
    const kernel = new WebAssembly.Instance(module).exports as unknown as TreeKernel;
    kernel.memory.grow(1);
    return kernel;
  } catch (error) {
    throw outOfMemory(call, error);
  }
}

/** Writes the chaining values of whole pages of input to `output`, and returns that part of it. */
export function hashLeaves(
  call: string,
  module: WebAssembly.Module,
  { key, constants }: LeavesParameters,
  pages: Uint8Array,
  output: Bytes,
): Bytes {
  const kernel = kernels.get(key) ?? newKernel(call, module);
  kernels.set(key, kernel);
  const window = new Uint8Array(kernel.memory.buffer, PAGE_BYTES);
  let written = 0;
  for (let at = 0; at < pages.length; at += PAGE_BYTES) {
    window.set(pages.subarray(at, at + PAGE_BYTES));
    const length = kernel.hash_leaves(PAGE_BYTES, PAGE_BYTES, ...constants);
    output.set(window.subarray(0, length), written);
    written += length;
  }
  kernel.wipe(0, STACK_BYTES);
  kernel.wipe(PAGE_BYTES, PAGE_BYTES);
  return output.subarray(0, written);
}

function* noSteps(): Steps<void> {}

/**
 * The input is the start of a buffer, and the chaining values go into the rest of it. So the buffer
 * comes back with the output, and can be filled again without faulting in fresh pages.
 */
export const leavesTask: Task<LeavesParameters> = {
  name: 'leaves',
  start(parameters, inputs, { call, module }) {
    // biome-ignore lint/correctness/useYield: a batch is short enough to be one step.
    function* work(): Steps<Bytes> {
      const pages = inputs[0] as Bytes;
      return hashLeaves(
        call,
        module,
        parameters,
        pages,
        new Uint8Array(pages.buffer, pages.length),
      );
    }
    return { work: work(), cleanUp: noSteps() };
  },
};
