// Memory beyond 32 bits. The vectors that fill it are among the slow tests.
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

useFreshPool();

const reason = HAS_MEMORY64
  ? 'the engine refused'
  : 'needs 64-bit WebAssembly, which this engine lacks';

test.each(MODES)(
  '$mode: more than the engine can address is refused, with the reason',
  async ({ threads }) => {
    configure({ threads });
    const costs = { ...TINY, memoryKiB: HAS_MEMORY64 ? 2 ** 24 : 4_193_777 };
    const refusal = { code: 'OUT_OF_MEMORY', message: expect.stringContaining(reason) };
    expect(await rejectionOf(argon2id('pw', SALT, costs))).toMatchObject(refusal);
    expect(thrownBy(() => argon2idSync('pw', SALT, costs))).toMatchObject(refusal);
    expect(await argon2id('pw', SALT, TINY)).toEqual(argon2idSync('pw', SALT, TINY));
  },
);

test('the largest job that the engine can address starts, and small ones follow it', async () => {
  const endless = startEndless({ memoryKiB: HAS_MEMORY64 ? 2 ** 23 : 4_193_776 });
  await endless.begun;
  await endless.abort();
  expect(await argon2id('pw', SALT, TINY)).toEqual(argon2idSync('pw', SALT, TINY));
});
