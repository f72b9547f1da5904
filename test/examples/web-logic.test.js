// The parts of examples/web that need no browser: reading and comparing digests, and the advice.
import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { presets } from 'hashlanes';
import { describe, expect, test } from 'vitest';
import { advise } from '../../examples/web/public/advice.js';
import { algorithmsToTry, compare } from '../../examples/web/public/comparison.js';
import { rate } from '../../examples/web/public/format.js';
import { readDigest } from '../../examples/web/public/pasted-digest.js';

const hexOf = (algorithm, text = 'abc') => createHash(algorithm).update(text).digest('hex');
const [MD5, SHA1, SHA256, SHA384, SHA512] = ['md5', 'sha1', 'sha256', 'sha384', 'sha512'].map(
  (name) => hexOf(name),
);
const OTHER = hexOf('sha256', 'other');
const CRC = '352441c2';

const base64 = (hex, encoding = 'base64') => Buffer.from(hex, 'hex').toString(encoding);
const broken = (text, size, gap) => text.match(new RegExp(`.{1,${size}}`, 'g')).join(gap);
const certutil = (name, hex) =>
  `SHA256 hash of ${name}:\r\n${hex}\r\nCertUtil: -hashfile command completed successfully.\r\n`;

describe('pasted text', () => {
  test.each([
    ['capitals and blanks', `\ufeff\r\n \u00a0${SHA256.toUpperCase()}\t\r\n\r\n`, SHA256],
    ['invisible breaks', broken(SHA256, 10, '\u200b'), SHA256],
    ['colours', `\x1b[32m${SHA256}\x1b[0m`, SHA256],
    ['quotes', `“${SHA256}”.`, SHA256],
    ['0x', `0x${SHA256}`, SHA256],
    ['pairs', broken(SHA1, 2, ' '), SHA1],
    ['colons', `SHA1 Fingerprint=${broken(SHA1, 2, ':')}`, SHA1],
    ['dashes', broken(MD5, 2, '-'), MD5],
    ['groups', `SHA-256 ${broken(SHA256, 8, '\u00a0')}`, SHA256],
    ['twice', `${SHA256}\n${SHA256.toUpperCase()}`, SHA256],
    ['sha256sum', `${SHA256}  my file.iso\n`, SHA256],
    ['sha256sum -b', `${SHA256} *md5.c`, SHA256],
    ['an escaped name', `\\${SHA256}  a\\\\b\\nc`, SHA256],
    ['a date in the name', `${CRC}  backup-20260101-full`, CRC],
    ['the command too', `$ md5sum a.iso\n${MD5}  a.iso\n$`, MD5],
    ['BSD', `BLAKE2b (a (1).iso) = ${SHA512}`, SHA512],
    ['BSD, with a digest as the name', `SHA256 (${OTHER}) = ${SHA256}`, SHA256],
    ['OpenSSL', `SHA2-256(stdin)= ${SHA256}`, SHA256],
    ['certutil', certutil('a.iso', SHA256), SHA256],
    ['certutil, with a digest as the name', certutil(OTHER, broken(SHA256, 2, ' ')), SHA256],
    [
      'Get-FileHash',
      `Algorithm  Hash  Path\n---------  ----  ----\nMD5  ${MD5.toUpperCase()}  C:\\a.iso`,
      MD5,
    ],
    ['a release page', `a.iso\t20260101\t12345678 bytes\tsha256:${SHA256}`, SHA256],
    ['JSON', `{ "sha256": "${SHA256}" }`, SHA256],
    ['xxhsum', 'XXH3_78af5f94892f3950  a.iso', '78af5f94892f3950'],
    ['integrity', `integrity="sha384-${base64(SHA384)}"`, SHA384],
    ['Content-MD5', `Content-MD5: ${base64(MD5)}`, MD5],
    ['Content-Digest', `sha-256=:${base64(SHA256)}:`, SHA256],
    ["S3's CRC", `x-amz-checksum-crc32: ${base64(CRC)}`, CRC],
  ])('gives its digest: %s', (_, text, hex) => {
    expect(readDigest(text)).toEqual({ hex, hasOthers: false });
  });

  test('gives any digest, in any of the encodings', () => {
    const digests = fc
      .constantFrom(16, 20, 32, 48, 64)
      .chain((length) => fc.string().map((seed) => hexOf('sha512', seed).slice(0, 2 * length)));
    const encodings = fc.constantFrom('hex', 'base64', 'base64url');
    const property = fc.property(digests, encodings, (hex, encoding) => {
      expect(readDigest(base64(hex, encoding))).toEqual({ hex, hasOthers: false });
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  test.each([
    `${SHA256}  blobs/${OTHER}`,
    `${SHA256}  a.iso ${OTHER}  b.iso`,
    `${CRC}  b.iso\n${SHA256}  a.iso`,
  ])('tells that it passed over another digest: %j', (text) => {
    expect(readDigest(text)).toEqual({ hex: SHA256, hasOthers: true });
  });

  test.each([
    ...['\n', '\r\n', '\r', '\0'].map((end) => [
      `${SHA256}  a${end}${OTHER}  b`,
      '2 different digests',
    ]),
    [certutil('a', OTHER) + certutil('b', SHA256), '2 different digests'],
    [`MD5: ${MD5}\nSHA1: ${SHA1}\nSHA256: ${SHA256}`, '3 different digests'],
    [broken(SHA512, 64, '\n'), 'on one line'],
    [`${SHA256}00`, 'has 66 digits'],
    ['Some words, and internationalisations', 'no digest'],
    [`${SHA256.slice(0, 30)}O${SHA256.slice(31)}`, 'no digest'],
  ])('is refused: %j', (text, cause) => {
    expect(readDigest(text)).toEqual({ problem: expect.stringContaining(cause) });
  });
});

describe('the comparison', () => {
  const hashed = (label, hex) => ({ label, digests: { 'SHA-256': hex }, isComplete: true });
  const [a, b, copy] = [hashed('a', SHA256), hashed('b', OTHER), hashed('copy', SHA256)];
  const unread = { label: 'unread', digests: {}, isComplete: false };
  const FOUND = 'The SHA-256 ba7816bf… is that of';

  test.each([
    [[], undefined, 'Now choose a file to compare it with.'],
    [[a, copy], 'good', `${FOUND} a and copy.`],
    [[b, a], '', `${FOUND} a. It is not that of 1 other file.`],
    [[a, unread], '', `${FOUND} a. Not compared: 1 file.`],
    [[unread], '', 'Not compared: 1 file.'],
    [Array(12).fill(a), 'good', `${FOUND} ${'a, '.repeat(9)}a and 2 more.`],
    [
      [b],
      'bad',
      'No match for ba7816bf… by SHA-256. If the digest is of another algorithm, tick that one.',
    ],
  ])('is good only if every file has the digest: %#', (files, tone, text) => {
    expect(compare(readDigest(SHA256), files)).toEqual({ tone, text });
  });

  test('is not good for a list that has become one line', () => {
    expect(compare(readDigest(`${SHA256}  a ${OTHER}  b`), [a])).toEqual({
      text: `The paste has other digests, which were not compared. ${FOUND} a.`,
      tone: '',
    });
  });

  test('tries every algorithm that fits, but on much data only the most usual', () => {
    expect(algorithmsToTry(SHA512, 2 ** 24)).toEqual([
      'SHA-512',
      'BLAKE2b',
      'SHA3-512',
      'Skein-512',
    ]);
    expect(algorithmsToTry(SHA512, 2 ** 24 + 1)).toEqual(['SHA-512']);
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
