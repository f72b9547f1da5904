// Runs an order, in a 64-bit memory if it needs one.
import { loadWideKernel, wideKernel } from '#wide-kernel';
import { type Bytes, wipe } from '../common/bytes.js';
import { HashlanesError, messageOf } from '../common/errors.js';
import { watchAbort } from '../pool/abort.js';
import { submit } from '../pool/api.js';
import type { JobOptions } from '../pool/controls.js';
import { runSync } from '../pool/sync.js';
import type { Order, ProgressCallback } from '../pool/task.js';
import type { Kernel } from '../wasm/kernel.js';
import { MAX_32_BIT_KIB } from '../wasm/layout.js';
import { selectBuild } from '../wasm/select.js';
import { isValid } from '../wasm/traits.js';

/** A module with a 64-bit memory. */
const WIDE_PROBE = '\0asm\x01\0\0\0\x05\x03\x01\x04\0';

function refuse({ call, memoryKiB }: Order, why: string): never {
  const need = `a memoryKiB of ${memoryKiB} needs 64-bit WebAssembly`;
  throw new HashlanesError('OUT_OF_MEMORY', `${call}: ${need}, which ${why}`);
}

/** Throws if the order needs a 64-bit memory and the engine has none. */
function needsWideMemory(order: Order): boolean {
  if (order.memoryKiB <= MAX_32_BIT_KIB) return false;
  // Without any WebAssembly, compiling will say so.
  if (isValid(WIDE_PROBE) === false) refuse(order, 'this engine lacks');
  return true;
}

function widen(order: Order, kernel: Kernel | undefined): Order {
  if (!kernel) refuse(order, 'only an async call can load');
  return { ...order, build: selectBuild(kernel) };
}

function download(order: Order, signal: AbortSignal | undefined): Promise<Kernel | undefined> {
  return new Promise((resolve, reject) => {
    const unwatch = signal && watchAbort(signal, () => reject(signal.reason));
    loadWideKernel()
      .catch((error) => refuse(order, `did not load (${messageOf(error)})`))
      .then(resolve, reject)
      .finally(unwatch);
  });
}

/** On the pool. For async callers only, since it may throw. */
export function runArgon2(order: Order, controls: JobOptions): Promise<Bytes> {
  function giveUp(error: unknown): never {
    wipe(...order.inputs);
    throw error;
  }
  try {
    if (controls.signal?.aborted || !needsWideMemory(order)) return submit(order, controls);
    if (wideKernel) return submit(widen(order, wideKernel), controls);
    return download(order, controls.signal)
      .then((kernel) => submit(widen(order, kernel), controls))
      .catch(giveUp);
  } catch (error) {
    return giveUp(error);
  }
}

/** On the calling thread. */
export function runArgon2Sync(order: Order, onProgress: ProgressCallback | undefined): Bytes {
  try {
    return runSync(needsWideMemory(order) ? widen(order, wideKernel) : order, onProgress);
  } finally {
    wipe(...order.inputs);
  }
}
