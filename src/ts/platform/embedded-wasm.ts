// Compiles the kernels that the JavaScript carries as text.

import type { Bytes } from '../common/bytes.js';
import { messageOf } from '../common/errors.js';
import { fromLatin1 } from '../common/latin1.js';
import { unpack } from './packed-wasm.js';
import type { Code } from './types.js';

export function toBytes(code: Code): Bytes {
  return unpack(code as string);
}

export function toModule(code: Code): WebAssembly.Module {
  return new WebAssembly.Module(unpack(code as string));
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
