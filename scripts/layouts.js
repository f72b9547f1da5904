// The memory of each kernel: the flags that compile and link it, and the addresses that JavaScript uses.

/** In the memory of every key derivation, the work area starts here. */
export const RESERVED_BYTES = 528 * 1024;

/** Inputs and the key cross through a window, so their length takes no memory from the work area. */
const WINDOW_BYTES = 8192;
const CHECK_WINDOW_BYTES = 256;
const MAX_THREADS = 64;

/**
 * constants | the job's state and window | the check's state, window and work area | stacks | work area
 *
 * The type is `KdfLayout` of src/ts/wasm/kernel.ts.
 */
function kdfLayout({ constantBytes, stateBytes, stackBytes, checkBytes, is64Bit = false }) {
  let end = constantBytes;
  function take(bytes) {
    const start = end;
    end += Math.ceil(bytes / 64) * 64;
    return start;
  }
  const region = (windowBytes) => ({
    state: take(stateBytes),
    window: take(windowBytes),
    windowBytes,
  });
  const job = { ...region(WINDOW_BYTES), work: RESERVED_BYTES };
  const check = { ...region(CHECK_WINDOW_BYTES), work: take(checkBytes) };
  const stacks = take(MAX_THREADS * stackBytes);
  if (end > RESERVED_BYTES) throw new Error(`A layout of ${end} bytes runs into the work area.`);
  return { job, check, stacks, stackBytes, maxThreads: MAX_THREADS, is64Bit };
}

export const layoutOf = ({ kdf, stackBytes }) => (kdf ? kdfLayout(kdf) : { stackBytes });

/** Flags for the compiler. With the first, a kernel asserts that its state fits. */
export function memoryFlagsOf({ kdf }) {
  if (!kdf) return [];
  return [
    `-DKDF_STATE_LEN=${kdf.stateBytes}`,
    ...(kdf.is64Bit ? ['-sMEMORY64', '-Wno-experimental'] : []),
  ];
}

export function linkFlagsOf({ kdf, stackBytes }) {
  // With the stack first, an overflow traps.
  if (!kdf) return ['--stack-first', `-zstack-size=${stackBytes}`, '--export=__heap_base'];
  // JavaScript makes the memory, and gives each thread a stack of its own.
  return [
    ...['--import-memory', '--export=__stack_pointer', '-zstack-size=0'],
    ...(kdf.is64Bit ? ['-mwasm64', `--max-memory=${2 ** 34}`] : [`--max-memory=${2 ** 32}`]),
  ];
}
