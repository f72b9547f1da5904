import { afterAll } from 'vitest';

/** Watches every hash kernel that is instantiated from now to the end of the file's tests. */
export function watchMemories() {
  const original = WebAssembly.Instance;
  /** For each memory that a hash has begun in since it was last found clean: how it was when new. */
  const suspects = new Map();
  let canWipe = true;

  WebAssembly.Instance = function WatchedInstance(module) {
    const kernel = new original(module).exports;
    const snapshot = () => Buffer.from(kernel.memory.buffer.slice());
    let whenNew = snapshot();
    const exports = {
      ...kernel,
      hash_init(...args) {
        suspects.set(kernel.memory, whenNew);
        return kernel.hash_init(...args);
      },
      // What is derived from the table stays for good. The table itself does not.
      hash_prepare(table) {
        kernel.hash_prepare(table);
        whenNew = snapshot().fill(0, table);
      },
      wipe: (start, length) => canWipe && kernel.wipe(start, length),
    };
    return { exports };
  };
  afterAll(() => {
    WebAssembly.Instance = original;
  });

  return {
    /** How many memories are not as they were when new, with zeros where they have grown. */
    dirtyMemories() {
      for (const [memory, whenNew] of suspects) {
        const now = Buffer.from(memory.buffer);
        if (now.equals(Buffer.concat([whenNew], now.length))) suspects.delete(memory);
      }
      return suspects.size;
    },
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
