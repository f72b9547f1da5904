// The stored costs and salt of a client's keys. docs/reference/stored-formats.md has the format:
//   $argon2id$v=19$m=65536,t=3,p=4$<salt>
import {
  type Argon2Costs,
  COST_NAMES,
  type OptionalCosts,
  readArgon2Options,
  readCosts,
} from '../../algorithms/argon2/parameters.js';
import { DEFAULT_COSTS } from '../../algorithms/argon2/presets.js';
import { refuseExtra, unlessFromLoop } from '../../common/arguments.js';
import { encodeUnpaddedBase64 } from '../../common/base64.js';
import { type Bytes, copyInput, type Input } from '../../common/bytes.js';
import { HashlanesError, wrongType } from '../../common/errors.js';
import { parseCosts, SALT_DIGITS } from '../rows/argon2-row.js';
import type { Refuse } from '../rows/format-types.js';
import { parseBytes, parseParameters, refuserOfEnd } from '../rows/phc-fields.js';
import { MAX_STORED_LENGTH, trimPadding } from '../rows/row-text.js';
import { randomSalt, SALT_LENGTH } from '../salt.js';
import { enforceBounds, type KeyCostBounds } from './bounds.js';

/** Options of `createKeyParameters`. */
export interface KeyParametersOptions extends OptionalCosts, KeyCostBounds {
  /**
   * 16 to 1,024 bytes, in place of a random salt. It is for a server that must give the same
   * parameters each time for a user who does not exist.
   */
  salt?: Input | undefined;
}

/** What the string of `createKeyParameters` holds. */
export interface KeyParameters extends Argon2Costs {
  /** At least 16 bytes. */
  salt: Bytes;
}

/**
 * The costs and a fresh salt for {@link deriveKeys}, as one string. It is no secret: store it beside
 * the data. Costs that are left out are those of `presets.rfc9106LowMemory`. It refuses the costs
 * that `deriveKeys` would refuse.
 *
 * @example
 * createKeyParameters(); // '$argon2id$v=19$m=65536,t=3,p=4$<salt>'
 */
export function createKeyParameters(options?: KeyParametersOptions): string;
export function createKeyParameters(options?: unknown, extra?: unknown): string {
  const call = 'createKeyParameters';
  refuseExtra(call, extra);
  const given = readArgon2Options(call, options, [...COST_NAMES, 'salt', 'limits', 'minimum']);
  const costs = readCosts(call, given, DEFAULT_COSTS);
  enforceBounds(call, costs, given);
  const salt =
    given.salt === undefined
      ? randomSalt(call)
      : copyInput(call, 'salt', given.salt, [SALT_LENGTH, 1024]);
  const { memoryKiB, passes, parallelism } = costs;
  return `$argon2id$v=19$m=${memoryKiB},t=${passes},p=${parallelism}$${encodeUnpaddedBase64(salt)}`;
}

/**
 * The costs and the salt in a string of {@link createKeyParameters}. It applies no cost limits.
 *
 * @throws {HashlanesError} `MALFORMED_HASH`, saying why.
 */
export function parseKeyParameters(parameters: string): KeyParameters;
export function parseKeyParameters(parameters: unknown, extra?: unknown): KeyParameters {
  const call = 'parseKeyParameters';
  refuseExtra(call, unlessFromLoop(extra));
  return readKeyParameters(call, parameters);
}

const ARGUMENTS = '; the arguments are (password, parameters, keys)';

/** The string may come from a hostile server, so it cannot choose a weaker variant or version. */
export function readKeyParameters(call: string, text: unknown): KeyParameters {
  if (typeof text !== 'string')
    throw wrongType(call, 'parameters', 'the string from createKeyParameters', text);
  const refuse: Refuse = (why) => {
    throw new HashlanesError('MALFORMED_HASH', `${call}: cannot read the parameters: ${why}`);
  };
  if (text.length > MAX_STORED_LENGTH)
    refuse(`they are longer than ${MAX_STORED_LENGTH} characters`);
  const [, fields] = /^\$argon2id\$v=19\$(.*)$/s.exec(trimPadding(text)) ?? [];
  if (fields === undefined)
    refuse(`they do not begin with $argon2id$v=19$${call === 'deriveKeys' ? ARGUMENTS : ''}`);
  const [costs = '', salt, hash] = fields.split('$');
  if (salt === undefined) refuse('they end before the salt; they may have been cut off');
  if (hash !== undefined)
    refuse('they go on after the salt, as a password hash does; that hash would be the master key');
  return {
    ...parseCosts(parseParameters(costs, ['m', 't', 'p'], refuse), refuse),
    salt: parseBytes(
      'salt',
      salt,
      SALT_LENGTH,
      refuserOfEnd(salt, salt.length < SALT_DIGITS, refuse),
    ),
  };
}
