// Memory beyond 32 bits. The vectors that fill it are among the slow tests.
import { totalmem } from 'node:os';
import { argon2id, argon2idSync, configure } from 'hashlanes';
import { expect, test } from 'vitest';
import {
  HAS_MEMORY64,
  MODES,
  rejectionOf,
  SALT,
  startEndless,
  TINY,
  thrownBy,
  useFreshPool,
} from '../support/setups.js';
import { describeIf } from '../support/vectors.js';

useFreshPool();

/** Leaves a gibibyte for the test's own process. */
const fits = (memoryKiB) =>
  (memoryKiB + 2 ** 20) * 1024 < Math.min(totalmem(), process.constrainedMemory() || Infinity);

const [LARGEST_KIB, TOO_LARGE_KIB] = HAS_MEMORY64 ? [2 ** 23, 2 ** 24] : [4_193_776, 4_193_777];
const enginesReason = HAS_MEMORY64
  ? 'the engine refused'
  : 'needs 64-bit WebAssembly, which this engine lacks';
// A small machine refuses the job before the engine is asked.
const reason = fits(TOO_LARGE_KIB)
  ? enginesReason
  : `${enginesReason}|the container or machine has`;

test.each(MODES)(
  '$mode: more than the engine can address is refused, with the reason',
  async ({ threads }) => {
    configure({ threads });
    const costs = { ...TINY, memoryKiB: TOO_LARGE_KIB };
    const refusal = { code: 'OUT_OF_MEMORY', message: expect.stringMatching(reason) };
    expect(await rejectionOf(argon2id('pw', SALT, costs))).toMatchObject(refusal);
    expect(thrownBy(() => argon2idSync('pw', SALT, costs))).toMatchObject(refusal);
    expect(await argon2id('pw', SALT, TINY)).toEqual(argon2idSync('pw', SALT, TINY));
  },
);

describeIf(fits(LARGEST_KIB), 'this machine has too little memory', 'the largest job', () => {
  test('that the engine can address starts, and small ones follow it', async () => {
    const endless = startEndless({ memoryKiB: LARGEST_KIB });
    await endless.begun;
    await endless.abort();
    expect(await argon2id('pw', SALT, TINY)).toEqual(argon2idSync('pw', SALT, TINY));
  });
});
