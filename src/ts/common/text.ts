// UTF-8, also under jsdom, which has neither TextEncoder nor TextDecoder.
import { fromLatin1, toLatin1 } from './latin1.js';

type Encoder = Pick<InstanceType<typeof TextEncoder>, 'encode' | 'encodeInto'>;

const JSDOM_ENCODER: Encoder = {
  encode: (text = '') => fromLatin1(unescape(encodeURI(text.replace(/\p{Cs}/gu, '\ufffd')))),
  encodeInto(text, room) {
    const bytes = this.encode(text);
    room.set(bytes);
    return { read: text.length, written: bytes.fill(0).length };
  },
};

let known: Encoder | undefined;
const encoder = () => (known ??= globalThis.TextEncoder ? new TextEncoder() : JSDOM_ENCODER);

export const encodeText = (text: string): Uint8Array => encoder().encode(text);

/** The room that is enough for any text of this one's length. */
export const roomForText = (text: string) => 3 * text.length;

/** Up to here, a loop over ASCII text is faster than a call of the engine's encoder. */
const SHORT_TEXT = 128;

/**
 * Writes text to `bytes` from `at` on, and gives its length. That spares the new buffer of
 * `encodeText`, which takes longer than hashing a short text.
 */
export function encodeTextInto(text: string, bytes: Uint8Array, at = 0): number {
  if (text.length <= SHORT_TEXT) {
    let allBits = 0;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      allBits |= code;
      bytes[at + i] = code;
    }
    if (allBits < 0x80) return text.length;
  }
  return encoder().encodeInto(text, bytes.subarray(at)).written;
}

/** Undefined for bytes that are not UTF-8. */
export function decodeText(bytes: Uint8Array): string | undefined {
  try {
    return decodeURIComponent(escape(toLatin1(bytes)));
  } catch {
    return undefined;
  }
}
