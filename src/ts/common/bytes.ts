import { HashlanesError, typeName, wrongType } from './errors.js';

/** Text, taken as UTF-8 and never trimmed or normalised; or a buffer or any view of one. */
export type Input = string | ArrayBufferLike | ArrayBufferView;

/** Bytes in an unshared buffer of their own. */
export type Bytes = ReturnType<typeof Uint8Array.of>;

/** The least and the greatest allowed value. */
export type Range = readonly [min: number, max: number];

export function allocate(call: string, length: number): Bytes {
  try {
    // Without an explicit buffer, V8 keeps a short array in its moving heap, out of reach of a wipe.
    return new Uint8Array(new ArrayBuffer(length));
  } catch {
    throw new HashlanesError('OUT_OF_MEMORY', `${call}: the engine refused ${length} bytes`);
  }
}

export function wipe(...arrays: readonly (Uint8Array | undefined)[]): void {
  // An array that was transferred to a worker is empty here, and `fill` would throw.
  for (const array of arrays) if (array?.length) array.fill(0);
}

/** The bytes under a buffer or a view, from any realm. Not a copy. */
export function viewOf(call: string, name: string, value: unknown): Uint8Array {
  try {
    // DataView takes real buffers only, whereas Uint8Array would also take a number or an array.
    const view = ArrayBuffer.isView(value) ? value : new DataView(value as ArrayBufferLike);
    // A typed array that lost its buffer looks empty, and must not pass for an empty password.
    if (view.byteLength === 0 && 'length' in view) Uint8Array.prototype.keys.call(view);
    return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  } catch {
    if (ArrayBuffer.isView(value) || typeName(value) === 'ArrayBuffer') {
      throw new TypeError(`${call}: ${name} is detached, or lies outside its resized buffer`);
    }
    throw wrongType(call, name, 'a string, an ArrayBuffer or a view of one', value);
  }
}

/** A private copy of an input whose length is within `range`. */
export function copyInput(call: string, name: string, value: unknown, [min, max]: Range): Bytes {
  const refuse = (rule: string, length: number | string) =>
    new RangeError(`${call}: ${name} must be ${rule} bytes long, got ${length}`);

  if (typeof value !== 'string') {
    const view = viewOf(call, name, value);
    if (view.length < min) throw refuse(`at least ${min}`, view.length);
    if (view.length > max) throw refuse(`at most ${max}`, view.length);
    const copy = allocate(call, view.length);
    copy.set(view);
    return copy;
  }

  // Text has at least a byte for each code unit, so too much of it is refused without encoding.
  if (value.length > max) throw refuse(`at most ${max}`, `${value.length} or more`);
  const encoded = new TextEncoder().encode(value);
  try {
    return copyInput(call, name, encoded, [min, max]);
  } finally {
    wipe(encoded);
  }
}

/** Compares every byte, wherever the first difference lies. The lengths are not secret. */
export function equalBytes(a: Uint8Array, b: Uint8Array): boolean {
  let difference = a.length ^ b.length;
  for (let i = 0; i < a.length; i++) difference |= (a[i] ?? 0) ^ (b[i] ?? 0);
  return difference === 0;
}
