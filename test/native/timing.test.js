// Valgrind follows undefined bytes through a program, and reports each branch and address that
// depends on them. The drivers mark all messages, keys, salts and passwords as undefined.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { hex, pattern } from '../support/bytes.js';
import { anyOptions, inputOf } from '../support/inputs.js';
import { compile, MODULES } from './compile.js';
import { hashesOf, hashInput, manyCases } from './jobs.js';
import { isFlagged } from './valgrind.js';

const folder = mkdtempSync(join(tmpdir(), 'hashlanes-native-'));
afterAll(() => rmSync(folder, { recursive: true }));

function casesOf(row, fixed) {
  const { hash, spec, plain } = row;
  return [plain, ...fc.sample(anyOptions(row), { seed: 1, numRuns: 3 })].map((sampled, i) => {
    const message = inputOf(row, pattern(i * spec.stride + 37));
    const options = { ...sampled, ...fixed };
    return { spec, message, options, output: hex(hash(message, options)) };
  });
}

function isHashFlagged(program, cases) {
  return isFlagged(
    program,
    hashInput(cases, 2),
    cases.flatMap(({ output }) => [output, output]),
  );
}

// Optimised as the shipped builds are, since it is the optimiser that turns arithmetic into branches.
test.concurrent.each(MODULES.filter(({ isKdf }) => !isKdf))('$kernel, $build', async (module) => {
  const program = await compile(module, 'hash_driver', ['-O3'], folder);
  const rows = hashesOf(module.kernel);
  expect(rows.length).toBeGreaterThan(0);
  const cases = rows.flatMap((row) => [...casesOf(row), ...manyCases(module, row)]);
  expect(await isHashFlagged(program, cases)).toBe(rows[0].usesTables.includes(module.build));
  if (module.kernel === 'rfsb509')
    expect(await isHashFlagged(program, casesOf(rows[0], { constantTime: true }))).toBe(false);
});
