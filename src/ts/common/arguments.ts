// Arguments beyond those that a call takes. Other libraries give them a meaning, such as an encoding
// or a length, so to pass over one would give another result than its writer expects. Only what a
// loop adds for its callback is passed over, as in `strings.map(sha256)`.
import { typeName } from './errors.js';

/** A collection adds a key and itself, and a stream of Node's adds `{ signal }`. */
export function isAddedByLoop(first: unknown, second: unknown): boolean {
  if (second === undefined) return Object.keys(Object(first)).join() === 'signal';
  return typeof Object(second).forEach === 'function' && !ArrayBuffer.isView(second);
}

/** Takes the one or two arguments that follow the call's own. */
export function refuseExtra(call: string, extra: unknown, more?: unknown): void {
  if (extra === undefined || isAddedByLoop(extra, more)) return;
  throw new TypeError(`${call}: got one argument too many, of type ${typeName(extra)}`);
}

/** `Array.from` adds an index alone. It is dropped only by calls where it cannot pass for a length. */
export const unlessIndex = (extra: unknown) => (typeof extra === 'number' ? undefined : extra);

/** The options of a call with one other argument, in whose place a loop may have put its own. */
export function optionsOf(call: string, options: unknown, extra: unknown): unknown {
  if (extra === undefined) return options;
  if (typeof options !== 'object' && isAddedByLoop(options, extra)) return undefined;
  refuseExtra(call, extra);
  return options;
}
