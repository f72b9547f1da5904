// Arguments beyond those that a call takes. Other libraries give them a meaning, such as an encoding
// or a length, so to pass over one would give another result than its writer expects. Only what a
// loop adds for its callback is passed over, as in `strings.map(sha256)`.
import { typeName } from './errors.js';

/** A collection's `map` and `forEach` add a key and the collection. */
export const isCollection = (collection: unknown) =>
  typeof Object(collection).forEach === 'function' && !ArrayBuffer.isView(collection);

/** The `map` and `forEach` of Node's streams add `{ signal }`. */
export const isFromStreamLoop = (extra: unknown) => Object.keys(Object(extra)).join() === 'signal';

export function refuseExtra(call: string, extra: unknown): void {
  if (extra !== undefined)
    throw new TypeError(`${call}: got one argument too many, of type ${typeName(extra)}`);
}

/** Drops a loop's index or signal, for a call in which neither could pass for a length or an option. */
export const unlessFromLoop = (extra: unknown) =>
  extra === undefined || typeof extra === 'number' || isFromStreamLoop(extra) ? undefined : extra;

/** The options of a call with one other argument, in whose place a loop may have put its own. */
export function optionsOf(call: string, options: unknown, extra: unknown): unknown {
  if (extra === undefined) return options;
  if (typeof options !== 'object' && isCollection(extra)) return undefined;
  refuseExtra(call, extra);
  return options;
}

/** Refuses the ways in which other libraries are called, for a call of (password, salt, options). */
export function checkKdfArguments(
  call: string,
  password: unknown,
  salt: unknown,
  extra: unknown,
): void {
  refuseExtra(call, extra);
  if (salt !== undefined || Object(password).password === undefined) return;
  const rule = 'the arguments are (password, salt, options), and not one object as in hash-wasm';
  throw new TypeError(`${call}: ${rule}`);
}
