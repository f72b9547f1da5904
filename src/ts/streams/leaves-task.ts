// Hashing a batch of a tree's leaves, as a task of the pool.
import type { Bytes } from '../common/bytes.js';
import { type Progress, type SessionFacts, sessionOf, WINDOW_BYTES } from '../hashes/session.js';
import type { Config } from '../hashes/spec.js';
import type { Steps, Task } from '../pool/task.js';

export interface Leaves {
  readonly facts: SessionFacts;
  readonly config: Config;
  readonly progress: Progress;
}

interface TreeExports {
  hash_leaves(state: number, config: number, position: number, span: number): number;
}

/** Writes the chaining values of whole spans of input to `output`, and returns that part of it. */
export function hashLeaves(
  module: WebAssembly.Module,
  leaves: Leaves,
  spans: Uint8Array,
  output: Bytes,
): Bytes {
  const session = sessionOf(leaves.facts, module);
  session.open(leaves.facts, leaves.config, false);
  try {
    session.load(leaves.progress);
    const { kernel, bytes, state, config, window } = session.lend<TreeExports>(WINDOW_BYTES);
    let written = 0;
    for (let at = 0; at < spans.length; at += WINDOW_BYTES) {
      bytes.set(spans.subarray(at, at + WINDOW_BYTES), window);
      const length = kernel.hash_leaves(state, config, leaves.progress.position + at, window);
      output.set(bytes.subarray(window, window + length), written);
      written += length;
    }
    return output.subarray(0, written);
  } finally {
    session.close();
  }
}

/**
 * The input is the start of a buffer, and the chaining values go into the rest of it. So the buffer
 * comes back with the output, and can be filled again without faulting in fresh pages.
 */
export const leavesTask: Task<Leaves> = {
  name: 'leaves',
  start(leaves, inputs, { module }) {
    // biome-ignore lint/correctness/useYield: a batch is short enough to be one step.
    function* work(): Steps<Bytes> {
      const spans = inputs[0] as Bytes;
      return hashLeaves(module, leaves, spans, new Uint8Array(spans.buffer, spans.length));
    }
    return { work: work(), cleanUp: [] };
  },
};
