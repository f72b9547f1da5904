// Rows whose scheme is PBKDF2.
import { ITERATION_COUNTS, pbkdf2Work, runPbkdf2 } from '../algorithms/pbkdf2.js';
import { sha1 } from '../algorithms/sha1.js';
import { sha224, sha256, sha384, sha512 } from '../algorithms/sha2.js';
import { encodeBase64 } from '../common/base64.js';
import { type Bytes, copyInput, EMPTY, type Input } from '../common/bytes.js';
import { toHex } from '../common/hex.js';
import { readInteger, readOptions } from '../common/options.js';
import { secureSpecOf } from '../hashes/define.js';
import type { PlainHash } from '../hashes/types.js';
import type { PasswordFormat, PasswordRecord, Refuse } from '../passwords/format.js';
import { parseNumber, parseParameters } from '../passwords/phc.js';
import {
  BASE64,
  checkLength,
  DOT64,
  defineFormat,
  endsInNul,
  HEX,
  type Scheme,
  withoutLineEnds,
} from './fields.js';

function hashNamed(name: string, refuse: Refuse): PlainHash {
  const hash = [sha1, sha224, sha256, sha384, sha512].find(
    (one) => one.name === name.toLowerCase(),
  );
  return hash ?? refuse('it names a hash other than SHA-1 and SHA-2');
}

function pbkdf2(
  hash: PlainHash,
  count: string | number | undefined,
  salt: Input,
  outputLength: number,
  refuse: Refuse,
): Scheme {
  const costs = {
    iterations: parseNumber('iterations', count?.toString(), ITERATION_COUNTS, refuse),
    outputLength,
  };
  return {
    scheme: 'pbkdf2',
    costs: { maxPbkdf2Work: pbkdf2Work(hash.outputLength, costs) },
    isInDoubt: endsInNul,
    compute: (password, controls, call) => runPbkdf2(call, hash, costs, [password, salt], controls),
  };
}

/** For a form whose digest is as long as the hash's own. */
function oneBlock(hashName: string, count: string, salt: Input, refuse: Refuse) {
  const hash = hashNamed(hashName, refuse);
  return {
    ...pbkdf2(hash, count, salt, hash.outputLength, refuse),
    digestLength: hash.outputLength,
  };
}

/** The digest and the blank of a row that is one encoded piece, with its digest from `start` on. */
function digestFrom(bytes: Bytes, start: number, encode: (bytes: Bytes) => string, prefix = '') {
  return { digest: bytes.slice(start), blank: prefix + encode(bytes.slice().fill(0, start)) };
}

/** The settings of Spring Security's `Pbkdf2PasswordEncoder`, which its rows do not show. */
export interface SpringPbkdf2Options {
  /** One of the hashes, such as `sha512`. */
  hash: PlainHash;
  /** The encoder's number of iterations. */
  iterations: number;
  /** The length of the salt in bytes. */
  saltLength: number;
  /** The encoder's own secret. Default: empty. */
  secret?: Input | undefined;
  /** How the row is written. Default: `'hex'`. */
  encoding?: 'hex' | 'base64' | undefined;
}

type SpringSettings = Pick<SpringPbkdf2Options, 'hash' | 'iterations' | 'saltLength'> & {
  readonly secret?: Bytes;
  readonly isBase64?: boolean;
  readonly digestLength?: number;
};

/** The salt and then the digest, in one piece. */
function springFormat(name: string, prefix: RegExp, settings: SpringSettings): PasswordFormat {
  const { hash, iterations, saltLength, secret = EMPTY, isBase64, digestLength } = settings;
  function read(row: string, refuse: Refuse): PasswordRecord | undefined {
    const [start] = prefix.exec(row) ?? [];
    if (start === undefined) return undefined;
    const bytes = (isBase64 ? BASE64 : HEX).decode(
      'hash',
      withoutLineEnds(row.slice(start.length)),
      refuse,
    );
    const stored = digestFrom(bytes, saltLength, isBase64 ? encodeBase64 : toHex, start);
    checkLength('hash', stored.digest, digestLength, refuse);
    const salt = Uint8Array.of(...bytes.subarray(0, saltLength), ...secret);
    return { ...pbkdf2(hash, iterations, salt, stored.digest.length, refuse), ...stored };
  }
  return Object.freeze({ name, read });
}

