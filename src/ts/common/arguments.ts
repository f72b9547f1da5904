// Arguments beyond those that a call takes. Other libraries give them a meaning, such as an encoding
// or a length, so to pass over one would give another result than its writer expects.
import { typeName } from './errors.js';

function extraArgument(call: string, extra: unknown): TypeError {
  return new TypeError(`${call}: got one argument too many, of type ${typeName(extra)}`);
}

/** Throws if there is an `extra` argument. */
export function refuseExtra(call: string, extra: unknown): void {
  if (extra !== undefined) throw extraArgument(call, extra);
}

/** The same for a call that may serve as a callback, as in `map(toHex)`: an index passes. */
export function refuseAllButIndex(call: string, extra: unknown): void {
  if (typeof extra !== 'number') refuseExtra(call, extra);
}

/** The same for a call that has no options, to which only an encoding could seem to matter. */
export function refuseEncoding(call: string, extra: unknown): void {
  if (typeof extra === 'string') throw extraArgument(call, extra);
}

/**
 * Checks what follows the input of `update`. An encoding passes where it would change nothing, and
 * so does what the `forEach` of a collection or a stream adds.
 */
export function checkAfterInput(call: string, input: unknown, extra: unknown, more: unknown): void {
  if (Object(more).forEach && !ArrayBuffer.isView(more)) return;
  if (Object(extra).signal) return;
  if (typeof extra !== 'string') throw extraArgument(call, extra);
  if (typeof input === 'string' && !/^utf-?8$/i.test(extra))
    throw new TypeError(
      `${call}: text is taken as UTF-8; decode any other encoding, as with fromHex`,
    );
}
