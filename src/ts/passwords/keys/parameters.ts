// The stored costs and salt of a client's keys. docs/key-derivation.md specifies the format:
//   $argon2id$v=19$m=65536,t=3,p=4$<salt>
import {
  type Argon2Costs,
  COST_NAMES,
  type OptionalCosts,
  readArgon2Options,
  readCosts,
} from '../../algorithms/argon2/parameters.js';
import { DEFAULT_COSTS } from '../../algorithms/argon2/presets.js';
import { refuseExtra } from '../../common/arguments.js';
import { encodeUnpaddedBase64 } from '../../common/base64.js';
import type { Bytes } from '../../common/bytes.js';
import { HashlanesError, wrongType } from '../../common/errors.js';
import { parseCosts } from '../argon2-string.js';
import type { Refuse } from '../format.js';
import { parseBytes, parseParameters } from '../phc.js';
import { randomSalt, SALT_LENGTH } from '../salt.js';
import { MAX_STORED_LENGTH, trimPadding } from '../stored-forms.js';

/**
 * The costs and a fresh salt for {@link deriveKeys}, as one string. It is no secret: store it beside
 * the data. Costs that are left out are those of `presets.rfc9106LowMemory`.
 *
 * @example
 * createKeyParameters(); // '$argon2id$v=19$m=65536,t=3,p=4$<salt>'
 */
export function createKeyParameters(costs?: OptionalCosts): string;
export function createKeyParameters(costs?: unknown, extra?: unknown): string {
  const call = 'createKeyParameters';
  refuseExtra(call, extra);
  const given = readArgon2Options(call, costs, COST_NAMES, 'costs');
  const { memoryKiB, passes, parallelism } = readCosts(call, given, DEFAULT_COSTS);
  const salt = encodeUnpaddedBase64(randomSalt(call));
  return `$argon2id$v=19$m=${memoryKiB},t=${passes},p=${parallelism}$${salt}`;
}

/** The string may come from a hostile server, so it cannot choose a weaker variant or version. */
export function parseKeyParameters(call: string, text: unknown): Argon2Costs & { salt: Bytes } {
  if (typeof text !== 'string')
    throw wrongType(call, 'parameters', 'the string from createKeyParameters', text);
  const refuse: Refuse = (why) => {
    throw new HashlanesError('MALFORMED_HASH', `${call}: cannot read the parameters: ${why}`);
  };
  if (text.length > MAX_STORED_LENGTH)
    refuse(`they are longer than ${MAX_STORED_LENGTH} characters`);
  const [, fields] = /^\$argon2id\$v=19\$(.*)$/s.exec(trimPadding(text)) ?? [];
  if (fields === undefined)
    refuse(
      'they do not begin with $argon2id$v=19$; the arguments are (password, parameters, keys)',
    );
  const [costs = '', salt, hash] = fields.split('$');
  if (salt === undefined) refuse('they end before the salt; they may have been cut off');
  if (hash !== undefined)
    refuse('they go on after the salt, as a password hash does; that hash would be the master key');
  return {
    ...parseCosts(parseParameters(costs, ['m', 't', 'p'], refuse), refuse),
    salt: parseBytes('salt', salt, SALT_LENGTH, refuse),
  };
}