/** For an application that changed the settings of Spring Security's PBKDF2. `commonFormats` reads its defaults. */
export function springPbkdf2Format(options: SpringPbkdf2Options): PasswordFormat {
  const call = 'springPbkdf2Format';
  const given = readOptions(call, options, [
    'hash',
    'iterations',
    'saltLength',
    'secret',
    'encoding',
  ]);
  const { encoding = 'hex', secret = EMPTY } = given;
  secureSpecOf(call, given.hash);
  if (encoding !== 'hex' && encoding !== 'base64')
    throw new TypeError(`${call}: encoding must be 'hex' or 'base64'`);
  const isBase64 = encoding === 'base64';
  // Twenty digits tell it from a plain word, and leave room for the error that it was cut off.
  return springFormat(
    'spring-pbkdf2',
    isBase64 ? /^(\{[^}]*\})?(?=[A-Za-z\d+/]{20}[^:$]*$)/ : /^(\{[^}]*\})?(?=[\da-f]{20}[^:$]*$)/i,
    {
      hash: given.hash as PlainHash,
      iterations: readInteger(call, 'iterations', given.iterations, ITERATION_COUNTS),
      saltLength: readInteger(call, 'saltLength', given.saltLength, [0, 1024]),
      secret: copyInput(call, 'secret', secret, [0, 4096]),
      isBase64,
    },
  );
}

/** Version 2 is a zero byte, 16 of salt and 32 of digest. Version 3 says what it is in 13 bytes. */
function readAspNet(given: string, refuse: Refuse): PasswordRecord | undefined {
  const row = withoutLineEnds(given);
  if (!/^AQAAAA|^A[A-P][A-Za-z\d+/]{64}(==)?$/.test(row)) return undefined;
  const bytes = BASE64.decode('hash', row, refuse);
  if (bytes[0] === 0)
    return {
      ...pbkdf2(sha1, 1000, bytes.subarray(1, 17), 32, refuse),
      ...digestFrom(bytes, 17, encodeBase64),
    };

  if (bytes.length < 13) refuse('it ends before the salt; it may have been cut off');
  const header = new DataView(bytes.buffer);
  const hash = hashNamed(['sha1', 'sha256', 'sha512'][header.getUint32(1)] ?? '', refuse);
  const saltEnd = 13 + header.getUint32(9);
  if (saltEnd < 13 + 16) refuse('its salt is shorter than 16 bytes');
  const stored = digestFrom(bytes, saltEnd, encodeBase64);
  return {
    ...pbkdf2(hash, header.getUint32(5), bytes.subarray(13, saltEnd), stored.digest.length, refuse),
    ...stored,
  };
}

