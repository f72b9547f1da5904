import { afterAll } from 'vitest';
import { watchWasm } from './watch-wasm.cjs';

/** Watches every hash kernel that is instantiated from now to the end of the file's tests. */
export function watchMemories() {
  let canWipe = true;
  const watcher = watchWasm({ mayWipe: () => canWipe });
  afterAll(watcher.restore);
  return {
    /** How many memories hold more than their kernels' constants. */
    dirtyMemories: watcher.countDirty,
    holds: (needle) => watcher.scan({ needle }).found.length > 0,
    withoutWipe(call) {
      canWipe = false;
      try {
        call();
      } finally {
        canWipe = true;
      }
    },
  };
}
