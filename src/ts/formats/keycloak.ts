// An entry of a Keycloak user's `credentials`, as JSON.
import { type Argon2Variant, VARIANTS } from '../algorithms/argon2/parameters.js';
import { encodeBase64 } from '../common/base64.js';
import type { Bytes } from '../common/bytes.js';
import { recompute } from '../passwords/argon2-passwords.js';
import { type PasswordHash, parseCosts } from '../passwords/rows/argon2-row.js';
import type { PasswordFormat, PasswordRecord, Refuse } from '../passwords/rows/format-types.js';
import { parseNumber } from '../passwords/rows/phc-fields.js';
import { CUT_OFF } from '../passwords/rows/row-text.js';
import { checkLength, type Scheme } from './define-format.js';
import { BASE64 } from './encodings.js';
import { hashNamed, pbkdf2 } from './pbkdf2.js';

/** An object, or JSON of one inside a string, as Keycloak nests them. */
function objectIn(name: string, value: unknown, refuse: Refuse): Record<string, unknown> {
  let parsed = value;
  try {
    if (typeof value === 'string') parsed = JSON.parse(value);
  } catch {
    refuse(`its ${name} is not JSON${/\}\s*$/.test(value as string) ? '' : CUT_OFF}`);
  }
  if (typeof parsed !== 'object' || parsed === null) refuse(`it has no ${name}`);
  return parsed as Record<string, unknown>;
}

const ARGON2_DEFAULTS = {
  type: 'id',
  version: '1.3',
  memory: '7168',
  parallelism: '1',
  hashLength: '32',
};
const DEFAULT_PASSES = 5;

type Argon2Settings = typeof ARGON2_DEFAULTS;

/** Keycloak writes each as a list of one string. */
function readArgon2Settings(value: unknown, refuse: Refuse): Argon2Settings {
  const given = objectIn('additionalParameters', value ?? {}, refuse);
  const settings = { ...ARGON2_DEFAULTS };
  for (const name of Object.keys(settings) as (keyof Argon2Settings)[]) {
    const [text = settings[name], more] = [given[name] ?? []].flat();
    if (typeof text !== 'string' || more !== undefined) refuse(`its ${name} is not one string`);
    settings[name] = text;
  }
  return settings;
}

function argon2(
  settings: Argon2Settings,
  count: number,
  salt: Bytes,
  hash: Bytes,
  refuse: Refuse,
): Scheme {
  const variant = `argon2${settings.type}` as Argon2Variant;
  if (!VARIANTS.includes(variant)) refuse('its type is not id, i or d');
  if (!/^1\.[03]$/.test(settings.version)) refuse('its version is neither 1.3 nor 1.0');
  if (salt.length < 8) refuse('its salt is shorter than 8 bytes');
  checkLength(
    'value',
    hash,
    parseNumber('hashLength', settings.hashLength, [4, 4096], refuse),
    refuse,
  );
  const costs = parseCosts(
    { m: settings.memory, t: String(count), p: settings.parallelism },
    refuse,
  );
  const fields: PasswordHash = {
    ...costs,
    variant,
    version: settings.version === '1.3' ? 19 : 16,
    salt,
    hash,
  };
  return {
    scheme: variant,
    costs: {
      maxMemoryKiB: costs.memoryKiB,
      maxPasses: costs.passes,
      maxParallelism: costs.parallelism,
      maxWork: costs.memoryKiB * costs.passes,
    },
    usesPool: true,
    isInDoubt: () => false,
    compute: (password, controls, call) => recompute(call, fields, password, undefined, controls),
  };
}

function readKeycloak(row: string, refuse: Refuse): PasswordRecord | undefined {
  if (!/^\{\s*"/.test(row)) return undefined;
  const entry = objectIn('text', row, refuse);
  const { value, salt } = objectIn('secretData', entry.secretData, refuse);
  const credential = objectIn('credentialData', entry.credentialData, refuse);
  const { hashIterations, algorithm } = credential;
  if (typeof value !== 'string' || typeof salt !== 'string')
    return refuse('its secretData lacks value or salt');
  if (hashIterations !== undefined && typeof hashIterations !== 'number')
    return refuse('its hashIterations is not a number');
  const [digest, saltBytes] = [
    BASE64.decode('value', value, refuse),
    BASE64.decode('salt', salt, refuse),
  ];

  function record(scheme: Scheme, additionalParameters?: object): PasswordRecord {
    const secretData = { value: encodeBase64(new Uint8Array(digest.length)), salt };
    const credentialData = { hashIterations, algorithm, additionalParameters };
    return { ...scheme, digest, blank: JSON.stringify({ secretData, credentialData }) };
  }

  if (algorithm === 'argon2') {
    const settings = readArgon2Settings(credential.additionalParameters, refuse);
    return record(
      argon2(settings, hashIterations ?? DEFAULT_PASSES, saltBytes, digest, refuse),
      settings,
    );
  }
  const [, hashName = 'sha1'] =
    /^pbkdf2(?:-(\w+))?$/.exec(typeof algorithm === 'string' ? algorithm : '') ??
    refuse('its algorithm is neither Argon2 nor PBKDF2');
  return record(
    pbkdf2(hashNamed(hashName, refuse), hashIterations, saltBytes, digest.length, refuse),
  );
}

/** Keycloak's Argon2 and PBKDF2: an entry of a user's `credentials` as JSON, with its `secretData` and `credentialData`. */
export function keycloakFormat(): PasswordFormat {
  return Object.freeze({ name: 'keycloak', read: readKeycloak });
}
