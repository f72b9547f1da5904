// Compiles the kernels that the library for Node carries, deflated and in base64. That is a third as
// long as the web's text. A server is seldom bundled, so its import parses the text of every kernel.
import type { Bytes } from '../common/bytes.js';
import { zlib } from './node-modules.js';
import type { Code } from './types.js';

export function toBytes(code: Code): Bytes {
  const bytes = Buffer.from(code as string, 'base64');
  // A module begins with a zero. Argon2's usual builds are not deflated, so that
  // a first login need not load zlib.
  return bytes[0] === 0 ? bytes : zlib().inflateSync(bytes);
}

export function toModule(code: Code): WebAssembly.Module {
  return new WebAssembly.Module(toBytes(code));
}
