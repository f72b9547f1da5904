// Watches every WebAssembly memory and kernel call of this thread, and injects faults.

/** The kernel's constants end below this address. */
const CONSTANTS_END = 4096;

const countNonZero = (bytes) => bytes.reduce((count, byte) => count + (byte !== 0), 0);

/** `beforeFill` gets the number of fills so far; `refuse` gets the descriptor of a new memory. */
exports.watchWasm = function watchWasm({ beforeFill, refuse } = {}) {
  const { Instance, Memory } = WebAssembly;
  const constants = new Map();
  let fills = 0;
  let created = 0;

  WebAssembly.Memory = new Proxy(Memory, {
    construct(_, [descriptor]) {
      if (refuse?.(descriptor)) throw new RangeError('refused by the test');
      created++;
      return new Memory(descriptor);
    },
  });

  WebAssembly.Instance = new Proxy(Instance, {
    construct(_, [module, imports]) {
      const { exports } = new Instance(module, imports);
      const memory = imports?.env?.memory;
      if (!exports.argon2_fill) return { exports };
      if (!constants.has(memory)) {
        constants.set(memory, new Uint8Array(memory.buffer).slice(0, CONSTANTS_END));
      }
      const fill = (...args) => {
        beforeFill?.(fills);
        fills++;
        exports.argon2_fill(...args);
      };
      return { exports: { ...exports, argon2_fill: fill } };
    },
  });

  return {
    /** `leftovers` counts the bytes, in the whole of every memory, that a fresh one would not have. */
    scan() {
      let leftovers = 0;
      for (const [memory, fresh] of constants) {
        const bytes = new Uint8Array(memory.buffer);
        leftovers += countNonZero(fresh.map((byte, i) => byte ^ bytes[i]));
        leftovers += countNonZero(bytes.subarray(CONSTANTS_END));
      }
      return { leftovers, fills, created };
    },
    restore: () => Object.assign(WebAssembly, { Instance, Memory }),
  };
};
