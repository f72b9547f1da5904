// The memory of each kernel: the flags that compile and link it, and the addresses that JavaScript uses.
import { KERNELS } from './kernels.js';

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
  const job = { ...region(WINDOW_BYTES), workArea: RESERVED_BYTES };
  const check = { ...region(CHECK_WINDOW_BYTES), workArea: take(checkBytes) };
  const stacks = take(MAX_THREADS * stackBytes);
  if (end > RESERVED_BYTES) throw new Error(`A layout of ${end} bytes runs into the work area.`);
  return { job, check, stacks, stackBytes, maxThreads: MAX_THREADS, is64Bit };
}

/** The hash kernels share one memory, whose start is the stack of whichever is running. */
const MAX_HASH_STACK_BYTES = 4096;

/** By the name of each build of a hash kernel: where its constants begin. */
const CONSTANTS_AT = {};
let constantsEnd = MAX_HASH_STACK_BYTES;
for (const [name, { kdf, builds, constantBytes }] of Object.entries(KERNELS)) {
  for (const build of kdf ? [] : builds) {
    CONSTANTS_AT[`${name}.${build}`] = constantsEnd;
    constantsEnd += constantBytes;
  }
}

export const layoutOf = ({ kdf, stackBytes }) =>
  kdf ? kdfLayout(kdf) : { stackBytes, constantsEnd };

/** The first address that a build's constants must not reach. */
export function constantsLimitOf(name, build) {
  const { kdf, constantBytes } = KERNELS[name];
  return kdf ? kdf.constantBytes : CONSTANTS_AT[`${name}.${build}`] + constantBytes;
}

/** Flags for the compiler. With the first, a kernel asserts that its state fits. */
export function memoryFlagsOf({ kdf }) {
  if (!kdf) return [];
  return [
    `-DKDF_STATE_LEN=${kdf.stateBytes}`,
    ...(kdf.is64Bit ? ['-sMEMORY64', '-Wno-experimental'] : []),
  ];
}

export function linkFlagsOf(name, build) {
  const { kdf, stackBytes } = KERNELS[name];
  if (!kdf) {
    const constants = `--global-base=${CONSTANTS_AT[`${name}.${build}`]}`;
    // With the stack first, an overflow traps. JavaScript resets its pointer after a call that was cut short.
    return [
      '--import-memory',
      '--export=__stack_pointer',
      '--stack-first',
      `-zstack-size=${stackBytes}`,
      constants,
    ];
  }
  // JavaScript makes the memory, and gives each thread a stack of its own.
  return [
    ...['--import-memory', '--export=__stack_pointer', '-zstack-size=0'],
    ...(kdf.is64Bit ? ['-mwasm64', `--max-memory=${2 ** 34}`] : [`--max-memory=${2 ** 32}`]),
  ];
}
