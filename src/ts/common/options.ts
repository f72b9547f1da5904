import type { Range } from './bytes.js';
import { typeName, wrongType } from './errors.js';

/** For some of our options, what other libraries call them. */
type Spellings = Readonly<Record<string, readonly string[]>>;

export const LENGTH_SPELLINGS = ['dkLen', 'hashLen', 'hashLength', 'outputLen', 'tagLength'];

function unknownOption(
  call: string,
  name: string,
  known: readonly string[],
  spellings: Spellings,
): TypeError {
  const ours = Object.keys(spellings).find((option) => spellings[option]?.includes(name));
  const choice = known.length > 0 ? `the options are ${known.join(', ')}` : 'there are no options';
  const advice = !ours
    ? choice
    : known.includes(ours)
      ? `use ${ours}`
      : `${ours} cannot be set here; ${choice}`;
  return new TypeError(`${call}: unknown option ${name}; ${advice}`);
}

/**
 * Reads each known option once, so that a getter cannot answer differently after it was checked.
 * `label` names the argument in errors.
 */
export function readOptions<Name extends string>(
  call: string,
  options: unknown,
  known: readonly Name[],
  label = 'options',
  spellings: Spellings = { outputLength: LENGTH_SPELLINGS },
): Partial<Record<Name, unknown>> {
  const values: Partial<Record<string, unknown>> = {};
  if (options === undefined) return values;
  if (typeName(options) !== 'Object' && typeName(options) !== 'Module') {
    throw wrongType(call, label, 'an object', options);
  }

  const given = options as Record<string, unknown>;
  for (const name of known) values[name] = given[name];
  for (const name of Object.keys(given)) {
    if (!Object.hasOwn(values, name) && given[name] !== undefined) {
      throw unknownOption(call, name, known, spellings);
    }
  }
  return values;
}

/** A whole number within `range`. Infinity passes only where it is the top of the range. */
export function readInteger(
  call: string,
  name: string,
  value: unknown,
  { 0: min, 1: max }: Range,
  whyMin = '',
): number {
  if (typeof value !== 'number') throw wrongType(call, name, 'a number', value);
  const rule =
    Math.floor(value) !== value
      ? 'a whole number'
      : value < min
        ? `at least ${min}${whyMin}`
        : value > max && `at most ${max}`;
  if (rule) throw new RangeError(`${call}: ${name} must be ${rule}, got ${value}`);
  return value;
}

export function readBoolean(call: string, name: string, value: unknown): boolean | undefined {
  if (value === undefined || typeof value === 'boolean') return value;
  throw wrongType(call, name, 'a boolean', value);
}

export function readCallback<Callback>(
  call: string,
  name: string,
  value: unknown,
): Callback | undefined {
  if (value === undefined || typeof value === 'function') return value as Callback | undefined;
  throw wrongType(call, name, 'a function', value);
}

/** Goes by shape, since a signal may come from another realm or a polyfill. */
export function readSignal(call: string, value: unknown): AbortSignal | undefined {
  if (value === undefined) return undefined;
  const signal = value as AbortSignal | null;
  const methods = [signal?.addEventListener, signal?.removeEventListener];
  if (
    typeof signal?.aborted === 'boolean' &&
    methods.every((method) => typeof method === 'function')
  ) {
    return signal;
  }
  throw wrongType(call, 'signal', 'an AbortSignal', value);
}
