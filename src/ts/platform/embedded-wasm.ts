// Compiles the kernels that the JavaScript carries as text.

import { messageOf } from '../common/errors.js';
import { fromLatin1, toLatin1 } from '../common/latin1.js';
import { unpack } from './packed-wasm.js';
import type { Code } from './types.js';

export function toModule(code: Code): WebAssembly.Module {
  return new WebAssembly.Module(unpack(code as string));
}

/**
 * The kernels have no atomic instructions, so a build for shared memory would differ in a single
 * bit, among the flags of its memory import. Setting that here saves shipping it twice.
 */
export function toSharedModule(code: Code): WebAssembly.Module {
  const bytes = unpack(code as string);
  const flags = toLatin1(bytes.subarray(0, 256)).indexOf('memory\x02') + 7;
  bytes[flags] = (bytes[flags] as number) | 2;
  return new WebAssembly.Module(bytes);
}

/** Why no kernel can run here, if so. */
export function whyWasmIsUnavailable(): string | undefined {
  if (typeof WebAssembly !== 'object')
    return 'this runtime has no WebAssembly, or has it turned off';
  try {
    new WebAssembly.Module(fromLatin1('\0asm\x01\0\0\0'));
    return undefined;
  } catch (error) {
    return `compiling WebAssembly is forbidden; a Content Security Policy needs 'wasm-unsafe-eval' in script-src (${messageOf(error)})`;
  }
}