const allPbkdf2Formats = (): PasswordFormat[] => [
  defineFormat({
    name: 'django-pbkdf2',
    prefix: /^pbkdf2_/,
    fields: /^(\w+)\$([^$]*)\$([^$]*)\$([^$]*)$/,
    shape: 'pbkdf2_sha256$<iterations>$<salt>$<hash>',
    encoding: BASE64,
    read: ([hash, count, salt], refuse) => oneBlock(hash, count, salt, refuse),
  }),
  defineFormat({
    name: 'werkzeug-pbkdf2',
    prefix: /^pbkdf2:/,
    fields: /^(\w+):([^$]*)\$([^$]*)\$([^$]*)$/,
    shape: 'pbkdf2:<hash>:<iterations>$<salt>$<hash>',
    encoding: HEX,
    read: ([hash, count, salt], refuse) => oneBlock(hash, count, salt, refuse),
  }),
  defineFormat({
    name: 'passlib-pbkdf2',
    prefix: /^\$pbkdf2(?=(-\w+)?\$(?![il]=))/,
    fields: /^(?:-(\w+))?\$([^$]*)\$([^$]*)\$([^$]*)$/,
    shape: '$pbkdf2-sha256$<iterations>$<salt>$<hash>',
    encoding: DOT64,
    read: ([hash = 'sha1', count, salt], refuse) =>
      oneBlock(hash, count, DOT64.decode('salt', salt, refuse), refuse),
  }),
  defineFormat({
    name: 'phc-pbkdf2',
    prefix: /^\$pbkdf2(?=(-\w+)?\$[il]=)/,
    fields: /^(?:-(\w+))?\$([^$]*)\$([^$]*)\$([^$]*)$/,
    shape: '$pbkdf2-sha256$i=<iterations>$<salt>$<hash>',
    encoding: BASE64,
    read([hash = 'sha1', parameters, salt], refuse, length) {
      const { i, l } = parseParameters(parameters, ['i', 'l'], refuse);
      const digestLength = l === undefined ? undefined : parseNumber('l', l, [1, 4096], refuse);
      return {
        ...pbkdf2(hashNamed(hash, refuse), i, BASE64.decode('salt', salt, refuse), length, refuse),
        digestLength,
      };
    },
  }),
  springFormat('spring-pbkdf2', /^\{pbkdf2\}/i, {
    hash: sha1,
    iterations: 185_000,
    saltLength: 8,
    digestLength: 32,
  }),
  springFormat('spring-pbkdf2', /^\{pbkdf2@SpringSecurity_v5_8\}/i, {
    hash: sha256,
    iterations: 310_000,
    saltLength: 16,
    digestLength: 32,
  }),
  Object.freeze({ name: 'aspnet-identity', read: readAspNet }),
];

/** PBKDF2 as Django, Werkzeug, passlib, RustCrypto, Spring Security and ASP.NET Identity store it. */
export const pbkdf2Formats: readonly PasswordFormat[] = /* @__PURE__ */ Object.freeze(
  /* @__PURE__ */ allPbkdf2Formats(),
);

/** An object, or JSON of one inside a string, as Keycloak nests them. */
function objectIn(name: string, value: unknown, refuse: Refuse): Record<string, unknown> {
  let parsed = value;
  try {
    if (typeof value === 'string') parsed = JSON.parse(value);
  } catch {
    refuse(`its ${name} is not JSON; it may have been cut off`);
  }
  if (typeof parsed !== 'object' || parsed === null) refuse(`it has no ${name}`);
  return parsed as Record<string, unknown>;
}

function readKeycloak(row: string, refuse: Refuse): PasswordRecord | undefined {
  if (!/^\{\s*"/.test(row)) return undefined;
  const entry = objectIn('text', row, refuse);
  const { value, salt } = objectIn('secretData', entry.secretData, refuse);
  const { hashIterations, algorithm } = objectIn('credentialData', entry.credentialData, refuse);
  if (typeof value !== 'string' || typeof salt !== 'string')
    return refuse('its secretData lacks value or salt');
  const [, hashName = 'sha1'] =
    /^pbkdf2(?:-(\w+))?$/.exec(typeof algorithm === 'string' ? algorithm : '') ??
    refuse('its algorithm is not PBKDF2');
  const digest = BASE64.decode('value', value, refuse);
  if (digest.length !== 32) checkLength('value', digest, 64, refuse);

  const count = typeof hashIterations === 'number' ? hashIterations : undefined;
  const scheme = pbkdf2(
    hashNamed(hashName, refuse),
    count,
    BASE64.decode('salt', salt, refuse),
    digest.length,
    refuse,
  );
  const secretData = { value: encodeBase64(new Uint8Array(digest.length)), salt };
  return {
    ...scheme,
    digest,
    blank: JSON.stringify({ secretData, credentialData: { hashIterations, algorithm } }),
  };
}

/** Keycloak's PBKDF2: an entry of a user's `credentials` as JSON, with its `secretData` and `credentialData`. */
export function keycloakFormat(): PasswordFormat {
  return Object.freeze({ name: 'keycloak', read: readKeycloak });
}
