import type { Bytes } from './bytes.js';

/** Bytes as text with one character for each, which is what `atob` and `btoa` work on. */
export function toLatin1(bytes: Uint8Array): string {
  let text = '';
  for (const byte of bytes) text += String.fromCharCode(byte);
  return text;
}

export function fromLatin1(text: string): Bytes {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** Standard base64, with padding. */
export function toBase64(bytes: Uint8Array): string {
  return btoa(toLatin1(bytes));
}
