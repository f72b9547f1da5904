// Argon2 as a job, in a 64-bit memory if it needs one.
import memory32Kernel from '#kdf-kernel/argon2';
import { loadMemory64Kernel, memory64Kernel } from '#memory64-kernel';
import { type Bytes, EMPTY, type Range, wipe } from '../../common/bytes.js';
import { HashlanesError, messageOf } from '../../common/errors.js';
import { copyInputs, type KdfKernel } from '../../kdf-driver/job.js';
import { watchAbort } from '../../pool/abort.js';
import { submitForKey } from '../../pool/api.js';
import type { JobOptions } from '../../pool/controls.js';
import type { ProgressCallback } from '../../task/contract.js';
import { runSync } from '../../task/run-sync.js';
import { conditions } from '../../wasm/choose-build.js';
import { isValid } from '../../wasm/traits.js';
import { type Argon2Parameters, SALT_LENGTHS } from './parameters.js';
import { type Argon2Request, jobOf } from './plan.js';

/** 4 GiB, less the 528 KiB that come before the matrix. */
const MAX_32_BIT_KIB = 4_193_776;

/** A module with a 64-bit memory. */
const MEMORY64_PROBE = '\0asm\x01\0\0\0\x05\x03\x01\x04\0';

/** Argon2's byte strings as the caller gave them, not yet checked. */
export interface Argon2Inputs {
  readonly password: unknown;
  readonly salt: unknown;
  readonly secret?: unknown;
  readonly associatedData?: unknown;
}

export function requestArgon2(
  call: string,
  parameters: Argon2Parameters,
  { password, salt, secret = EMPTY, associatedData = EMPTY }: Argon2Inputs,
  passwordLengths?: Range,
): Argon2Request {
  const inputs = copyInputs(call, [
    ['password', password, passwordLengths],
    ['salt', salt, SALT_LENGTHS],
    ['secret', secret],
    ['associatedData', associatedData],
  ]);
  return { call, parameters, inputs };
}

function refuse({ call, parameters, inputs }: Argon2Request, why: string): never {
  wipe(...inputs);
  const need = `a memoryKiB of ${parameters.memoryKiB} needs 64-bit WebAssembly`;
  throw new HashlanesError('OUT_OF_MEMORY', `${call}: ${need}, which ${why}`);
}

/** The kernel for a request, or undefined if that must be loaded first. */
function kernelFor(request: Argon2Request): KdfKernel | undefined {
  const isForced = conditions.forced?.startsWith('argon2-memory64');
  if (request.parameters.memoryKiB <= MAX_32_BIT_KIB && !isForced) return memory32Kernel;
  // Without any WebAssembly, compiling will say so.
  if (isValid(MEMORY64_PROBE) === false) refuse(request, 'this engine lacks');
  return memory64Kernel;
}

async function runOnceLoaded(request: Argon2Request, controls: JobOptions): Promise<Bytes> {
  const { signal } = controls;
  const kernel = await new Promise<KdfKernel>((resolve, reject) => {
    const unwatch = signal && watchAbort(signal, () => reject(signal.reason));
    loadMemory64Kernel()
      .catch((error) => refuse(request, `did not load (${messageOf(error)})`))
      .then(resolve, reject)
      .finally(unwatch);
  }).catch((error) => {
    wipe(...request.inputs);
    throw error;
  });
  return submitForKey(jobOf(request, kernel), controls);
}

/** Runs a request on the pool. This may throw at once, so call it from an async function. */
export function runArgon2(request: Argon2Request, controls: JobOptions): Promise<Bytes> {
  // The pool rejects an aborted job before it looks at its kernel.
  const kernel = controls.signal?.aborted ? memory32Kernel : kernelFor(request);
  return kernel ? submitForKey(jobOf(request, kernel), controls) : runOnceLoaded(request, controls);
}

/** Runs a request on the calling thread. */
export function runArgon2Sync(
  request: Argon2Request,
  onProgress: ProgressCallback | undefined,
): Bytes {
  const kernel = kernelFor(request) ?? refuse(request, 'only an async call can load');
  return runSync(jobOf(request, kernel), onProgress);
}
