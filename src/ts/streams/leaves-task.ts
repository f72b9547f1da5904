// Hashing a batch of a tree's leaves, as a task of the pool.
import type { Bytes } from '../common/bytes.js';
import { type Layout, Session } from '../hashes/session.js';
import type { Steps, Task } from '../pool/task.js';

export interface LeavesParameters {
  readonly layout: Layout;
  /** Tells the builds of the kernel apart. Each message brings the module as a new object. */
  readonly isSimd: boolean;
}

const sessions = /* @__PURE__ */ new Map<string, Session>();

function* noSteps(): Steps<void> {}

/**
 * The input is the start of a buffer, and the chaining values go into the rest of it. So the buffer
 * comes back with the output, and can be filled again without faulting in fresh pages.
 */
export const leavesTask: Task<LeavesParameters> = {
  name: 'leaves',
  start({ layout, isSimd }, inputs, host) {
    // biome-ignore lint/correctness/useYield: a batch is short enough to be one step.
    function* work(): Steps<Bytes> {
      const strides = inputs[0] as Bytes;
      const output = new Uint8Array(strides.buffer, strides.length);
      const key = `${layout.name} ${isSimd}`;
      const session = sessions.get(key) ?? new Session(host.call, host.module);
      sessions.set(key, session);
      session.open(layout, { outputLength: 0, stateLength: 0, values: [] }, false);
      try {
        return output.subarray(0, session.hashLeaves(strides, output));
      } finally {
        session.close();
      }
    }
    return { work: work(), cleanUp: noSteps() };
  },
};
