// A hash's state as fields of an envelope. docs/reference/stored-formats.md specifies them.
import { type Bytes, EMPTY, type Range } from '../common/bytes.js';
import { configOf } from '../hash-driver/checked-options.js';
import { type Config, type HashSpec, MAX_LENGTH, pendingLimitOf } from '../hash-driver/facts.js';
import type { Midstate } from '../hash-driver/session.js';
import { fromNumber, invalidState, seal, toNumber, unseal } from './envelope.js';

/** All that there is to know about a hash in progress. */
export interface Snapshot extends Midstate {
  readonly config: Config;
  readonly isSqueezing: boolean;
  /** The length of the message so far. State of version 1 does not always tell it. */
  readonly bytesHashed: number | undefined;
}

const FIXED_FIELDS = 5;
const NUMBER_BYTES = 8;
const ANY_NUMBER: Range = [0, 0x1f_ffff_ffff_ffff];

/** Generous: all else in a state takes under 128 KiB. */
export function maxSavedLength({ options }: HashSpec): number {
  return 131_072 + MAX_LENGTH * options.filter((option) => option.atEnd).length;
}

/** `bytesHashed` as it follows from the fields of version 1, where it does. */
function impliedCount(
  spec: HashSpec,
  { isSqueezing, position, pending }: Omit<Snapshot, 'bytesHashed'>,
) {
  return spec.addsBytes || isSqueezing ? undefined : position + pending.length;
}

const optionsIn = ({ options }: HashSpec, version: number) =>
  options.filter(({ sinceVersion = 1 }) => sinceVersion <= version);

/** The oldest version that holds all of the snapshot, so that as many releases as possible read it. */
function versionFor(spec: HashSpec, snapshot: Snapshot): number {
  const usesLaterOption = snapshot.config.values.slice(optionsIn(spec, 1).length).some(Boolean);
  return usesLaterOption || snapshot.bytesHashed !== impliedCount(spec, snapshot) ? 2 : 1;
}

export function writeSnapshot(spec: HashSpec, snapshot: Snapshot): Bytes {
  const { config, isSqueezing, position, chain, pending, bytesHashed = EMPTY } = snapshot;
  const version = versionFor(spec, snapshot);
  const values = config.values.slice(0, optionsIn(spec, version).length);
  const fields = [config.outputLength, +isSqueezing, position, chain, pending, ...values];
  if (version > 1) fields.push(bytesHashed);
  return seal(
    spec.name,
    version,
    fields.map((field) => (typeof field === 'number' ? fromNumber(field, NUMBER_BYTES) : field)),
  );
}

/** Checks every field: the checksum shows accidents, but anyone can compute one. */
export function readSnapshot(spec: HashSpec, saved: unknown): Snapshot {
  const { name } = spec;
  const countFields = (version: number) =>
    FIXED_FIELDS + optionsIn(spec, version).length + version - 1;
  const { version, fields } = unseal(name, saved, countFields, maxSavedLength(spec));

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
  const values = spec.options.map((option) => {
    if (!option.read)
      return nextBytes(option.name, [0, option.atEnd && !isSqueezing ? MAX_LENGTH : 0]);
    if ((option.sinceVersion ?? 1) > version) return 0;
    const number = nextNumber(option.name, ANY_NUMBER);
    check(option.name, option.isPossible(number, outputLength));
    return number;
  });

  const config = configOf(spec, outputLength, values);
  check('position', isSqueezing || position % spec.stride === 0);
  check('chaining state', chain.length === config.stateLength);

  const rest = { config, isSqueezing, position, chain, pending };
  const implied = impliedCount(spec, rest);
  const possible: Range = implied === undefined ? ANY_NUMBER : [implied, implied];
  const snapshot = { ...rest, bytesHashed: version > 1 ? nextNumber('length', possible) : implied };
  check('version', version === versionFor(spec, snapshot));
  return snapshot;
}
