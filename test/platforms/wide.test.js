// The builds for V8's revectorizer. every-build.test.js runs their vectors.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import * as hashlanes from '../../dist/node/index.js';
import { buildsInUse, forceBuild } from '../../dist/node/testing.js';
import { runtime } from '../../scripts/programs.js';
import { watchMemories } from '../support/memories.js';
import { root, runModule } from '../support/node.js';
import { FUSING, here, runCheck, SHIPPED } from './support.js';
import { resultsOf } from './wide-entry.js';

const node = runtime('Node 24');
const { dirtyMemories } = watchMemories();

/**
 * For each hot function of a build, the greatest first: the instructions that fusing must save.
 * Each is a little under what it does save, so that a function that is fused in part fails too.
 */
const LEAST_SAVINGS = {
  'blake3.wide': [1300, 90],
  'kangaroo-twelve.wide': [320],
};

/** What V8 says that it saves in each function that it fuses, the greatest first. */
async function savingsIn(build) {
  const flags = [
    ...[...FUSING, '--trace-wasm-revectorize', '--no-wasm-lazy-compilation'],
    '--wasm-num-compilation-tasks=0', // Or the lines of several functions would mingle.
  ];
  const script = `new WebAssembly.Module(fs.readFileSync('wasm/${build}.wasm'))`;
  const { stdout } = await promisify(execFile)(node, [...flags, '-e', script], {
    cwd: root,
    maxBuffer: 2 ** 28,
  });
  return [...stdout.matchAll(/Save: (\d+), cost: (\d+)/g)]
    .filter(([, saved, cost]) => +saved > +cost)
    .map(([, saved]) => +saved)
    .sort((a, b) => b - a);
}

const hasAvx2 = /\bavx2\b/.test(readFileSync('/proc/cpuinfo', 'utf8'));
if (!hasAvx2) process.stderr.write('SKIPPED: fused code, because this processor lacks AVX2.\n');

test.runIf(hasAvx2).each(SHIPPED.filter((build) => build.endsWith('.wide')))(
  'V8 fuses the hot functions of %s',
  async (build) => {
    const savings = await savingsIn(build);
    for (const [i, least] of (LEAST_SAVINGS[build] ?? [100]).entries())
      expect(savings[i] ?? 0, `of ${savings}`).toBeGreaterThanOrEqual(least);
  },
);

describe.each([
  { name: 'blake3', leafLength: 1024, build: 'blake3.wide' },
  { name: 'kt128', leafLength: 8192, build: 'kangaroo-twelve.wide' },
  { name: 'kt256', leafLength: 8192, build: 'kangaroo-twelve.wide' },
])('$name', ({ name, leafLength, build }) => {
  function resultsIn(force) {
    forceBuild(force);
    onTestFinished(() => forceBuild());
    return resultsOf(hashlanes[name], leafLength);
  }

  test("fused, it gives the scalar build's digests and saved states", async () => {
    const settings = { force: build, name, leafLength };
    const fused = await runCheck([node, ...FUSING], here('wide-entry.js'), 'results', settings);
    expect(fused).toEqual(resultsIn('scalar'));
  });

  test('it leaves nothing in its memory', () => {
    resultsIn(build);
    expect(buildsInUse()).toEqual([build]);
    expect(dirtyMemories()).toBe(0);
  });
});

test.each([
  [[], 'simd'],
  [[FUSING[0]], 'wide'],
  [[FUSING[0], FUSING[0].replace('--', '--no-')], 'simd'],
])('with the flags %j, Node 24 takes the %s builds', async (flags, build) => {
  const source = `
    import { buildsInUse } from './dist/node/testing.js';
    h.blake3(''), h.kt128('');
    console.log(...buildsInUse());`;
  expect(await runModule(source, flags, { program: node })).toBe(
    `blake3.${build} kangaroo-twelve.${build}`,
  );
});
