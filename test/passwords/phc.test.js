import fc from 'fast-check';
import { formatPasswordHash, needsRehash, parsePasswordHash, verifyPassword } from 'hashlanes';
import { describe, expect, test } from 'vitest';
import { rejectionOf, thrownBy, VARIANTS } from '../support/setups.js';

const encode = (text) => new TextEncoder().encode(text);

const STORED = '$argon2id$v=19$m=64,t=3,p=2$c2FsdHNhbHQ$aGFzaGhhc2g';
const FIELDS = {
  variant: 'argon2id',
  version: 19,
  memoryKiB: 64,
  passes: 3,
  parallelism: 2,
  salt: encode('saltsalt'),
  hash: encode('hashhash'),
};
const edit = (from, to) => STORED.replace(from, () => to);

describe('parsePasswordHash', () => {
  test.each([
    ['as it is', STORED],
    ['with its parameters in another order', edit('m=64,t=3,p=2', 'p=2,m=64,t=3')],
    ['with padding', `${edit('bHQ', 'bHQ=')}=`],
    ['from Django', `argon2${STORED}`],
    ['from Spring', `{argon2@SpringSecurity_v5_8}${STORED}`],
    ['from OpenLDAP', `{ARGON2}${STORED}`],
    ["with Dovecot's name for another variant", `{ARGON2I}${STORED}`],
    ["in Dovecot's base64", `{ARGON2ID.B64}${btoa(STORED)}`],
    ["in libsodium's buffer", STORED.padEnd(128, '\0')],
    ['in a CHAR column', STORED.padEnd(4096)],
    ['from a Windows file', `\ufeff${STORED}\r\n`],
    ['as bytes', Buffer.from(`${STORED}\0\0`)],
    ['as the bytes of a Windows file', Buffer.from(`\ufeff${STORED}\r\n`)],
  ])('reads a hash %s', (_, stored) => {
    expect(parsePasswordHash(stored)).toStrictEqual(FIELDS);
  });

  test('reads keyid and data, and no version as 16', () => {
    expect(parsePasswordHash(edit('v=19$m=64', 'data=ZGF0YQ,keyid=aWQ,m=64'))).toStrictEqual({
      ...FIELDS,
      version: 16,
      associatedData: encode('data'),
      keyId: encode('id'),
    });
  });

  test.each([
    ['', 'it is empty'],
    ['hunter2', 'does not begin with $argon2id$'],
    [`$2b$10$${'a'.repeat(53)}`, 'bcrypt'],
    [`{bcrypt}$2a$10$${'a'.repeat(53)}`, 'bcrypt'],
    [`{BLF-CRYPT}$2y$05$${'a'.repeat(53)}`, 'bcrypt'],
    ['bcrypt_sha256$$2b$12$abc', 'bcrypt'],
    ['$scrypt$ln=16,r=8,p=1$abc$def', 'scrypt'],
    ['$7$C6..../....abc$def', 'scrypt'],
    ['scrypt:32768:8:1$abc$def', 'scrypt'],
    ['pbkdf2_sha256$600000$abc$def', 'PBKDF2'],
    ['$6$abc$def', 'Unix crypt'],
    [`"${STORED}"`, 'quotes'],
    [STORED.split('$').join('$$'), 'doubled'],
    [STORED.split('$').join('\\$'), 'backslashes'],
    [encodeURIComponent(STORED), 'percent-encoded'],
    ['=19=64,t=3,p=2', 'shell'],
    [STORED.toUpperCase(), 'upper case'],
    ['{ARGON2ID.B64}*', 'does not begin'],
    [STORED.padEnd(4097), 'longer than 4096'],
    [STORED.slice(0, 35), 'cut off'],
    [STORED.slice(0, -2), 'impossible length'],
    [`${STORED}==`, 'impossible length'],
    [edit('c2g', 'c2h'), 'stray base64 bits'],
    [`${STORED}$`, 'more fields'],
    [edit('v=19', 'v=13'), 'version'],
    [edit('t=3,', ''), 'no parameter t'],
    [edit('t=3', 't=3,t=3'), 'parameter t twice'],
    [edit('t=3', 't=3,hunter2=1'), 'a parameter other than'],
    [edit('t=3', 't=03'), 'plain decimal'],
    [edit('t=3', 't=+3'), 'plain decimal'],
    [edit('t=3', 't=0'), 't is not between 1 and'],
    [edit('m=64', 'm=15'), 'm is not between 16 and'],
    [edit('m=64', 'm=4294967360'), 'm is not between'],
    [edit('c2Fs', 'c2 s'), 'form decoding'],
    [edit('c2Fs', 'c2_s'), 'salt is not standard base64'],
    [edit('c2FsdHNhbHQ', 'c2FsdA'), 'salt is shorter than 8'],
    [edit('aGFzaGhhc2g', 'aGFz'), 'hash is shorter than 4'],
  ])('refuses case %#, and says why', async (stored, why) => {
    const errors = [
      thrownBy(() => parsePasswordHash(stored)),
      thrownBy(() => needsRehash(stored)),
      await rejectionOf(verifyPassword(stored, 'pw')),
    ];
    for (const error of errors) {
      expect(error).toMatchObject({ name: 'HashlanesError', code: 'MALFORMED_HASH' });
      expect(error.message).toContain(why);
      expect(error.message).not.toContain('hunter2');
    }
  });

  test.each([null, undefined, 5])('refuses %s with a TypeError', (stored) => {
    expect(() => parsePasswordHash(stored)).toThrow(TypeError);
  });

  test('a damaged string is either read or MALFORMED_HASH', () => {
    const piece = fc.oneof(
      fc.constantFrom(...'$,=\0 '),
      fc.string({ unit: 'binary', maxLength: 3 }),
    );
    const damage = fc.property(fc.nat(STORED.length), fc.nat(4), piece, (at, removed, inserted) => {
      const damaged = STORED.slice(0, at) + inserted + STORED.slice(at + removed);
      let fields;
      try {
        fields = parsePasswordHash(damaged);
      } catch (error) {
        return error.code === 'MALFORMED_HASH';
      }
      expect(parsePasswordHash(formatPasswordHash(fields))).toEqual(fields);
    });
    fc.assert(damage, { seed: 1, numRuns: 5000 });
  });
});

