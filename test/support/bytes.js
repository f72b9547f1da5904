// Also loaded by the browser tests' pages, so it uses nothing of Node's.

export const hex = (bytes) =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');

export const unhex = (text) =>
  Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));

/** Byte i is i mod 251. */
export function pattern(length) {
  const bytes = new Uint8Array(length);
  for (let i = 0; i < length; i++) bytes[i] = i % 251;
  return bytes;
}

/** The same in chunks, for lengths that no array has. */
export function* longPattern(length) {
  const chunk = pattern(Math.min(length, 251 * 4096));
  for (let at = 0; at < length; at += chunk.length) yield chunk.subarray(0, length - at);
}

/** A byte string of a vector: hex, `{ hex }` or `{ pattern }`. A `{ tuple }` gives an array of them. */
export function decode(value) {
  if (value.tuple) return value.tuple.map(decode);
  return value.pattern === undefined ? unhex(value.hex ?? value) : pattern(value.pattern);
}

/** A vector's options, with their byte strings decoded. */
export function decodeOptions(options = {}) {
  const isBytes = (value) => typeof value === 'string' || value.pattern !== undefined;
  return Object.fromEntries(
    Object.entries(options).map(([name, value]) => {
      if (name === 'seed') return [name, BigInt(value)];
      return [name, isBytes(value) ? decode(value) : value];
    }),
  );
}

/** Runs an Argon2 vector through one of the library's calls. */
export async function runArgon2Vector(derive, { input, options }) {
  const { salt, ...rest } = decodeOptions(options);
  return hex(await derive(decode(input), salt, rest));
}
