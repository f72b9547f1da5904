// Compiles the kernels that the library for Node carries, deflated and in base64. That is a third as
// long as the web's text. A server is seldom bundled, so its import parses the text of every kernel.
import type { Bytes } from '../common/bytes.js';
import { zlib } from './node-modules.js';
import type { Code } from './types.js';

export function toBytes(code: Code): Bytes {
  return zlib().inflateSync(Buffer.from(code as string, 'base64'));
}

export function toModule(code: Code): WebAssembly.Module {
  return new WebAssembly.Module(toBytes(code));
}
