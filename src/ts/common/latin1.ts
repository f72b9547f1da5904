// Bytes as text with one character for each, which is what `atob` and `btoa` work on.

const MAX_ARGUMENTS = 4096;

export function toLatin1(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length; at += MAX_ARGUMENTS) {
    const codes = bytes.length > MAX_ARGUMENTS ? bytes.subarray(at, at + MAX_ARGUMENTS) : bytes;
    text += Reflect.apply(String.fromCharCode, undefined, codes);
  }
  return text;
}

export function fromLatin1(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}
