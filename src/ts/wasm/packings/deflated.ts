// `#packing` in Node: each kernel is deflated and in base64, which is a third as long as the web's
// text. A server is seldom bundled, so its import parses the text of every kernel.
import type { Bytes } from '../../common/bytes.js';
import { zlib } from '../../platform/node/modules.js';

export function unpack(text: string): Bytes {
  const bytes = Buffer.from(text, 'base64');
  // A module begins with a zero. Argon2's usual builds are not deflated, so that
  // a first login need not load zlib.
  return bytes[0] === 0 ? bytes : zlib().inflateSync(bytes);
}
