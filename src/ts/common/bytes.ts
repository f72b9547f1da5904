import { refuseExtra, unlessFromLoop } from './arguments.js';
import { outOfMemory, typeName, wrongType } from './errors.js';
import { encodeText } from './text.js';

/** Text, taken as UTF-8 and never trimmed or normalised; or a buffer or any view of one. */
export type Input = string | ArrayBufferLike | ArrayBufferView;

/** A `Uint8Array` in an unshared buffer of its own. */
export type Bytes = ReturnType<typeof Uint8Array.of>;

/** The least and the greatest allowed value. */
export type Range = readonly [min: number, max: number];

/** Shared, since making a buffer is slow. Never transfer it, or hand it to a caller. */
export const EMPTY: Bytes = /* @__PURE__ */ new Uint8Array();

export function allocate(call: string, length: number): Bytes {
  try {
    // Without an explicit buffer, V8 keeps a short array in its moving heap, out of reach of a wipe.
    return new Uint8Array(new ArrayBuffer(length));
  } catch (error) {
    throw outOfMemory(call, error, `${length} bytes`);
  }
}

export function wipe(...arrays: readonly (Uint8Array | undefined)[]): void {
  // An array that was transferred to a worker is empty here, and `fill` would throw.
  for (const array of arrays) if (array?.length) array.fill(0);
}

/** The bytes under a buffer or a view, from any realm. Not a copy. */
export function viewOf(call: string, name: string, value: unknown): Uint8Array {
  if (value === EMPTY) return EMPTY;
  // Asking a short array for its buffer is slow in V8. A subclass gets a new view all the same, since
  // its `subarray` would call a constructor that may take other arguments.
  if (
    ArrayBuffer.isView(value) &&
    value.constructor === Uint8Array &&
    (value as Uint8Array).length > 0
  )
    return value as Uint8Array;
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

/** An input that has been checked. Text is encoded only where it is hashed. */
export type Message = string | Uint8Array;

export const messageFrom = (call: string, name: string, value: unknown): Message =>
  typeof value === 'string' ? value : viewOf(call, name, value);

/** Lends an input's bytes to `use`. Those of a string are wiped afterwards. */
export function withBytes<Result>(
  call: string,
  name: string,
  value: unknown,
  use: (bytes: Uint8Array, call: string) => Result,
  range?: Range,
): Result {
  const isText = typeof value === 'string';
  // Text has at least a byte for each code unit, so too much of it is refused without encoding.
  if (range && isText && value.length > range[1])
    throw wrongLength(call, name, range, value.length, ' or more');
  const bytes = isText ? encodeText(value) : viewOf(call, name, value);
  try {
    if (range && (bytes.length < range[0] || bytes.length > range[1]))
      throw wrongLength(call, name, range, bytes.length);
    return use(bytes, call);
  } finally {
    if (isText) wipe(bytes);
  }
}

function wrongLength(call: string, name: string, [min, max]: Range, got: number, more = '') {
  const rule = min === max ? `exactly ${min}` : got < min ? `at least ${min}` : `at most ${max}`;
  return new RangeError(`${call}: ${name} must be ${rule} bytes long, got ${got}${more}`);
}

export function copyOf(bytes: Uint8Array, call: string): Bytes {
  if (bytes.length === 0) return EMPTY;
  const copy = allocate(call, bytes.length);
  copy.set(bytes);
  return copy;
}

/** A private copy of an input whose length is within `range`. */
export function copyInput(call: string, name: string, value: unknown, range: Range): Bytes {
  return withBytes(call, name, value, copyOf, range);
}

/** Compares every byte, wherever the first difference lies. */
export function areEqual(x: Uint8Array, y: Uint8Array): boolean {
  if (x.length !== y.length) return false;
  let difference = 0;
  for (let i = 0; i < x.length; i++) difference |= (x[i] as number) ^ (y[i] as number);
  return difference === 0;
}

/**
 * Whether two inputs have the same bytes. It compares all of them, wherever the first difference
 * lies, so use it for MACs and other secrets. The lengths are not hidden.
 */
export function timingSafeEqual(a: Input, b: Input): boolean;
export function timingSafeEqual(a: Input, b: Input, extra?: unknown): boolean {
  const call = 'timingSafeEqual';
  refuseExtra(call, unlessFromLoop(extra));
  return withBytes(call, 'a', a, (x) => withBytes(call, 'b', b, (y) => areEqual(x, y)));
}
