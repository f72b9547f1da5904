// Hashing a batch of a tree's leaves, as a task of the pool. Every worker carries this, so it does
// without the generic hash layer.
import type { Bytes } from '../common/bytes.js';
import { outOfMemory } from '../common/errors.js';
import type { Steps, Task } from '../pool/task.js';
import { PAGE_BYTES, STACK_BYTES } from '../wasm/layout.js';

interface TreeKernel {
  readonly memory: WebAssembly.Memory;
  hash_leaves(input: number, length: number, ...constants: number[]): number;
  wipe(start: number, length: number): void;
}

const kernels = /* @__PURE__ */ new Map<WebAssembly.Module, TreeKernel>();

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
  constants: readonly number[],
  pages: Uint8Array,
  output: Bytes,
): Bytes {
  const kernel = kernels.get(module) ?? newKernel(call, module);
  kernels.set(module, kernel);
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

/**
 * The input is the start of a buffer, and the chaining values go into the rest of it. So the buffer
 * comes back with the output, and can be filled again without faulting in fresh pages.
 */
export const leavesTask: Task<readonly number[]> = {
  name: 'leaves',
  start(constants, inputs, { call, module }) {
    // biome-ignore lint/correctness/useYield: a batch is short enough to be one step.
    function* work(): Steps<Bytes> {
      const pages = inputs[0] as Bytes;
      return hashLeaves(call, module, constants, pages, new Uint8Array(pages.buffer, pages.length));
    }
    return { work: work(), cleanUp: [] };
  },
};
