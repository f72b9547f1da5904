// A release of Bun whose optimiser miscompiles Argon2's `simd` build (WebKit bug 314024).
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { faultyBun } from '../../scripts/programs.js';
import {
  argon2Vectors,
  expectBuilds,
  hashVectors,
  here,
  keyVectors,
  runCheck,
  WITH_SLOW_SHUFFLES,
} from './support.js';

const bun = [faultyBun()];
const folder = mkdtempSync(join(tmpdir(), 'hashlanes-bun-'));
afterAll(() => rmSync(folder, { recursive: true }));

// As an application would get the web entry: through Bun's own bundler.
const bundled = join(folder, 'bundled.js');
execFileSync(bun[0], ['build', here('web-entry.js'), `--outfile=${bundled}`]);

const DISTRUSTED = 'the build argon2.simd gave a wrong answer in this engine';

describe.each([
  ['Node', here('node-entry.js')],
  ['web', bundled],
])('the %s entry', (_, entry) => {
  test('gives the vectors, on builds that are right here', async () => {
    const vectors = [...hashVectors(100_000), ...argon2Vectors(16_384), ...keyVectors(16_384)];
    const { builds, ...result } = await runCheck(bun, entry, 'vectors', { vectors });
    expect(result).toMatchObject({ wrong: [], mode: 'threads', simd: true });
    expect(result.reason, 'no build had to be dropped').toBeUndefined();
    expectBuilds(builds, ['simd', 'scalar'], WITH_SLOW_SHUFFLES);
  });

  test.each([
    ['threads', 2],
    ['inline', 0],
  ])('with the faulty build forced, notices and redoes the job: %s', async (mode, threads) => {
    const result = await runCheck(bun, entry, 'logins', { force: 'simd', threads, rounds: 4 });
    expect(result).toMatchObject({
      answers: [true, true, true, true],
      progressFell: false,
      builds: ['argon2.few-shuffles'],
      mode,
      reason: expect.stringContaining(DISTRUSTED),
    });
  });

  test('does so too for short jobs, among which it goes wrong', async () => {
    const vectors = Array(20).fill(argon2Vectors(128)).flat();
    const settings = { force: 'simd', suffix: 'Sync', logins: false, vectors };
    expect(await runCheck(bun, entry, 'vectors', settings)).toMatchObject({
      wrong: [],
      reason: expect.stringContaining(DISTRUSTED),
    });
  });
});

test('every hash is right once it is hot', async () => {
  const settings = { vectors: hashVectors(100_000), msEach: 150 };
  expect((await runCheck(bun, bundled, 'hot', settings)).wrong).toEqual([]);
});
