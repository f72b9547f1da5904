// Thousands of seeded jobs of every kind, which follow each other on the same workers and memories.
import crypto from 'node:crypto';
import argon2 from 'argon2';
import bcrypt from 'bcrypt';
import fc from 'fast-check';
import * as hashlanes from 'hashlanes';
import { hashBcrypt } from 'hashlanes/formats';
import { expect, test } from 'vitest';
import { hex } from '../support/bytes.js';
import { NODE_HASHES } from '../support/hmac-hashes.js';
import { CHEAP_ROWS, PASSWORD } from '../support/older-rows.js';
import { bytes, upTo } from '../support/oracles.js';
import { SALT, untilIdle, useFreshPool } from '../support/setups.js';

useFreshPool();

const JOBS_PER_COUNT = Number(process.env.HASHLANES_JOBS ?? 3000) / 3;
const AT_ONCE = 12;

const password = bytes(0, 200);
const kind = (fields, run) => fc.record(fields).map((given) => (controls) => run(given, controls));

/** Each gives our result and the expected one. */
const job = fc.oneof(
  kind(
    { password, memoryKiB: fc.integer({ min: 32, max: 4096 }), parallelism: upTo(4) },
    async ({ password, memoryKiB, parallelism }, controls) => [
      hex(
        await hashlanes.argon2id(password, SALT, {
          memoryKiB,
          passes: 2,
          parallelism,
          ...controls,
        }),
      ),
      hex(
        await argon2.hash(password, {
          salt: Buffer.from(SALT),
          memoryCost: memoryKiB,
          timeCost: 2,
          parallelism,
          raw: true,
        }),
      ),
    ],
  ),
  kind(
    { password, N: upTo(10).map((log) => 2 ** log), r: upTo(8), p: upTo(4) },
    async ({ password, ...costs }, controls) => [
      hex(await hashlanes.scrypt(password, SALT, { ...costs, ...controls })),
      hex(crypto.scryptSync(password, SALT, 32, costs)),
    ],
  ),
  kind(
    {
      password,
      row: fc.constantFrom(...NODE_HASHES),
      iterations: upTo(500),
      onProgress: fc.constantFrom(undefined, () => {}),
    },
    async ({ password, row, ...options }, controls) => [
      hex(await hashlanes.pbkdf2(row.hash, password, SALT, { ...options, ...controls })),
      hex(
        crypto.pbkdf2Sync(password, SALT, options.iterations, row.hash.outputLength, row.nodeName),
      ),
    ],
  ),
  kind({ password: fc.string() }, async ({ password }, controls) => {
    const stored = await hashBcrypt(password, { cost: 4, ...controls });
    return [stored, bcrypt.hashSync(password, stored.slice(0, 29))];
  }),
  kind(
    { row: fc.constantFrom(...CHEAP_ROWS), isRight: fc.boolean() },
    async ({ row: { stored, formats }, isRight }, controls) => [
      await hashlanes.verifyPassword(stored, isRight ? PASSWORD : 'wrong', {
        formats,
        ...controls,
      }),
      isRight,
    ],
  ),
);

const abortAfterMs = fc.oneof({ arbitrary: fc.constant(undefined), weight: 4 }, fc.nat(30));

test.each([0, 1, 3])('no byte is wrong with %i workers', async (threads) => {
  hashlanes.configure({ threads });
  const jobs = fc
    .sample(fc.tuple(job, abortAfterMs), { seed: threads, numRuns: JOBS_PER_COUNT })
    .entries();
  let checked = 0;
  async function client() {
    for (const [i, [run, ms]] of jobs) {
      const signal = ms === undefined ? undefined : AbortSignal.timeout(ms);
      const pair = await run({ signal }).catch((error) => expect(error).toBe(signal?.reason));
      if (!Array.isArray(pair)) continue;
      expect(pair[0], `job ${i}`).toBe(pair[1]);
      checked++;
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, client));
  await untilIdle();
  expect(checked).toBeGreaterThan(0.7 * JOBS_PER_COUNT);
});
