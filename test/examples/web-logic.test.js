// The parts of examples/web that need no browser: reading and comparing digests, and the advice.
import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { presets } from 'hashlanes';
import { describe, expect, test } from 'vitest';
import { advise } from '../../examples/web/public/advice.js';
import { algorithmsToTry, compare, shareOut } from '../../examples/web/public/comparison.js';
import { rate } from '../../examples/web/public/format.js';
import { readDigests } from '../../examples/web/public/pasted-digests.js';

const hexOf = (algorithm, text = 'abc') => createHash(algorithm).update(text).digest('hex');
const [MD5, SHA1, SHA256, SHA384, SHA512] = ['md5', 'sha1', 'sha256', 'sha384', 'sha512'].map(
  (name) => hexOf(name),
);
const OTHER = hexOf('sha256', 'other');
const CRC = '352441c2';

const base64 = (hex, encoding = 'base64') => Buffer.from(hex, 'hex').toString(encoding);
const broken = (text, size, gap) => text.match(new RegExp(`.{1,${size}}`, 'g')).join(gap);
const read = (text) =>
  readDigests(text).map(({ hex, algorithm, fileName }) =>
    [hex, algorithm, fileName].filter(Boolean),
  );

describe('pasted text', () => {
  test.each([
    ['capitals and blanks', `\ufeff \u00a0${SHA256.toUpperCase()}\t\r\n\r\n`, [SHA256]],
    ['invisible breaks', broken(SHA256, 10, '\u200b'), [SHA256]],
    ['colours', `\x1b[32m${SHA256}\x1b[0m`, [SHA256]],
    ['another SHA-512', `SHA512/256 (a) = ${SHA256}`, [SHA256, 'a']],
    ["Debian's lists", `Checksums-Sha1:\n ${SHA1} 1234 a.iso`, [SHA1, 'SHA-1', 'a.iso']],
    ['quotes', `“${SHA256}”.`, [SHA256]],
    ['0x', `0x${SHA256}`, [SHA256]],
    ['pairs', broken(SHA1, 2, ' '), [SHA1]],
    ['colons', `SHA1 Fingerprint=${broken(SHA1, 2, ':')}`, [SHA1, 'SHA-1']],
    ['dashes', broken(MD5, 2, '-'), [MD5]],
    ['groups', `SHA-256 ${broken(SHA256, 8, ' ')}`, [SHA256, 'SHA-256']],
    ['sha256sum', `${SHA256}  my file.iso\n`, [SHA256, 'my file.iso']],
    ['sha256sum -b', `${SHA256} *md5.c`, [SHA256, 'md5.c']],
    ['sha256sum of a pipe', `${SHA256}  -`, [SHA256]],
    ['an escaped name', `\\${SHA256}  a\\\\b\\nc`, [SHA256, 'a\\b\nc']],
    ['a digest as the name', `${SHA256}  blobs/${OTHER}`, [SHA256, `blobs/${OTHER}`]],
    ['a digest in the name', `${SHA256}  app-${SHA1}-linux`, [SHA256, `app-${SHA1}-linux`]],
    ['a date in the name', `${CRC}  backup-20260101-full`, [CRC, 'backup-20260101-full']],
    ['the command too', `$ md5sum a.iso\n${MD5}  a.iso\n$`, [MD5, 'MD5', 'a.iso']],
    ['--tag', `BLAKE2b (a (1).iso) = ${SHA512}`, [SHA512, 'BLAKE2b', 'a (1).iso']],
    ['OpenSSL', `SHA2-256(stdin)= ${SHA256}`, [SHA256, 'SHA-256']],
    [
      'certutil',
      `SHA1 hash of a.iso:\r\n${SHA1}\r\nCertUtil: -hashfile command completed successfully.`,
      [SHA1, 'SHA-1'],
    ],
    [
      'Get-FileHash',
      `Algorithm  Hash  Path\n---------  ----  ----\nMD5  ${MD5.toUpperCase()}  C:\\a.iso`,
      [MD5, 'MD5', 'C:\\a.iso'],
    ],
    [
      'a release page',
      `a.iso\t20260101\t12345678 bytes\tsha256:${SHA256}`,
      [SHA256, 'SHA-256', 'a.iso'],
    ],
    ['JSON', `{ "sha256": "${SHA256}" }`, [SHA256, 'SHA-256']],
    ['SFV', `; made 20260101\na.iso ${CRC.toUpperCase()}`, [CRC, 'a.iso']],
    ['xxhsum', 'XXH3_78af5f94892f3950  a.iso', ['78af5f94892f3950', 'XXH3', 'a.iso']],
    ['integrity', `integrity="sha384-${base64(SHA384)}"`, [SHA384, 'SHA-384']],
    ['Content-MD5', `Content-MD5: ${base64(MD5)}`, [MD5, 'MD5']],
    ['Content-Digest', `sha-256=:${base64(SHA256)}:`, [SHA256, 'SHA-256']],
    ["S3's CRC", `x-amz-checksum-crc32: ${base64(CRC)}`, [CRC, 'CRC-32']],
    ['wrapped base64', broken(base64(SHA512), 76, '\n'), [SHA512]],
    [
      'a signed list',
      `-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA512\n\n${SHA256}  a.iso\n-----BEGIN PGP SIGNATURE-----\n\n${base64(SHA384)}\n=AbCd\n-----END PGP SIGNATURE-----`,
      [SHA256, 'a.iso'],
    ],
  ])('gives its digest: %s', (_, text, digest) => {
    expect(read(text)).toEqual([digest]);
  });

  test.each(['\n', '\r\n', '\r', '\0', ' '])('gives each line of a list, split by %j', (end) => {
    const lines = [`${SHA256}  a.iso`, `${OTHER}  b.iso`, `${MD5}  c.iso`];
    expect(read(lines.join(end))).toEqual([
      [SHA256, 'a.iso'],
      [OTHER, 'b.iso'],
      [MD5, 'c.iso'],
    ]);
  });

  test.each([
    broken(SHA512, 64, '\n'),
    `${broken(SHA512, 80, '\r\n')}  a.iso`,
    `a.iso: ${broken(broken(SHA512, 8, ' '), 63, '\n    ')}`,
  ])('gives a digest that is broken over lines: %j', (text) => {
    expect(read(text)[0][0]).toBe(SHA512);
  });

  test('gives any digest, in any of the encodings', () => {
    const digests = fc
      .constantFrom(16, 20, 32, 48, 64)
      .chain((length) => fc.string().map((seed) => hexOf('sha512', seed).slice(0, 2 * length)));
    const encodings = fc.constantFrom('hex', 'base64', 'base64url');
    const property = fc.property(digests, encodings, (hex, encoding) => {
      expect(read(base64(hex, encoding))).toEqual([[hex]]);
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  test.each([
    '',
    'Some words, and internationalisations',
    `${SHA256.slice(0, 30)}O${SHA256.slice(31)}`,
  ])('gives nothing for %j', (text) => expect(read(text)).toEqual([]));
});

describe('the comparison', () => {
  const file = { name: 'é.iso', size: 3 };
  const digests = { 'SHA-256': SHA256, MD5 };
  const own = (text) => shareOut([file], readDigests(text))[0];

  test.each([
    [`${OTHER}  b.iso\n${SHA256}  dist/e\u0301.iso`, 'good', 'Matches by SHA-256.'],
    [`${OTHER}  mac/é.iso\n${SHA256}  linux/é.iso`, 'good', 'Matches by SHA-256.'],
    [`${OTHER}\n${SHA256}`, 'good', 'Matches by SHA-256.'],
    [`${SHA256}  old.iso`, 'good', 'Matches by SHA-256. The pasted line names old.iso.'],
    [`SHA256 (é.iso) = ${OTHER}\nSHA256 (b.iso) = ${SHA256}`, 'bad', 'No match by SHA-256.'],
    [`MD5: ${MD5}\nSHA256: ${OTHER}`, 'bad', 'MD5 matches, but SHA-256 does not.'],
    [`${OTHER}  é.iso\nMD5: ${MD5}`, 'bad', 'MD5 matches, but SHA-256 does not.'],
    [`${MD5}\n${OTHER}`, 'bad', 'MD5 matches, but SHA-256 does not.'],
    [`${OTHER}  é.iso\n${SHA256}`, 'bad', 'The line that names this file has another SHA-256.'],
    [
      `${SHA256}00`,
      'bad',
      'The pasted digest has 66 digits, which no algorithm here gives. Is all of it there, and no more?',
    ],
    [
      `SHA256: ${SHA256.slice(0, 32)}`,
      'bad',
      'The pasted digest has 32 digits, which SHA-256 does not give. Is all of it there, and no more?',
    ],
    [OTHER, 'bad', 'No match by SHA-256. If the digest is of another algorithm, tick that one.'],
  ])('with %j is %s', (pasted, tone, text) => {
    expect(compare(file, digests, own(pasted))).toEqual({ tone, text });
  });

  test('tries the likeliest algorithm first, and the others only on a small file', () => {
    expect(algorithmsToTry(file, {}, own(OTHER))).toEqual(['SHA-256']);
    expect(algorithmsToTry(file, digests, own(OTHER))).toContain('KT128');
    expect(algorithmsToTry({ size: 2 ** 24 + 1 }, digests, own(OTHER))).toEqual(['SHA-256']);
    expect(algorithmsToTry(file, digests, own(`b3sum: ${OTHER}`))).toEqual(['BLAKE3']);
    expect(algorithmsToTry(file, digests, own(SHA256))).toEqual([]);
  });
});

test.each([
  [
    [30, 100, 3200],
    'rfc9106LowMemory',
    /takes 100 ms.*HighMemory is stronger, but would take about 3.2 s/,
  ],
  [[10, 30, 700], 'rfc9106LowMemory', /about 700 ms, but was not tried/],
  [[400, 1500, 40_000], 'owasp', /LowMemory is stronger, but would take 1.5 s/],
  [[1200, 5000, 90_000], 'owasp', /^No costs ran within a second/],
])('times of %j ms lead to the advice %s', (times, label, reason) => {
  const results = Object.entries(presets).map(([label, costs], i) => ({
    label,
    costs,
    ms: times[i],
    isEstimate: i === 2,
  }));
  expect(advise(results.reverse())).toMatchObject({
    best: { label },
    reason: expect.stringMatching(reason),
  });
});

test('a slow rate is not rounded to nothing', () => {
  expect([rate(1e6, 4000), rate(3e9, 2000)]).toEqual(['0.25 MB/s', '1,500 MB/s']);
});
