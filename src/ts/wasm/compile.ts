import { unpack } from '#packing';
import { whyWasmIsUnavailable } from '#platform';
import { HashlanesError, messageOf } from '../common/errors.js';
import { toLatin1 } from '../common/latin1.js';
import type { Build } from './kernel.js';

/** Compiles a build once. Workers get this module, and so share its optimised code. */
export function compile(call: string, build: Build): WebAssembly.Module {
  try {
    const { code } = build;
    build.module ??= typeof code === 'string' ? new WebAssembly.Module(unpack(code)) : code;
    return build.module;
  } catch (error) {
    const reason = whyWasmIsUnavailable() ?? messageOf(error);
    throw new HashlanesError('WASM_UNAVAILABLE', `${call}: ${reason}`);
  }
}

/**
 * Compiles a build for a shared memory, or gives undefined if the engine refuses. The kernels have no
 * atomic instructions, so such a build would differ in a single bit, among the flags of its memory
 * import. Setting that here saves shipping it twice.
 */
export function compileShared(build: Build): WebAssembly.Module | undefined {
  try {
    if (!build.sharedModule) {
      const bytes = unpack(build.code as string);
      const flags = toLatin1(bytes.subarray(0, 256)).indexOf('memory\x02') + 7;
      bytes[flags] = (bytes[flags] as number) | 2;
      build.sharedModule = new WebAssembly.Module(bytes);
    }
    return build.sharedModule;
  } catch {
    return undefined;
  }
}
