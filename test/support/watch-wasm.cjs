// Watches every WebAssembly memory and kernel call of this thread, and injects faults.

const ZEROS = Buffer.alloc(65_536);
const MAX_TABLE_BYTES = 300_000;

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
 * The kernel's export named by `disabled` does nothing, and so does `wipe` unless `mayWipe`.
 */
exports.watchWasm = function watchWasm({
  beforeFill,
  refuse,
  disabled,
  mayWipe = () => true,
} = {}) {
  const { Instance, Memory } = WebAssembly;
  /** For each memory: what it would hold if it had only ever had its kernels' constants. */
  const constants = new Map();
  /** For each memory of hashes: a twin that gets the same kernels, and never hashes. */
  const twins = new Map();
  let fills = 0;
  let created = 0;
  let maxPages = 0;

  /** What a new memory holds once a kernel of key derivation has been instantiated on it. */
  function constantsOf(module, { buffer }) {
    const shared = !(buffer instanceof ArrayBuffer);
    const memory = new Memory({ initial: 1, maximum: 1, shared });
    new Instance(module, { env: { memory } });
    return new Uint8Array(memory.buffer).slice();
  }

  /** Gives the kernel's `hash_prepare`. What that derives from its table stays for good, but not the table. */
  function addToTwin(module, memory, { hash_prepare }) {
    const twin = twins.get(memory) ?? new Memory({ initial: memory.buffer.byteLength / 65_536 });
    const bytes = new Uint8Array(twin.buffer);
    twins.set(memory, twin);
    constants.set(memory, bytes);
    const { exports } = new Instance(module, { env: { memory: twin } });
    return (table) => {
      bytes.set(new Uint8Array(memory.buffer, table, MAX_TABLE_BYTES), table);
      for (const prepare of [hash_prepare, exports.hash_prepare]) prepare(table);
      bytes.fill(0, table);
    };
  }

  function leftoversIn([memory, fresh]) {
    const bytes = new Uint8Array(memory.buffer);
    const isSame = Buffer.compare(fresh, bytes.subarray(0, fresh.length)) === 0;
    const changed = isSame ? 0 : countNonZero(fresh.map((byte, i) => byte ^ bytes[i]));
    return changed + countNonZero(bytes.subarray(fresh.length));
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
      const { memory } = imports.env;
      if (exports.kdf_work) constants.set(memory, constantsOf(module, memory));
      const hash_prepare = exports.kdf_work ? undefined : addToTwin(module, memory, exports);
      const wipe = (...range) => mayWipe() && exports.wipe(...range);
      const fill = (...args) => {
        beforeFill?.(fills);
        fills++;
        return exports.kdf_work(...args);
      };
      return { exports: { ...exports, kdf_work: fill, hash_prepare, wipe, [disabled]: () => 1 } };
    },
  });

  return {
    /**
     * `leftovers` counts the bytes, in the whole of every memory, that a fresh one would not have.
     * `found` names those of the `needles` that some memory holds.
     */
    scan(needles = {}) {
      const leftovers = [...constants].map(leftoversIn).reduce((sum, count) => sum + count, 0);
      const holds = (needle) =>
        [...constants.keys()].some(({ buffer }) => Buffer.from(buffer).includes(needle));
      const found = Object.keys(needles).filter((name) => holds(needles[name]));
      return { leftovers, found, fills, created, maxPages };
    },
    countDirty() {
      if (constants.size === 0) throw new Error('no kernel has been instantiated');
      return [...constants].filter(leftoversIn).length;
    },
    restore: () => Object.assign(WebAssembly, { Instance, Memory }),
  };
};
