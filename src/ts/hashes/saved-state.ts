// A hash's state as fields of an envelope. docs/saved-state.md specifies them.
import type { Bytes, Range } from '../common/bytes.js';
import { type Config, configOf } from './config.js';
import { fromNumber, invalidState, seal, toNumber, unseal } from './envelope.js';
import type { Progress } from './session.js';
import { type HashSpec, MAX_LENGTH, pendingLimitOf } from './spec.js';

/** All that there is to know about a hash in progress. */
export interface Snapshot extends Progress {
  readonly config: Config;
  readonly isSqueezing: boolean;
}

const FIXED_FIELDS = 5;
const NUMBER_BYTES = 8;
const ANY_NUMBER: Range = [0, 0x1f_ffff_ffff_ffff];

/** Generous: all else in a state takes under 64 KiB. */
export function maxSavedLength({ options }: HashSpec): number {
  return 65_536 + MAX_LENGTH * options.filter((option) => option.atEnd).length;
}

export function writeSnapshot(spec: HashSpec, snapshot: Snapshot): Bytes {
  const { config, isSqueezing, position, chain, pending } = snapshot;
  const fields = [config.outputLength, +isSqueezing, position, chain, pending, ...config.values];
  return seal(
    spec.name,
    fields.map((field) => (typeof field === 'number' ? fromNumber(field, NUMBER_BYTES) : field)),
  );
}

/** Checks every field: the checksum shows accidents, but anyone can compute one. */
export function readSnapshot(spec: HashSpec, saved: unknown): Snapshot {
  const { name, options } = spec;
  const fields = unseal(name, saved, FIXED_FIELDS + options.length, maxSavedLength(spec));

  function check(what: string, isPossible: boolean): void {
    if (!isPossible) throw invalidState(name, `the state has an impossible ${what}`);
  }
  function nextBytes(what: string, [min, max]: Range): Uint8Array {
    const field = fields.shift() as Uint8Array;
    check(what, field.length >= min && field.length <= max);
    return field;
  }
  function nextNumber(what: string, [min, max]: Range): number {
    const value = toNumber(nextBytes(what, [NUMBER_BYTES, NUMBER_BYTES]));
    check(what, value >= min && value <= max);
    return value;
  }

  const outputLength = nextNumber(
    'outputLength',
    spec.outputLengths ?? [spec.outputLength, spec.outputLength],
  );
  const isSqueezing = nextNumber('phase', [0, +spec.isExtendable]) > 0;
  const position = nextNumber('position', ANY_NUMBER);
  const chain = nextBytes('chaining state', [0, MAX_LENGTH]);
  const heldBack = position > 0 ? spec.holdBack : 0;
  const pending = nextBytes(
    'pending input',
    isSqueezing ? [0, 0] : [heldBack, pendingLimitOf(spec) - 1],
  );
  const values = options.map((option) => {
    if (!option.read)
      return nextBytes(option.name, [0, option.atEnd && !isSqueezing ? MAX_LENGTH : 0]);
    const number = nextNumber(option.name, ANY_NUMBER);
    check(option.name, option.isPossible(number));
    return number;
  });

  const config = configOf(spec, outputLength, values);
  check('position', isSqueezing || position % spec.stride === 0);
  check('chaining state', chain.length === config.stateLength);
  return { config, isSqueezing, position, chain, pending };
}
