// After a job, every memory must be as it was when new: nothing but the kernel's constants.
import { argon2id, configure } from 'hashlanes';
import { afterAll, expect, test } from 'vitest';
import { executeHere } from '../../dist/node/testing.js';
import { pattern } from '../support/bytes.js';
import { abortMidway, deriveOnPool, jobOf, KDF_KERNELS } from '../support/kdf.js';
import { probes } from '../support/probes.js';
import {
  EVERY_BUILD_AND_MODE,
  enter,
  SALT,
  TINY,
  untilIdle,
  useFreshPool,
} from '../support/setups.js';
import { watchWasm } from '../support/watch-wasm.cjs';

useFreshPool();

const thisThread = watchWasm();
afterAll(thisThread.restore);

const sum = (reports) =>
  reports.reduce((total, { leftovers, unwipedInputs = 0 }) => total + leftovers + unwipedInputs, 0);

// This comes first, while the memory that it scans so often is still small.
test.each([
  ...KDF_KERNELS.map(({ brief }) => brief).filter(({ scheme }) => scheme !== 'scrypt'),
  { ...KDF_KERNELS[2].brief, password: pattern(400) },
  ...[
    { N: 512, r: 3, p: 2, outputLength: 9000 },
    { N: 2, r: 600, p: 1, outputLength: 32 },
  ].map((costs) => ({ scheme: 'scrypt', costs, password: pattern(9000), salt: SALT })),
])('$scheme with $costs is wiped after an abandon at any step', (one) => {
  let steps = 0;
  for (let isFinished = false; !isFinished; steps++) {
    let stepsLeft = steps;
    const run = executeHere(jobOf(one), { isStopped: () => stepsLeft-- === 0 });
    let last = run.next();
    while (!last.done) last = run.next();
    isFinished = last.value !== undefined;
    expect(thisThread.scan().leftovers, `after ${steps} steps`).toBe(0);
  }
  expect(steps).toBeGreaterThan(6);
});

test.each(EVERY_BUILD_AND_MODE)(
  'kernels that follow each other in a memory leave nothing in it: $build, $mode',
  async (setup) => {
    const { createWorker, scan } = probes();
    await enter(setup, { createWorker });
    const reports = async () => (setup.mode === 'inline' ? [thisThread.scan()] : scan());
    const leftovers = async () => sum(await reports());

    // A helper's scan expects the constants of the kernel that it helped with. So where there are
    // helpers, no kernel follows scrypt.
    const order = setup.mode === 'threads' ? KDF_KERNELS.toReversed() : KDF_KERNELS;
    await argon2id('password', SALT, TINY);
    for (const { kernel, brief, endless } of order) {
      await deriveOnPool(brief);
      expect(await leftovers(), `${kernel} after success`).toBe(0);
      if (!endless) continue;
      const seesIt = async () => expect(await leftovers(), `${kernel} at work`).toBeGreaterThan(99);
      await expect(abortMidway(endless, seesIt)).rejects.toThrow('enough');
      await untilIdle();
      expect(await leftovers(), `${kernel} after an abort`).toBe(0);
    }
    if (setup.mode === 'worker') expect(await reports()).toMatchObject([{ created: 1 }]);
  },
);

test.each(['kdf_wipe', 'wipe'])('the scan finds what is left without %s', async (disabled) => {
  const { createWorker, scan } = probes({ disabled });
  configure({ threads: 1, createWorker });
  const { brief } = KDF_KERNELS.find(({ kernel }) => kernel === 'md5-crypt');
  await deriveOnPool(brief);
  const reports = await scan({ password: brief.password });
  expect(reports[0].found).toEqual(['password']);
  expect(sum(reports)).toBeGreaterThan(0);
});
