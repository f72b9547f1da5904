import { encodeUnpaddedBase64 } from '../../common/base64.js';
import { type Bytes, copyInput, type Input } from '../../common/bytes.js';
import { HashlanesError, wrongType } from '../../common/errors.js';
import { readOptions } from '../../common/options.js';
import { copySecret } from '../argon2-passwords.js';
import type { PasswordHash } from '../rows/argon2-row.js';

/** A key that is hashed into every password, and kept outside the database. */
export interface Pepper {
  /** 1 to 8 bytes that each row stores, to say which pepper it has. Leave it out for rows that name none. */
  id?: Input | undefined;
  /**
   * The key: use 32 random bytes. The type allows `undefined` so that you can pass a value of
   * `process.env`, but `createPasswords` then throws a `TypeError`.
   */
  secret: Input | undefined;
}

const keyOf = (id: Uint8Array | undefined) => (id ? encodeUnpaddedBase64(id) : '');

/** A policy's peppers, the newest first. */
export class Peppers {
  /** The pepper of new rows. */
  readonly newest: { readonly secret?: Bytes; readonly keyId?: Bytes | undefined } = {};
  /** By their ids in base64, as rows have them. The one without an id has ''. */
  readonly #secrets = new Map<string, Bytes>();

  constructor(call: string, peppers: unknown = []) {
    if (!Array.isArray(peppers))
      throw wrongType(call, 'peppers', 'an array of { id, secret }', peppers);
    for (const [i, pepper] of peppers.entries()) {
      const name = `peppers[${i}]`;
      const given = readOptions(call, pepper, ['id', 'secret'], name);
      const secret = copySecret(call, `${name}.secret`, given.secret);
      const keyId =
        given.id === undefined ? undefined : copyInput(call, `${name}.id`, given.id, [1, 8]);
      if (this.#secrets.has(keyOf(keyId)))
        throw new TypeError(`${call}: ${name} has the same id as an earlier one`);
      this.#secrets.set(keyOf(keyId), secret);
      if (i === 0) this.newest = { secret, keyId };
    }
  }

  isNewestIn({ keyId }: PasswordHash): boolean {
    return keyOf(keyId) === keyOf(this.newest.keyId);
  }

  /** The peppers that a row may have. One that names none may be from before the first pepper. */
  secretsFor(call: string, { keyId }: PasswordHash): (Bytes | undefined)[] {
    const key = keyOf(keyId);
    const secret = this.#secrets.get(key);
    if (!key) return secret ? [secret, undefined] : [undefined];
    if (secret) return [secret];
    throw new HashlanesError(
      'UNKNOWN_PEPPER',
      `${call}: no pepper has the row's keyid, which in base64 is ${key.slice(0, 12)}`,
    );
  }
}
