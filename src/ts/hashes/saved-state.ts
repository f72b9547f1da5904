// A hash's state as fields of an envelope. docs/saved-state.md specifies them.
import type { Bytes, Range } from '../common/bytes.js';
import { type Config, configOf } from './config.js';
import { invalidState, seal, toField, toNumber, unseal } from './envelope.js';
import { type HashSpec, MAX_LENGTH, pendingLimitOf } from './spec.js';

/** All that there is to know about a hash in progress. */
export interface Snapshot {
  readonly config: Config;
  readonly isSqueezing: boolean;
  /** Bytes absorbed into `chain`, or once squeezing, read from it. */
  readonly position: number;
  /** The kernel's state. */
  readonly chain: Uint8Array;
  /** Input after `position`. */
  readonly pending: Uint8Array;
}

const FIXED_FIELDS = 5;

/** Generous: all else in a state takes under 64 KiB. */
export function maxSavedLength({ options }: HashSpec): number {
  return 65_536 + MAX_LENGTH * options.filter((option) => 'atEnd' in option).length;
}

export function writeSnapshot(spec: HashSpec, snapshot: Snapshot): Bytes {
  const { config, isSqueezing, position, chain, pending } = snapshot;
  const fields = [config.outputLength, +isSqueezing, position, chain, pending, ...config.values];
  return seal(
    spec.name,
    fields.map((field) => (typeof field === 'number' ? toField(field) : field)),
  );
}

/** Checks every field: the checksum shows accidents, but anyone can compute one. */
export function readSnapshot(spec: HashSpec, saved: unknown): Snapshot {
  const { name, options } = spec;
  const fields = unseal(name, saved, FIXED_FIELDS + options.length, maxSavedLength(spec));
  const refuse = (what: string) => invalidState(name, `the state has an impossible ${what}`);

  function nextNumber(what: string, [min, max]: Range): number {
    const value = toNumber(fields.shift());
    if (value >= min && value <= max) return value;
    throw refuse(what);
  }
  function nextBytes(what: string, [min, max]: Range): Uint8Array {
    const field = fields.shift();
    if (field && field.length >= min && field.length <= max) return field;
    throw refuse(what);
  }

  const outputLength = nextNumber(
    'output length',
    spec.outputLengths ?? [spec.outputLength, spec.outputLength],
  );
  const isSqueezing = nextNumber('phase', [0, spec.isExtendable ? 1 : 0]) === 1;
  const position = nextNumber('position', [0, Number.MAX_SAFE_INTEGER]);
  if (!isSqueezing && position % spec.stride !== 0) throw refuse('position');
  const chain = nextBytes('chaining state', [0, Infinity]);
  const leastPending = position > 0 ? spec.holdBack : 0;
  const pending = nextBytes(
    'pending input',
    isSqueezing ? [0, 0] : [leastPending, pendingLimitOf(spec) - 1],
  );
  const values = options.map((option) => {
    if (!('read' in option)) {
      const isKept = option.atEnd && !isSqueezing;
      return nextBytes(option.name, isKept ? (option.lengths ?? [0, MAX_LENGTH]) : [0, 0]);
    }
    const number = toNumber(fields.shift());
    if (option.isPossible(number)) return number;
    throw refuse(option.name);
  });

  const config = configOf(spec, outputLength, values);
  if (chain.length !== config.stateLength) throw refuse('chaining state');
  return { config, isSqueezing, position, chain, pending };
}
