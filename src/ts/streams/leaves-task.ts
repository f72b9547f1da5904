// Hashing a batch of a tree's leaves, as a task of the pool. Every worker carries this, so it does
// without the generic hash layer.
import type { Bytes } from '../common/bytes.js';
import { outOfMemory } from '../common/errors.js';
import type { Host, Steps, Task } from '../pool/task.js';
import { PAGE_BYTES } from '../wasm/arena.js';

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

/** The stack comes first in the memory. */
const STACK_BYTES = 2048;

const kernels = /* @__PURE__ */ new Map<string, TreeKernel>();

/** The kernel, with a page of memory for input after its first. */
function newKernel({ call, module }: Host): TreeKernel {
  try {
    const kernel = new WebAssembly.Instance(module).exports as unknown as TreeKernel;
    kernel.memory.grow(1);
    return kernel;
  } catch (error) {
    throw outOfMemory(call, error);
  }
}

/**
 * The input is the start of a buffer, and the chaining values go into the rest of it. So the buffer
 * comes back with the output, and can be filled again without faulting in fresh pages.
 */
export const leavesTask: Task<LeavesParameters> = {
  name: 'leaves',
  start({ key, constants }, inputs, host) {
    // biome-ignore lint/correctness/useYield: a batch is short enough to be one step.
    function* work(): Steps<Bytes> {
      const kernel = kernels.get(key) ?? newKernel(host);
      kernels.set(key, kernel);
      const window = new Uint8Array(kernel.memory.buffer, PAGE_BYTES);
      const strides = inputs[0] as Bytes;
      const output = new Uint8Array(strides.buffer, strides.length);
      let written = 0;
      for (let at = 0; at < strides.length; at += PAGE_BYTES) {
        window.set(strides.subarray(at, at + PAGE_BYTES));
        const length = kernel.hash_leaves(PAGE_BYTES, PAGE_BYTES, ...constants);
        output.set(window.subarray(0, length), written);
        written += length;
      }
      return output.subarray(0, written);
    }

    // biome-ignore lint/correctness/useYield: so is wiping a page.
    function* cleanUp(): Steps<void> {
      kernels.get(key)?.wipe(0, STACK_BYTES);
      kernels.get(key)?.wipe(PAGE_BYTES, PAGE_BYTES);
    }
    return { work: work(), cleanUp: cleanUp() };
  },
};
