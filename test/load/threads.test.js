// Thousands of seeded jobs, on workers and memories that are used again and again.
import fc from 'fast-check';
import * as hashlanes from 'hashlanes';
import { expect, test } from 'vitest';
import { hex } from '../support/bytes.js';
import { probes } from '../support/probes.js';
import { SALT, untilIdle, useFreshPool, VARIANTS } from '../support/setups.js';

useFreshPool();

const JOBS_PER_COUNT = Number(process.env.HASHLANES_JOBS ?? 3000) / 5;

// Nearly all are large enough for helpers to be called in, and some for lanes to go in pairs.
const job = fc.record({
  variant: fc.constantFrom(...VARIANTS),
  password: fc.string(),
  memoryKiB: fc.oneof(
    { arbitrary: fc.integer({ min: 2048, max: 9000 }), weight: 30 },
    { arbitrary: fc.integer({ min: 32_768, max: 34_000 }), weight: 1 },
  ),
  passes: fc.integer({ min: 2, max: 3 }),
  parallelism: fc.integer({ min: 1, max: 17 }),
  version: fc.constantFrom(16, 19),
  abortAfterMs: fc.oneof(fc.constant(undefined), fc.constant(undefined), fc.nat(12)),
  startsAlone: fc.nat(3).map(Boolean),
});

async function run({ variant, password, abortAfterMs, startsAlone: _, ...options }) {
  const signal = abortAfterMs === undefined ? undefined : AbortSignal.timeout(abortAfterMs);
  const outcome = await hashlanes[variant](password, SALT, { ...options, signal }).catch(
    (error) => error,
  );
  if (outcome === signal?.reason) return 'aborted';
  expect(hex(outcome), JSON.stringify(options)).toBe(
    hex(hashlanes[`${variant}Sync`](password, SALT, options)),
  );
  return 'finished';
}

test.each([2, 3, 4, 7, 12])(
  'on %i threads, every result is that of one thread',
  async (threads) => {
    const { createWorker, scan, workers } = probes();
    hashlanes.configure({ threads, createWorker });
    const outcomes = [];
    for (const one of fc.sample(fc.noBias(job), { seed: threads, numRuns: JOBS_PER_COUNT })) {
      if (one.startsAlone) await Promise.all(outcomes.slice(-20));
      outcomes.push(run(one));
    }
    expect(new Set(await Promise.all(outcomes))).toEqual(new Set(['finished', 'aborted']));

    await untilIdle();
    expect(workers).toHaveLength(threads);
    for (const report of await scan()) {
      expect(report.fills, 'it took part').toBeGreaterThan(0);
      expect(report.created, 'it kept its memory').toBeLessThanOrEqual(1);
      expect(report.leftovers).toBe(0);
    }
  },
);
