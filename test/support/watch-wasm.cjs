// Watches every WebAssembly memory and kernel call of this thread, and injects faults.

const ZEROS = Buffer.alloc(65_536);

function countNonZero(bytes) {
  let count = 0;
  for (let at = 0; at < bytes.length; at += ZEROS.length) {
    const page = bytes.subarray(at, at + ZEROS.length);
    if (!ZEROS.equals(page)) count += page.filter(Boolean).length;
  }
  return count;
}

/**
 * A fill is a call of `kdf_work`. `beforeFill` gets the number of them so far; `refuse` gets the descriptor of a new memory.
 * The kernel's export named by `disabled` does nothing.
 */
exports.watchWasm = function watchWasm({ beforeFill, refuse, disabled } = {}) {
  const { Instance, Memory } = WebAssembly;
  const constants = new Map();
  let fills = 0;
  let created = 0;
  let maxPages = 0;
  const instantiated = [];

  /** What a new memory holds once a kernel of key derivation has been instantiated on it. */
  function constantsOf(module, { buffer }) {
    const shared = !(buffer instanceof ArrayBuffer);
    const memory = new Memory({ initial: 1, maximum: 1, shared });
    new Instance(module, { env: { memory } });
    return new Uint8Array(memory.buffer).slice();
  }

  WebAssembly.Memory = new Proxy(Memory, {
    construct(_, [descriptor]) {
      if (refuse?.(descriptor)) throw new RangeError('refused by the test');
      created++;
      maxPages = Math.max(maxPages, Number(descriptor.maximum));
      return new Memory(descriptor);
    },
  });

  WebAssembly.Instance = new Proxy(Instance, {
    construct(_, [module, imports]) {
      const { exports } = new Instance(module, imports);
      instantiated.push(module);
      const memory = imports?.env?.memory ?? exports.memory;
      constants.set(
        memory,
        exports.kdf_work ? constantsOf(module, memory) : new Uint8Array(memory.buffer).slice(),
      );
      const fill = (...args) => {
        beforeFill?.(fills);
        fills++;
        return exports.kdf_work(...args);
      };
      return { exports: { ...exports, kdf_work: fill, [disabled]: () => 1 } };
    },
  });

  return {
    /**
     * `leftovers` counts the bytes, in the whole of every memory, that a fresh one would not have.
     * `found` names those of the `needles` that some memory holds.
     */
    scan(needles = {}) {
      let leftovers = 0;
      for (const [memory, fresh] of constants) {
        const bytes = new Uint8Array(memory.buffer);
        leftovers += countNonZero(fresh.map((byte, i) => byte ^ bytes[i]));
        leftovers += countNonZero(bytes.subarray(fresh.length));
      }
      const holds = (needle) =>
        [...constants.keys()].some(({ buffer }) => Buffer.from(buffer).includes(needle));
      const found = Object.keys(needles).filter((name) => holds(needles[name]));
      const [instances, modules] = [instantiated.length, new Set(instantiated).size];
      return { leftovers, found, fills, created, maxPages, instances, modules };
    },
    restore: () => Object.assign(WebAssembly, { Instance, Memory }),
  };
};
