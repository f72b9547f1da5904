// A `vm` timeout stops a call wherever it is, and runs no `finally`. Expected results are node:crypto's and noble's.
import { createHash, createHmac, hkdfSync, pbkdf2Sync, scryptSync } from 'node:crypto';
import { runInNewContext } from 'node:vm';
import { argon2id } from '@noble/hashes/argon2.js';
import { blake3 } from '@noble/hashes/blake3.js';
import { kt128 } from '@noble/hashes/sha3-addons.js';
import * as h from 'hashlanes';
import { describe, expect, test } from 'vitest';
import { hex, pattern } from './support/bytes.js';
import { watchMemories } from './support/memories.js';
import { SALT, TINY } from './support/setups.js';

h.configure({ threads: 0 });
const { dirtyMemories } = watchMemories();

const [LONG, SHORT, KEY] = [2 ** 22, 100, 32].map(pattern);

/** Repeats a call until the engine stops it. */
function cutShort(call, timeout = 2) {
  expect(() => runInNewContext('for (;;) call()', { call }, { timeout })).toThrow('timed out');
}

const NEXT_CALLS = [
  [() => h.crc32('123456789'), Buffer.from('cbf43926', 'hex')],
  [() => h.sha3_256(SHORT), createHash('sha3-256').update(SHORT).digest()],
  [() => h.blake3(LONG.subarray(0, 70_000)), blake3(LONG.subarray(0, 70_000))],
  [() => h.kt128(SHORT), kt128(SHORT, { dkLen: 32 })],
  [() => h.sha256.create().update(SHORT).digest(), createHash('sha256').update(SHORT).digest()],
  [() => h.hmac(h.sha256, 'k', SHORT), createHmac('sha256', 'k').update(SHORT).digest()],
  [() => h.hkdf(h.sha256, KEY), new Uint8Array(hkdfSync('sha256', KEY, '', '', 32))],
  [() => h.pbkdf2Sync(h.md5, 'p', 's', { iterations: 2 }), pbkdf2Sync('p', 's', 2, 16, 'md5')],
  [
    () => h.scryptSync('p', 's', { N: 2, r: 1, p: 1 }),
    scryptSync('p', 's', 32, { N: 2, r: 1, p: 1 }),
  ],
  [() => h.argon2idSync('p', SALT, TINY), argon2id('p', SALT, { m: 8, t: 1, p: 1 })],
];

const HUGE = new Uint8Array(2 ** 28);
const ENDLESS = { memoryKiB: 1024, passes: 2 ** 30, parallelism: 1 };

describe.each(
  Object.entries({
    blake2b: () => h.blake2b(LONG),
    'keyed BLAKE3': () => h.blake3(LONG, { key: KEY }),
    'a short hash': () => h.sha3_256(SHORT),
    hashMany: () => h.hashMany(h.sha256, LONG, { inputLength: 64 }),
    hmac: () => h.hmac(h.sha256, KEY, SHORT),
    hkdf: () => h.hkdf(h.sha256, KEY, { salt: KEY, outputLength: 100 }),
    'new hashers': () => h.sha256.create().update(SHORT).digest(),
    pbkdf2Sync: () => h.pbkdf2Sync(h.blake2b, KEY, SALT, { iterations: 2 ** 30 }),
    argon2idSync: () => h.argon2idSync(KEY, SALT, ENDLESS),
    scryptSync: () => h.scryptSync(KEY, SALT, { N: 1024, r: 8, p: 1 }),
  }),
)('after %s is cut short', (_, call) => {
  test('each next call is right, and wipes what was left', () => {
    for (const [next] of NEXT_CALLS) next(); // Each kernel is loaded before the first cut.
    cutShort(call, 200);
    for (const [i, [next, expected]] of [...NEXT_CALLS, ...NEXT_CALLS].entries()) {
      cutShort(call);
      expect(hex(next()), `call ${i}`).toBe(hex(expected));
    }
    cutShort(call, 20);
    h.crc32('');
    expect(dirtyMemories()).toBe(0);
  });
});

test('a job that was under way on this thread is right too', async () => {
  const job = h.pbkdf2(h.blake2b, 'p', 's', { iterations: 30_000 });
  let cuts = 0;
  const timer = setInterval(() => cutShort(() => h.blake2b(LONG), 1 + (cuts++ % 2)));
  const key = await job.finally(() => clearInterval(timer));
  expect(hex(key)).toBe(hex(pbkdf2Sync('p', 's', 30_000, 64, 'blake2b512')));
  expect(cuts).toBeGreaterThan(0);
});

test('a job that is cut short inside its callback is wiped a microtask later', async () => {
  function onProgress() {
    for (;;) h.crc32('');
  }
  cutShort(() => h.argon2idSync(KEY, SALT, { ...ENDLESS, onProgress }), 100);
  h.crc32('');
  expect(dirtyMemories()).toBe(1);
  await null;
  expect(dirtyMemories()).toBe(0);
});

test.each([
  ['update', () => h.blake2b.create(), (hasher) => hasher.update(HUGE)],
  ["HMAC's update", () => h.hmac.create(h.sha512, KEY), (hasher) => hasher.update(HUGE)],
  ['squeeze', () => h.shake128.create(), (hasher) => hasher.squeeze(HUGE.length)],
])('a hasher whose %s was cut short gives nothing', (_, create, call) => {
  const hasher = create();
  cutShort(() => call(hasher), 30);
  for (const method of ['digest', 'save', 'clone'])
    expect(() => hasher[method]()).toThrow(/cannot follow a call that failed or was cut short/);
});