describe('formatPasswordHash', () => {
  test('writes the standard order, unpadded', () => {
    expect(formatPasswordHash(FIELDS)).toBe(STORED);
    expect(formatPasswordHash({ ...FIELDS, associatedData: 'data', keyId: 'id' })).toBe(
      edit('p=2', 'p=2,keyid=aWQ,data=ZGF0YQ'),
    );
  });

  test('is undone by parsePasswordHash', () => {
    const bytes = (minLength) => fc.uint8Array({ minLength, maxLength: 100 });
    const required = {
      variant: fc.constantFrom(...VARIANTS),
      version: fc.constantFrom(16, 19),
      memoryKiB: fc.integer({ min: 8000, max: 2 ** 32 - 1 }),
      passes: fc.integer({ min: 1, max: 2 ** 32 - 1 }),
      parallelism: fc.integer({ min: 1, max: 1000 }),
      salt: bytes(8),
      hash: bytes(4),
    };
    const all = { ...required, associatedData: bytes(1), keyId: bytes(1) };
    const roundTrip = fc.property(
      fc.record(all, { requiredKeys: Object.keys(required) }),
      (fields) => {
        expect(parsePasswordHash(formatPasswordHash(fields))).toEqual(fields);
      },
    );
    fc.assert(roundTrip, { seed: 1 });
  });

  test.each([
    [{ variant: 'id' }, RangeError],
    [{ variant: 2 }, TypeError],
    [{ version: undefined }, TypeError],
    [{ memoryKiB: 15 }, RangeError],
    [{ salt: 'short' }, RangeError],
    [{ hash: '' }, RangeError],
    [{ hash: new Uint8Array(3100) }, RangeError],
    [{ tag: 'tag' }, TypeError],
  ])('refuses to write what could not be read: case %#', (changes, type) => {
    expect(() => formatPasswordHash({ ...FIELDS, ...changes })).toThrow(type);
  });
});
