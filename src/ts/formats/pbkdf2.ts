// Rows whose scheme is PBKDF2.
import { ITERATION_COUNTS, pbkdf2Job, pbkdf2Work } from '../algorithms/pbkdf2.js';
import { sha1 } from '../algorithms/sha1.js';
import { sha224, sha256, sha384, sha512, sha512_224, sha512_256 } from '../algorithms/sha2.js';
import { encodeBase64 } from '../common/base64.js';
import { type Bytes, copyInput, EMPTY, type Input } from '../common/bytes.js';
import { toHex } from '../common/hex.js';
import { readInteger, readOptions } from '../common/options.js';
import { secureSpecOf } from '../hashers/define-hash.js';
import type { PlainHash } from '../hashers/types.js';
import type { PasswordFormat, PasswordRecord, Refuse } from '../passwords/rows/format-types.js';
import { parseNumber, parseParameters } from '../passwords/rows/phc-fields.js';
import { CUT_OFF } from '../passwords/rows/row-text.js';
import { submitForKey } from '../pool/api.js';
import {
  decodeEnd,
  defineFormat,
  digestIn,
  endsInNul,
  type Fields,
  type Scheme,
} from './define-format.js';
import { BASE64, DOT64, HEX, withoutLineEnds } from './encodings.js';
import { type OrderOption, saltAndHexFormat } from './salt-and-hex.js';

export function hashNamed(name: string, refuse: Refuse): PlainHash {
  const hash = [sha1, sha224, sha256, sha384, sha512, sha512_224, sha512_256].find(
    (one) => one.name === name.toLowerCase(),
  );
  return hash ?? refuse('it names a hash other than SHA-1 and SHA-2');
}

export function pbkdf2(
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
    usesPool: true,
    isInDoubt: endsInNul,
    async compute(password, controls, call) {
      const spec = secureSpecOf(call, hash);
      return submitForKey(pbkdf2Job(call, spec, costs, [password, salt], controls), controls);
    },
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

const passlibFields = ([hash = 'sha1', count, salt]: Fields, refuse: Refuse) =>
  oneBlock(hash, count, DOT64.decode('salt', salt, refuse), refuse);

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
    const text = withoutLineEnds(row.slice(start.length));
    const length = digestLength && saltLength + digestLength;
    const bytes = decodeEnd(isBase64 ? BASE64 : HEX, text, length, refuse);
    const stored = digestIn(bytes, [saltLength], isBase64 ? encodeBase64 : toHex, start);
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
  const bytes = decodeEnd(BASE64, row, undefined, refuse);
  if (bytes[0] === 0)
    return {
      ...pbkdf2(sha1, 1000, bytes.subarray(1, 17), 32, refuse),
      ...digestIn(bytes, [17], encodeBase64),
    };

  if (bytes.length < 13) refuse(`it ends before the salt${CUT_OFF}`);
  const header = new DataView(bytes.buffer);
  const hash = hashNamed(['sha1', 'sha256', 'sha512'][header.getUint32(1)] ?? '', refuse);
  const saltEnd = 13 + header.getUint32(9);
  if (saltEnd < 13 + 16) refuse('its salt is shorter than 16 bytes');
  const stored = digestIn(bytes, [saltEnd], encodeBase64);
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
    read: passlibFields,
  }),
  defineFormat({
    name: 'ldap-pbkdf2',
    prefix: /^\{pbkdf2(?=-\w+\}|\}\d*\$)/i,
    fields: /^(?:-(\w+))?\}([^$]*)\$([^$]*)\$([^$]*)$/,
    shape: '{PBKDF2-SHA256}<iterations>$<salt>$<hash>',
    encoding: DOT64,
    read: passlibFields,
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
  springFormat('spring-pbkdf2', /^\{pbkdf2\}(?!\d*\$)/i, {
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

/** PBKDF2 as Django, Werkzeug, passlib, LDAP, RustCrypto, Spring Security and ASP.NET Identity store it. */
export const pbkdf2Formats: readonly PasswordFormat[] = /* @__PURE__ */ Object.freeze(
  /* @__PURE__ */ allPbkdf2Formats(),
);

/** The settings of `pbkdf2HexFormat`, which its rows do not show. */
export interface Pbkdf2HexOptions extends OrderOption {
  /** One of the hashes, such as `sha256`. */
  hash: PlainHash;
  /** The number of iterations. */
  iterations: number;
}

/** `<salt>:<hash in hexadecimal>`, the usual home-made use of Node's `crypto.pbkdf2`. The salt is hashed as text. */
export function pbkdf2HexFormat(options: Pbkdf2HexOptions): PasswordFormat {
  const call = 'pbkdf2HexFormat';
  const given = readOptions(call, options, ['hash', 'iterations', 'order']);
  secureSpecOf(call, given.hash);
  const iterations = readInteger(call, 'iterations', given.iterations, ITERATION_COUNTS);
  return saltAndHexFormat(call, 'pbkdf2-hex', given.order, (salt, length, refuse) =>
    pbkdf2(given.hash as PlainHash, iterations, salt, length, refuse),
  );
}
