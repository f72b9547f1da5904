// UTF-8, also under jsdom, which has neither TextEncoder nor TextDecoder.
import { fromLatin1, toLatin1 } from './latin1.js';

let encoder: InstanceType<typeof TextEncoder> | undefined;

export function encodeText(text: string): Uint8Array {
  if (typeof TextEncoder === 'undefined')
    return fromLatin1(unescape(encodeURI(text.replace(/\p{Cs}/gu, '\ufffd'))));
  encoder ??= new TextEncoder();
  return encoder.encode(text);
}

/** Undefined for bytes that are not UTF-8. */
export function decodeText(bytes: Uint8Array): string | undefined {
  try {
    return decodeURIComponent(escape(toLatin1(bytes)));
  } catch {
    return undefined;
  }
}

/** Normalising sorts each run of combining marks, which takes minutes for a million of them. */
const MAX_UNCHECKED_LENGTH = 1024;
/** Unicode's Stream-Safe Text Format allows 30 in a row, which is more than any language needs. */
const TOO_MANY_MARKS = /[\p{M}\uff9e\uff9f]{31}/u;

/** Long text that is no language, and would hold up the thread, is left as it is. */
export function normalizeText(text: string, form: 'NFC' | 'NFD' | 'NFKC'): string {
  return text.length > MAX_UNCHECKED_LENGTH && TOO_MANY_MARKS.test(text)
    ? text
    : text.normalize(form);
}
