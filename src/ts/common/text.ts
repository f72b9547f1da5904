// UTF-8, also under jsdom, which has neither TextEncoder nor TextDecoder.
import { fromLatin1, toLatin1 } from './latin1.js';

let encoder: InstanceType<typeof TextEncoder> | undefined;

export function encodeText(text: string): Uint8Array {
  if (typeof TextEncoder === 'undefined')
    return fromLatin1(unescape(encodeURI(text.replace(/\p{Cs}/gu, '\ufffd'))));
  encoder ??= new TextEncoder();
  return encoder.encode(text);
}

/** Bytes that are not UTF-8 give a character each. */
export function decodeText(bytes: Uint8Array): string {
  const text = toLatin1(bytes);
  try {
    return decodeURIComponent(escape(text));
  } catch {
    return text;
  }
}
