// Valgrind follows undefined bytes through a program, and reports each branch and address that
// depends on them. The drivers mark all messages, keys, salts and passwords as undefined.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { hex, pattern } from '../support/bytes.js';
import { compile, MODULES } from './compile.js';
import { hashesOf, hashInput } from './jobs.js';
import { isFlagged } from './valgrind.js';

const folder = mkdtempSync(join(tmpdir(), 'hashlanes-native-'));
afterAll(() => rmSync(folder, { recursive: true }));

function isHashFlagged(program, rows, fixed) {
  const cases = rows.flatMap(({ hash, spec, options: arbitraries, plain }) =>
    [plain, ...fc.sample(fc.record(arbitraries), { seed: 1, numRuns: 3 })].map((sampled, i) => {
      const [message, options] = [pattern(i * spec.stride + 37), { ...sampled, ...fixed }];
      return { spec, message, options, output: hex(hash(message, options)) };
    }),
  );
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
  expect(await isHashFlagged(program, rows)).toBe(rows[0].usesTables.includes(module.build));
  if (module.kernel === 'rfsb509')
    expect(await isHashFlagged(program, rows, { constantTime: true })).toBe(false);
});
